import tomllib
from statistics import median

import msgspec
import pytest

from offbook.errors import OffbookError
from offbook.examples.restaurant import players
from offbook.norms.calibrate import calibrate
from offbook.norms.ratings import agreement, read_ratings
from offbook.norms.settings import NormSettings
from offbook.norms.typicality import NormScorer


@pytest.fixture(scope="module")
def rated():
    good = list(players.simulate(24, 11, 0))
    bad = list(players.simulate(16, 12, 1))
    return good + bad, {s.id: {"ann": 7.0} for s in good} | {s.id: {"ann": 1.0} for s in bad}


@pytest.fixture(scope="module")
def result(norms, rated):
    return calibrate(norms, *rated)


def test_scores_agree_with_ratings_that_were_not_tuned_on(result):
    assert (result.tuned_on, result.tested_on, result.neutral) == (20, 20, 4)
    trial = result.trials["structure"]
    assert trial.r > 0.6
    assert trial.confusion.typical_passed + trial.confusion.atypical_flagged >= 18
    assert dict(result.mix_curve)[result.recipe.mix] == pytest.approx(result.trials["ngrams"].r)


def test_the_result_can_be_pasted_into_the_settings(result):
    settings = msgspec.convert(tomllib.loads(result.toml())["norms"], NormSettings)
    assert (settings.method, settings.mix) == (result.method, result.recipe.mix)
    assert settings.threshold == pytest.approx(result.trials[result.method].threshold, rel=1e-4)


def test_a_lone_low_rating_still_sets_a_threshold(norms, rated):
    sessions, ratings = rated
    for odd in sessions[-4:]:
        found = calibrate(norms, [*sessions[:24], odd], ratings)
        assert found.trials["structure"].threshold > 0


def test_few_ratings_and_alike_ones_are_doubted(norms, rated, result):
    sessions, ratings = rated
    few, alike = (
        calibrate(norms, sessions[14:34], ratings),
        calibrate(norms, sessions[:26], ratings),
    )
    assert (result.doubts, len(few.doubts)) == ([], 1)
    assert "20 ratings are too few" in few.doubts[0]
    assert "too alike to trust: 24 are over 4, and 2 under" in alike.doubts[1]


def test_sessions_that_were_learned_from_score_no_higher_than_new_ones(learn):
    good, bad = [*players.simulate(50, 11, 0)], [*players.simulate(10, 12, 1)]
    ratings = {s.id: {"": 7.0} for s in good[:30]} | {s.id: {"": 1.0} for s in bad}
    norms, fresh = learn(good + bad)[0], [*players.simulate(60, 13, 0)]
    found, judge = calibrate(norms, good + bad, ratings), NormScorer(norms)
    new = {
        "structure": [judge.score(each.events).typicality for each in fresh],
        "ngrams": [judge.likelihood.of(each.events, found.recipe) for each in fresh],
    }
    for method, trial in found.trials.items():
        learned = [score for rating, score in trial.scatter if rating == 7]
        assert median(learned) < 1.1 * median(new[method])
        assert sum(score < trial.threshold for score in new[method]) <= 12
        assert 0 < trial.flagged < found.scored / 2
    assert found.effect.endswith("of 60 sessions off script.")


def test_ratings_that_match_no_session_are_refused(norms, rated):
    with pytest.raises(OffbookError, match="only 0 of the 1 rated"):
        calibrate(norms, rated[0], {"other": {"": 3}})


def test_weighted_kappa():
    ratings = {"a": {"x": 1, "y": 1}, "b": {"x": 2, "y": 3}, "c": {"x": 3, "y": 3}, "d": {"x": 1}}
    # Squared differences average 1/3 as rated, and 15/9 over all pairings.
    assert agreement(ratings).kappa == pytest.approx(1 - (1 / 3) / (15 / 9))
    assert agreement({"a": {"x": 1}, "b": {"y": 2}}) is None


def test_ratings_are_read_as_spreadsheets_save_them(tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_bytes(b"\xef\xbb\xbfPlaytest\r\nSession;Rating\r\n01;4,5\r\n\r\n1;2\r\n2;")
    assert read_ratings(path) == {"01": {"": 4.5}, "1": {"": 2}}


@pytest.mark.parametrize("row", ["a,good", "a,nan", ",3", "b,2"])
def test_a_bad_rating_gives_its_line(tmp_path, row):
    path = tmp_path / "ratings.csv"
    path.write_text(f"session,rating\nb,1\n{row}\n")
    with pytest.raises(OffbookError, match=r"ratings\.csv:3: error"):
        read_ratings(path)

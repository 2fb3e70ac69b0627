import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.norms.learn.katz import discounted, fit_katz
from offbook.norms.ngrams import START, STOP, UNKNOWN, Ngrams
from offbook.norms.settings import Recipe
from offbook.norms.typicality import NormScorer


def probability(model, *tokens, order=None):
    return Ngrams(model).probabilities(tokens, order or len(tokens))[-1]


def test_the_papers_example_counts_games():
    """Eating follows sitting and looking in 1,000 of 3,000 games, however often in each."""
    games = [["sit", "look", "eat"] * 2] * 1000 + [["sit", "look", "go"]] * 2000
    by_game, by_token = fit_katz(games, 3), fit_katz(games, 3, by_game=False)
    assert probability(by_game, "sit", "look", "eat") == pytest.approx(1 / 3, abs=1e-3)
    assert probability(by_token, "sit", "look", "eat") == pytest.approx(1 / 2, abs=1e-3)


def test_good_turing_counts_follow_katzs_formula():
    counts = np.repeat([1, 2, 3, 4, 5, 6], [100, 40, 20, 12, 8, 5])
    # (c* - c * 6 * 5/100) / (1 - 6 * 5/100), where c* = (c + 1) N[c + 1] / N[c]
    worked = [(0.8 - 0.3), (1.5 - 0.6), (2.4 - 0.9), (10 / 3 - 1.2), (3.75 - 1.5), 6 * 0.7]
    assert np.unique(discounted(counts)) == pytest.approx(np.array(worked) / 0.7)


def test_backing_off_on_a_corpus_too_small_for_good_turing():
    model = fit_katz([["a", "b"], ["a", "b"], ["a", "c"]], 2)
    # Counts of a, b, c and the stop are 3, 2, 1 and 3, and each gives up a half.
    assert probability(model, "a") == pytest.approx(2.5 / 9)
    assert probability(model, "never") == pytest.approx(2 / 9)
    assert probability(model, "a", "b") == pytest.approx(1.5 / 3)
    left, room = 1 - (1.5 + 0.5) / 3, 1 - (1.5 + 0.5) / 9
    assert probability(model, "a", STOP) == pytest.approx(left / room * 2.5 / 9)
    assert probability(model, "never", "b") == pytest.approx(1.5 / 9)


@settings(max_examples=120)
@given(
    games=st.lists(st.lists(st.sampled_from("abcd"), max_size=12), max_size=14),
    history=st.lists(st.sampled_from("abcz"), max_size=6),
    order=st.integers(1, 6),
    by_game=st.booleans(),
    private=st.sets(st.sampled_from([("d",), ("a", "b"), ("c", "c")])),
    least=st.integers(1, 3),
)
def test_every_distribution_sums_to_one(games, history, order, by_game, private, least):
    model = fit_katz(games, 6, by_game=by_game, allows=lambda t: t not in private, least=least)
    tokens = [token for token in model.vocabulary if token != START]
    found = [probability(model, START, *history, token, order=order) for token in tokens]
    assert min(found) > 0
    assert sum(found) == pytest.approx(1)


def test_a_private_word_is_unknown():
    model = fit_katz([["hi", "zed"]] * 4, 2, allows=lambda tokens: "zed" not in tokens)
    assert "zed" not in model.vocabulary
    assert probability(model, "hi", "zed") == probability(model, "hi", UNKNOWN) > 0.5


def test_the_baseline_mixes_the_roles_means(learn, written):
    session = written(0, "ann: hi there", "bob: hi", "ann open Door", "bob shut Door")
    norms, _ = learn([written(n, *map(str, session.events)) for n in range(8)])

    def mean(models, order, **sentences):
        each = (
            Ngrams(models[role]).probabilities([START, *tokens, STOP], order)[1:]
            for role, tokens in sentences.items()
        )
        return np.mean([np.exp(np.log(odds).mean()) for odds in each])

    acts = mean(norms.baseline.acts, 4, ann=["ann open Door"], bob=["bob shut Door"])
    words = mean(norms.baseline.words, 2, ann=["hi", "there", "<eol>"], bob=["hi", "<eol>"])
    judge = NormScorer(norms, "ngrams")
    assert judge.likelihood.of(session.events, Recipe()) == pytest.approx(
        0.25 * acts + 0.75 * words
    )
    assert judge.likelihood.of(session.events, Recipe(mix=1)) == pytest.approx(acts)


def test_only_the_interleaved_model_sees_who_went_first(learn, written):
    norms, _ = learn([written(n, "ann open Door", "bob shut Door") for n in range(8)])
    usual, swapped = ["ann open Door", "bob shut Door"], ["bob shut Door", "ann open Door"]

    def likelihood(rows, interleaved):
        return NormScorer(norms).likelihood.of(
            written(0, *rows).events, Recipe(interleaved=interleaved)
        )

    assert likelihood(usual, False) == likelihood(swapped, False)
    assert likelihood(usual, True) > 2 * likelihood(swapped, True)

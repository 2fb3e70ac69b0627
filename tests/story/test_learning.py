from collections import defaultdict

import pytest

import offbook
from offbook.build import counts
from offbook.build.counts import count
from offbook.build.learning import fit
from offbook.examples.restaurant.players import FOLDER, simulate
from offbook.logs.write import write_log
from offbook.moves.slots import literal_parts
from offbook.story.settings import Settings
from offbook.study.evaluate import References, evaluate


def learn(sessions, tmp_path, keep=lambda row: True):
    write_log(
        tmp_path / "log.jsonl", [row for each in sessions for row in each.events if keep(row)]
    )
    return offbook.learn(tmp_path / "log.jsonl")


def transcripts(story, games=5):
    return [game.session for game in offbook.selfplay(story, games, seed=1)]


def test_forty_logs_give_a_character_who_serves(tmp_path):
    scene = learn(simulate(40), tmp_path).start("customer")
    assert "waitress putdown Beer Table" in map(
        str, scene.say("a beer, please").events + scene.wait(1).events
    )


@pytest.mark.parametrize("kinds", [{"say"}, {"act"}, {"say", "act"}, {"act", "state"}])
def test_logs_with_only_some_kinds_of_row_play(tmp_path, kinds):
    story = learn(simulate(40), tmp_path, lambda row: row.kind in kinds)
    assert story.start("customer").say("hello").events
    for game in transcripts(story):
        assert {row.kind for row in game.events} == kinds


def test_shards_merge_to_the_same_story(tmp_path, monkeypatch):
    monkeypatch.setattr(counts, "SAMPLE", 25)
    sessions = list(simulate(40))
    merged = count(sessions[17:], str)
    merged.update(count(reversed(sessions[:17]), str))
    for name, counted in [("whole", count(sessions, str)), ("merged", merged)]:
        built = fit(counted, Settings(), str)
        assert (built.learned.sessions, built.learned.remembered) == (40, 25)
        offbook.Story(built).write(tmp_path / name)
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "merged").read_bytes()


def test_the_bundled_restaurant_is_built_from_its_folder(restaurant):
    rebuilt = offbook.load(FOLDER)
    assert (rebuilt.built.world, rebuilt.built.learned) == (
        restaurant.built.world,
        restaurant.built.learned,
    )
    assert rebuilt.built.memory.traces.lines == restaurant.built.memory.traces.lines
    # Fitted weights differ in their last digits between processors, so they are judged by play.
    new, old = rebuilt.built, restaurant.built
    assert new.norms.repertoire == old.norms.repertoire
    assert new.norms.moves.forecaster.cues == old.norms.moves.forecaster.cues
    assert new.repertory.reranker.cues == old.repertory.reranker.cues
    for part in ("templates", "customs", "usual", "about"):
        assert getattr(new.repertory, part) == getattr(old.repertory, part)
    new, old = (
        [str(each.predicted) for each in offbook.predict(story, simulate(10, 9), "waitress")]
        for story in (rebuilt, restaurant)
    )
    assert sum(map(str.__eq__, new, old)) >= 0.95 * len(old)


def test_characters_never_draw_on_the_same_recorded_game(restaurant):
    for game in offbook.selfplay(restaurant, 20):
        roles = defaultdict(set)
        for decision in game.why:
            if decision.move and decision.source:
                roles[decision.source.session].add(decision.role)
        assert {len(each) for each in roles.values()} == {1}
        assert all(row.generated for row in game.session.events)


def test_predictions_use_earlier_rows_only(restaurant):
    (session,) = simulate(1, seed=9)
    whole = list(offbook.predict(restaurant, [session], "waitress"))
    moves = [row for row in session.events if row.kind != "state"]
    assert [each.index for each in whole] == [
        n for n, row in enumerate(moves) if row.role == "waitress"
    ]
    for each in whole:
        before = session.events[: session.events.index(each.actual)]
        other = offbook.Event(kind="say", role="waitress", text="something else")
        *_, last = offbook.predict(restaurant, [offbook.Session("x", [*before, other])], "waitress")
        assert (last.predicted, last.source) == (each.predicted, each.source)


def test_a_predictions_source_is_the_row_that_said_it(restaurant):
    recorded = {
        each.id: [row for row in each.events if row.kind != "state"] for each in simulate(600)
    }
    paper = offbook.load("restaurant", method="paper")
    for each in offbook.predict(paper, simulate(5, seed=9), "customer", "say"):
        assert recorded[each.source.session][each.source.index].text == each.predicted.text
    templates = {each.id: each.text for each in restaurant.built.repertory.templates}
    for each in offbook.predict(restaurant, simulate(5, seed=9), "customer", "say"):
        said = recorded[each.source.session][each.source.index].text
        assert all(
            part.lower() in said.lower()
            for part in literal_parts(templates[each.predicted.line_id])
        )


def test_table_2_modified_precision():
    references = References(
        [line.split() for line in ("the cat is on the mat", "there is a cat on the mat")], order=1
    )
    assert references.bleu(["the"] * 7) == 2 / 7


def test_characters_and_people_beat_the_random_baseline(restaurant):
    characters, people, random = evaluate(
        transcripts(restaurant, 20), list(simulate(20, 1)), list(simulate(60, 2))
    )
    assert min(characters.bleu, people.bleu) > random.bleu + 0.1
    assert characters.novel == 20

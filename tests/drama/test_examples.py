"""The bundled stories: their transcripts, their built files, and random play."""

import json

import msgspec
import pytest

import offbook
from offbook.authoring.check import check_story
from offbook.authoring.playtest import RandomPlayer
from offbook.authoring.transcripts import SUFFIX, differences, read_transcript
from offbook.authoring.typed import play_typed
from offbook.drama.script import stimulus
from offbook.facts.names import names_read
from offbook.loading import EXAMPLES
from offbook.rules.book import STANCE_ACTS
from offbook.story.protocol.connection import Connection

TRANSCRIPTS = sorted(EXAMPLES.glob(f"*/tests/*{SUFFIX}"))


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_a_transcript_plays_the_same_straight_and_through_saves(path):
    assert differences(offbook.load(path.parents[1].name), read_transcript(path)) == []


@pytest.mark.parametrize("name", ["dinner", "restaurant"])
def test_every_turn_of_every_transcript_plays_the_same_from_a_save_in_a_new_process(run, name):
    story, calls, expected = offbook.load(name), [], []
    for path in EXAMPLES.glob(f"{name}/tests/*{SUFFIX}"):
        transcript = read_transcript(path)
        scene = story.start(seed=transcript.seed)
        turn = scene.opening
        for typed in (line[1:].strip() for line in transcript.lines if line.startswith(">")):
            calls += [{"load": scene.save()}, {"say": typed} if typed else {"wait": scene.patience}]
            turn = play_typed(scene, typed, turn)
            expected.append([event.row() for event in turn.events])
    replies = run("play", name, "--json", stdin="\n".join(map(json.dumps, calls))).stdout
    assert [json.loads(line)["events"] for line in replies.splitlines()[2::2]] == expected != []


@pytest.mark.parametrize("name", ["backstage", "dinner", "restaurant", "village"])
def test_a_bundled_file_is_what_its_folder_builds(name, monkeypatch):
    bundled = offbook.load(name).built
    # Learning has its own tests.
    monkeypatch.setattr("offbook.build.folder.remembered", lambda *_: bundled)
    built = offbook.load(EXAMPLES / name).built
    for part in ("settings", "rules", "script", "lore"):
        assert getattr(built, part) == getattr(bundled, part), part


def test_dinner_checks_clean_so_every_beat_and_ending_is_reached(dinner):
    assert check_story(dinner) == []


def test_dinner_has_a_reaction_to_every_act(dinner):
    acts = dinner.built.rules.acts.keys() - STANCE_ACTS.keys()
    assert {*map(stimulus, acts)} <= names_read(dinner.built.script)


def test_what_is_typed_decides_how_dinner_ends(dinner):
    def ending(line):
        scene = dinner.start()
        return [scene.say(line) for _ in range(60)][-1].ending

    lines = ["yes", "I see", "you idiot", "goodbye", "Theo sold the boat"]
    assert len({*map(ending, lines)} - {""}) == len(lines)


def test_random_guests_always_get_an_answer_an_ending_and_no_early_secret(dinner):
    player = RandomPlayer(dinner, seed=1)
    for seed in range(40):
        scene = dinner.start(seed=seed)
        for turn in player.play(scene, 200):
            shown = " ".join(each.text for each in (*turn.events, *turn.menu))
            assert turn.events or not turn.understanding
            assert "Bergen" not in shown or scene.memory.knows("guest", "post")
            assert "dentist" not in shown or scene.memory.knows("guest", "sale")
        assert scene.ended


def test_signals_tags_and_endings_reach_a_game(written):
    story = written("event hit\non hit(?n)\n    Ann: Ow. #loud\n    ! fell(?n)\n    -> end out")
    answer = Connection(story).call('{"send": {"event": "hit", "args": [2]}}')
    reply = json.loads(msgspec.json.encode(answer))
    assert reply == {
        "events": reply["events"],
        "menu": [],
        "ended": True,
        "ending": "out",
        "signals": [{"name": "fell", "args": [2]}],
        "tags": {reply["events"][0]["line_id"]: ["loud"]},
    }

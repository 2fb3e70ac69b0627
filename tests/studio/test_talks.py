"""Reading labelled talks, and marking replies against them."""

import json

import pytest

import offbook
from offbook.authoring.marking import answers_of, mark, play_talk
from offbook.authoring.talks import change_talk, read_talks, relabel
from tests.studio.test_page import INN
from tests.studio.test_staleness import write

SCRIPT = """\
on Greet
    Ada: Morning.
on Thank or "tea or coffee?"
    ! pour
    Ada: Yes, here.
on Part
    -> bye
on other
    Ada: Eh?
== door
Ada: Well?
* Let me in.
    Ada: Come in.
...
...
== bye
Ada: Farewell.
-> end
"""


@pytest.fixture(scope="module")
def door(tmp_path_factory):
    files = {"beats/a.beats": SCRIPT, "offbook.toml": "encoder = false\n"}
    return offbook.load(write(tmp_path_factory.mktemp("door"), files))


@pytest.mark.parametrize(
    ("line", "labels", "verdict"),
    [
        ("hello", {"right": ["on Greet"]}, "right"),
        ("hello", {"right": ["on Thank|on Greet"]}, "right"),
        ("hello", {"right": ["on Thank"]}, "wrong"),
        ("hello", {"right": ["on Thank"], "also": ["on Greet"]}, "missed"),
        ("hello", {"right": ["!pour"]}, "wrong"),
        ("hello", {"right": []}, "wrong"),
        ("zzz", {"right": []}, "passed"),
        ("zzz", {"right": ["on Greet"]}, "missed"),
        ("thanks", {"right": ['on "tea or coffee?"']}, "right"),
        ("thanks", {"right": ["!pour"]}, "right"),
        ("thanks", {"right": ["!pour"], "polarity": "no"}, "wrong"),
        ("hello, thanks", {"right": ["on Greet", "on Thank"]}, "missed"),
        ("goodbye", {"right": ["on Part"]}, "right"),
        ("let me in", {"right": ["* Let me in."]}, "right"),
    ],
)
def test_a_reply_is_marked_by_what_it_gives(door, line, labels, verdict):
    (played,) = play_talk(door, {"steps": [step := {"say": line, **labels}]})
    assert mark(step, played) == verdict
    assert {x for group in labels["right"] for x in group.split("|")} <= {*answers_of(door.built)}


def test_steps_that_cannot_be_played_say_why(door):
    steps = [{"say": "goodbye"}, {"say": "hello"}, {"say": "hello"}]
    faults = [played.fault for played in play_talk(door, {"steps": steps})]
    assert faults == ["", "the scene has ended", "an earlier step could not be played"]


@pytest.mark.parametrize(
    "row",
    ["hello", "[]", '{"steps": [{}]}', '{"steps": [{"say": 1}]}', '{"steps": [{"set": ["a"]}]}'],
)
def test_a_mistake_in_a_talk_is_placed(tmp_path, row):
    with pytest.raises(offbook.OffbookError, match=r"talks.jsonl:2.*bad-talk"):
        read_talks(write(tmp_path, {"talks.jsonl": f'{{"steps": []}}\n{row}\n'}))


def test_labelling_keeps_other_keys_and_refuses_a_talk_that_has_changed(tmp_path):
    write(tmp_path, {"talks.jsonl": '{"steps": [{"say": "hi", "kind": "act", "also": ["a"]}]}'})
    change_talk(tmp_path, 1, read_talks(tmp_path)[1], lambda talk: relabel(talk, 0, ["on Greet"]))
    (step,) = json.loads((tmp_path / "talks.jsonl").read_text())["steps"]
    assert step == {"say": "hi", "kind": "act", "right": ["on Greet"]}
    with pytest.raises(offbook.OffbookError, match="nothing was written"):
        change_talk(tmp_path, 1, {"steps": [{"say": "bye"}]}, lambda talk: talk["steps"].clear())


def test_a_recorded_reply_is_labelled_without_its_players_words(tmp_path):
    log = "session,role,text\n1,guest,any rooms?\n1,host,only the attic\n"
    inn = offbook.load(write(tmp_path, {"offbook.toml": INN, "logs/a.csv": log}))
    (played,) = play_talk(inn, {"steps": [step := {"say": "any rooms?", "right": []}]})
    assert played.shown == ("Host: only the attic",)
    assert mark(step, played) == "wrong"
    assert mark(step | {"right": played.labels}, played) == "right"
    assert "attic" not in str(played.labels)

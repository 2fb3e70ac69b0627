"""What a taught story understands."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

import offbook
from offbook import OffbookError
from offbook.rules.state import State
from offbook.syntax.parse import Parse


def acts(story, text, beat=None):
    return " ".join(map(str, story.hearer.understand(text, State(beat)).acts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bring me a cider", "(Order cider)"),
        ("Pour me an ALE! 🍺", "(Order ale)"),
        ("i want an old peculier", "(Order Peculier)"),
        ("a bere please", "(Order beer)"),
        ("I need a room", "(Room)"),
        ("whats the news", "(Gossip)"),
        ("I don't want wine, bring me a beer", "(Order beer)"),
        ("I want ale not wine", "(Order ale)"),
        ("Bring me a beer. I need a room for the night.", "(Order beer) (Room)"),
        ("my horse has lost a shoe", ""),
        ("who won the war", ""),
        ("🍺", ""),
        ("", ""),
    ],
)
def test_new_lines(tavern, text, expected):
    assert sorted(acts(tavern, text).split()) == sorted(expected.split())


@pytest.mark.parametrize(
    "text",
    [
        "I don't want a beer",
        "i dont want a beer",
        "no beer for me",
        "I would rather not have wine",
        "never bring me ale",
        "I want no cider",
        "A beer? No.",
        "I do not need a room",
    ],
)
def test_negation_is_not_lost(tavern, text):
    assert acts(tavern, text) in ("", "(Refuse)")


@pytest.mark.parametrize(
    "text", ["why not have a beer", "won't you sit", "I can't find my key", "I wouldn't mind ale"]
)
def test_some_negators_deny_nothing(text):
    assert Parse(text).denial() is None


def test_only_the_encoder_knows_a_paraphrase(taverns):
    assert acts(taverns[True], "seeking overnight accommodation") == "(Room)"
    assert acts(taverns[False], "seeking overnight accommodation") == ""


def test_why_shows_the_nearest_examples(tavern):
    why = tavern.understand("I need a bed tonight").why
    (likeness,) = why.taught
    assert (likeness.act, likeness.accepted) == ("(Room)", True)
    assert 'like "I need a bed" (Room, line 11)' in str(why).splitlines()[-3]
    assert "declined" in str(tavern.understand("my horse has lost a shoe").why)


def test_a_written_rule_wins_and_the_encoder_is_not_run(inn, make):
    rule = "(defrule toast (template (a beer for the king)) => (assert (DAToast)))"
    story = offbook.load(make({"rules/own.rules": rule, "offbook.toml": "encoder = true"}))
    before = story.encoder.encode.cache_info()
    assert acts(story, "a beer for the king") == "(DAToast)"
    assert story.encoder.encode.cache_info() == before
    assert acts(story, "a beer for me") == "(Order beer)"
    assert story.encoder.encode.cache_info() != before


def test_taught_acts_join_the_standard_ones_by_priority(inn, make):
    rules = "(include standard) (defact Order ?count ?drink (priority 99))"
    story = offbook.load(make({"rules/own.rules": rules}))
    assert acts(story, "hi, I want 2 ale") == "(Order 2 ale) (DARequest) (DAGreet)"
    assert acts(story, "hi, I need a bed") == "(DARequest) (DAGreet) (Room)"
    assert story.understand("hello").guess is None


BEATS = """text,act,beat
I want a beer,Order,bar
a beer please,Order,bar
pour me a beer,Order,bar
put down the sword,Calm,
drop your sword,Calm,
lower that sword,Calm,
"""


def test_taught_acts_obey_beats(make):
    story = offbook.load(make({"examples.csv": BEATS}))
    assert [acts(story, "a beer please", beat) for beat in (None, "bar")] == ["", "(Order)"]
    assert acts(story, "drop the sword", "bar") == "(Calm)"
    with pytest.raises(OffbookError, match=r'(?s)examples.csv:2.*Did you mean "barn"'):
        offbook.load(make({"rules/own.rules": "(defbeat barn)"}))


def test_the_cast_are_arguments(make):
    rows = "text,act\nwhere is Mara,Seek\nfind Tom for me,Seek\nI am looking for Tom,Seek\n"
    folder = make({"examples.csv": rows, "offbook.toml": "[cast.mara]\n[cast.tom]\n[cast.ulf]"})
    assert acts(offbook.load(folder), "where is Ulf") == "(Seek ulf)"


def test_a_script_reacts_to_a_taught_act(inn, make):
    beats = "on Order(?drink)\n    Mara: One {?drink}, coming up.\n"
    story = offbook.load(make({"beats/inn.beats": beats, "offbook.toml": "[cast.mara]"}))
    scene = story.resume(story.start().save())
    assert [event.text for event in scene.say("pour me some cider").events] == [
        "One cider, coming up."
    ]


def test_a_built_story_holds_the_model_and_plays_without_what_builds(taverns, tmp_path):
    taverns[True].write(path := tmp_path / "inn.offbook")
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["sklearn", "scipy", "spacy", "huggingface_hub"]))
import offbook
print(*offbook.load({str(path)!r}).understand("seeking overnight accommodation").acts)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "(Room)\n", done.stderr


def test_no_other_network_is_run(taverns):
    built = taverns[True].built
    forged = replace(built.encoder, network=built.encoder.network[:-1])
    with pytest.raises(OffbookError, match="not the model"):
        offbook.Story(replace(built, encoder=forged))

"""The encoder, which is on by default, and the judge, which is not."""

import os
import subprocess
import sys

import pytest

import offbook
from offbook.character.judge import Judge
from offbook.pack.folder import pack
from offbook.words.language_model import language_model


def python(code, **variables):
    command, environment = [sys.executable, "-c", code], os.environ | variables
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=True)


def test_with_no_network_a_bundled_story_says_so_and_plays_by_words(tmp_path):
    code = """
import offbook
scene = offbook.load("village").start()
scene.go("inn")
print(*(scene.say(line).events[0].text for line in ("who are you?", "why do you keep a goat")))
"""
    done = python(code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert "Playing by words alone" in done.stderr
    assert done.stdout == "I'm Mara, and this is my inn. Because my husband was less useful.\n"


def test_a_story_of_written_rules_never_loads_the_encoder(tmp_path):
    (path := tmp_path / "a.beats").write_text("on Greet\n    Ann: Hello.")
    offbook.load(path).write(built := tmp_path / "a.offbook")
    code = (
        f"import sys, offbook; offbook.load({str(built)!r}).start().say('hi'); print(*sys.modules)"
    )
    assert {"onnxruntime", "huggingface_hub", "socket"}.isdisjoint(python(code).stdout.split())


def test_the_encoder_can_be_turned_off(hall, hall_with):
    assert hall.encoder
    assert not offbook.load(hall_with({"offbook.toml": "encoder = false"})).encoder


@pytest.fixture
def judged(hall_with):
    return offbook.load(hall_with({"offbook.toml": "judge = true"}))


def test_the_judge_tells_an_answer_from_a_near_miss(hall, judged, tmp_path):
    def chance(story, line):
        return max(bid.chance for bid in story.start().say(line).bids)

    answered, unanswered = "Tom, is the mare dangerous?", "Tom, how old is the grey mare?"
    assert chance(judged, answered) > chance(hall, answered)
    assert chance(judged, unanswered) < chance(hall, unanswered)
    with pytest.raises(offbook.OffbookError, match="no-judge"):
        pack(judged, tmp_path / "game")


def test_the_judge_sees_nothing_that_is_locked(hall):
    prompts = []

    def read(texts):
        prompts.extend(texts)
        return language_model().read(texts)

    def is_shown(searched):
        scene = offbook.Story(hall.built, judge=Judge(read)).start()
        scene.set("searched", searched)
        for line in ("Ann, what did Edgar leave you?", "who gets the estate?", "and then?"):
            scene.say(line)
        assert prompts
        return any("mistress" in each for each in prompts)

    assert not is_shown(False)
    assert is_shown(True)

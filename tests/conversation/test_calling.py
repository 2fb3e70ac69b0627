"""Calling to a character by another name, or to one who is not there."""

import offbook


def test_nobody_answers_as_a_character_who_is_elsewhere():
    scene = offbook.load("village").start()
    assert "mara" not in scene.present
    own = scene.say("Wren, where were you last night?").events[-1].text
    assert own not in [each.text for each in scene.say("Mara, where were you last night?").events]


def test_an_alias_calls_its_owner_and_a_part_of_one_does_not():
    story = offbook.load("backstage")
    lines = ("Miss Pruitt, how old are you?", "doorman, who are you?")
    assert [story.start().say(line).events[-1].role for line in lines] == ["dot", "alf"]
    assert not story.hearer.parse("who killed Harlow?").names

"""A locked token's words stay unsaid when they are shortened or derived."""

import pytest

import offbook
from offbook.authoring.check import check_story

QUESTS = """
[tokens]
clue = {}
mill = { needs = ["clue"] }
poison = { needs = ["clue"] }
[events.search]
label = "Search"
gives = ["clue"]
"""
LORE = """
The thief hid the bell in [the old mill](#mill).
The cook bought [poison](#poison).
Tom works at the mill.
Ann met the poisoner.
Joe sleeps in the new mill.
Sam owns an old dog.
"""
BEATS = """
on Greet [priority 1]
    Mara: At the mill.
on Greet
    Mara: Good day.
"""


@pytest.fixture
def village(story, tmp_path):
    story(QUESTS, mara=LORE)
    (tmp_path / "beats").mkdir()
    (tmp_path / "beats/a.beats").write_text(BEATS)
    return offbook.load(tmp_path)


def answers(game):
    items = game.menu("mara", None)
    return " ".join(f"{item.text} {game.answer('mara', item.id).full}" for item in items)


def test_the_menu_waits_and_gives_no_token_for_a_passing_mention(story, play):
    game = play(story(QUESTS, mara=LORE))
    before = answers(game)
    assert "the mill" not in before and "poison" not in before
    assert "the new mill" in before and "old dog" in before
    game.trigger("search")
    assert game.ask("mara", "Where does Tom work?") == "At the mill."
    assert "poisoner" in answers(game)
    assert game.held == {"clue"}


def test_typed_questions_and_written_lines_wait_too(village):
    def heard():
        lines = ("Mara, hello", "Mara, where does Tom work?", "Mara, who did Ann meet?")
        turns = [*map(scene.say, lines)]
        return [str([e.text for e in turn.events if e.role == "mara"]) for turn in turns]

    scene = village.start()
    assert not any("the mill" in each or "poison" in each for each in heard())
    scene.choose("event:search")
    greeting, work, met = heard()
    assert "At the mill." in greeting and "the mill" in work and "poisoner" in met


def test_a_scripts_secret_keeps_an_action_off_the_menu(village, tmp_path):
    (tmp_path / "beats/b.beats").write_text("secret hunt: searching [until ready]")
    story = offbook.load(tmp_path)
    scene = story.start()
    assert "Search" not in [item.text for item in scene.opening.menu]
    assert "Search" in [item.text for item in scene.set("ready", 1).menu]
    assert "spoiler" in [each.code for each in check_story(story, plays=0)]


def test_check_warns_of_another_mill(village):
    near = [each for each in check_story(village, plays=0) if each.code == "near-secret"]
    assert [each.place.source for each in near] == ["Joe sleeps in the new mill."]


def test_a_rewording_waits(story, play, tmp_path):
    line = next(x for x in story(QUESTS, mara=LORE).lines if x.answer.lower() == "an old dog.")
    with (tmp_path / "lines.lock").open("a") as lock:
        lock.write(f'[lines.{line.id}]\nanswer = "Half of the mills."\n')
    assert "mills" not in answers(play(story(QUESTS, mara=LORE)))


def test_a_noun_that_two_tokens_share_tells_of_neither(story, play):
    lore = "Tom hid [a silver key](#mill).\nAnn hid [an iron key](#clue).\nJoe lost the key."
    assert "What did Joe lose?" in play(story(QUESTS, mara=lore)).questions("mara")

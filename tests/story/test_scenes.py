import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import offbook
from offbook.story.formats import archive, saves

FIXTURES = Path(__file__).parents[1] / "fixtures"

LINES = st.sampled_from(["hi", "a beer, please", "the steak", "check please", "🍺", ""]) | st.text(
    max_size=30
)
CALLS = st.one_of(
    st.tuples(st.just("say"), LINES),
    st.tuples(st.just("wait"), st.sampled_from([0, 1, 30])),
    st.tuples(
        st.just("act"),
        st.sampled_from(["sit", "eat", "pickup", "putdown"]),
        st.sampled_from(["Chair", "Beer", "Menu"]),
    ),
)


@settings(max_examples=40)
@given(st.sampled_from(["customer", "waitress"]), st.integers(0, 99), st.lists(CALLS, max_size=12))
def test_a_scene_resumed_after_every_turn_plays_the_same(restaurant, role, seed, calls):
    straight, resumed = restaurant.start(role, seed), restaurant.start(role, seed)
    for name, *arguments in calls:
        resumed = restaurant.resume(resumed.save())
        one, other = (getattr(scene, name)(*arguments) for scene in (straight, resumed))
        assert (one.events, str(one.why)) == (other.events, str(other.why))
        assert name != "say" or one.events or one.ended
    assert json.loads(straight.save()) == json.loads(resumed.save())


def test_seeds_give_variety(restaurant):
    assert (
        len(
            {
                tuple(each.text for each in restaurant.start(seed=seed).say("hi").events)
                for seed in range(20)
            }
        )
        > 3
    )


@pytest.mark.parametrize(
    "typed", ["What’s on the menu", "whats on the menu 🍺", "ＷＨＡＴ is on, the\u00a0menu?!"]
)
def test_spelling_of_the_same_words_does_not_matter(restaurant, typed):
    assert (
        restaurant.start().say(typed).events == restaurant.start().say("what is on the menu").events
    )


def test_a_call_after_the_end_does_nothing(restaurant):
    scene = restaurant.start()
    assert scene.act("touch", "Door").ended
    before = scene.save()
    assert [
        (turn.events, turn.ended)
        for turn in (scene.say("hi"), scene.wait(60), scene.act("sit", "Chair"))
    ] == [([], True)] * 3
    assert scene.save() == before


@pytest.mark.parametrize(
    ("call", "code", "hint"),
    [
        (lambda scene: scene.say("hi", to="cheff"), "unknown-role", '"chef"'),
        (lambda scene: scene.act("pikup", "Menu"), "unknown-verb", '"pickup"'),
        (lambda scene: scene.act("sit", "Chiar"), "unknown-object", '"Chair"'),
        (lambda scene: scene.say("ale " * 600), "too-long", "1000"),
        (lambda scene: scene.wait(float("nan")), "bad-call", "0 or more"),
        (lambda scene: scene.report(), "bad-call", "pending"),
    ],
)
def test_a_bad_call_changes_nothing(restaurant, call, code, hint):
    scene = restaurant.start()
    before = scene.save()
    with pytest.raises(offbook.OffbookError, match=hint) as raised:
        call(scene)
    assert (raised.value.code, scene.save()) == (code, before)


def test_a_played_scene_is_a_log_that_marks_the_characters(restaurant):
    scene = restaurant.start()
    scene.say("a beer, please")
    assert {(row.role == "customer", row.generated) for row in scene.log if row.role} == {
        (True, False),
        (False, True),
    }


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "damaged-save"),
        ("[]", "damaged-save"),
        ('{"offbook_save": 1}', "damaged-save"),
        ('{"offbook_save": 99}', "newer-save"),
    ],
)
def test_bad_saves_are_refused(restaurant, text, code):
    with pytest.raises(offbook.OffbookError) as raised:
        restaurant.resume(text)
    assert raised.value.code == code


def test_damaged_and_newer_stories_are_refused(restaurant, tmp_path):
    restaurant.write(tmp_path / "whole")
    (tmp_path / "cut").write_bytes((tmp_path / "whole").read_bytes()[:-999])
    with ZipFile(tmp_path / "newer", "w") as newer:
        newer.writestr("format.json", json.dumps({"format": "offbook story", "version": 99}))
    for name, code in [
        ("cut", "damaged-story"),
        ("newer", "newer-story"),
        ("none", "unknown-story"),
    ]:
        with pytest.raises(offbook.OffbookError) as raised:
            offbook.load(tmp_path / name)
        assert raised.value.code == code


@pytest.mark.parametrize("story_version", range(1, archive.VERSION + 1))
@pytest.mark.parametrize("save_version", range(1, saves.VERSION + 1))
def test_every_released_format_still_opens(story_version, save_version):
    story = offbook.load(FIXTURES / f"story-v{story_version}.offbook")
    scene = story.resume((FIXTURES / f"save-v{save_version}.json").read_text(encoding="utf-8"))
    assert scene.look()["beer1"]["on"] == "Table"
    assert [signal.name for signal in scene.choose("sing").signals] == ["birthday_song"]
    assert scene.act("eat", "Beer").events[0].id == "beer1"
    assert "leeks" in scene.say("what is in the soup?").events[0].text


def test_a_game_can_give_rows_as_plain_mappings(restaurant):
    scene = restaurant.start()
    scene.observe([{"kind": "state", "id": "door", "variable": "locked", "value": "true"}])
    assert scene.facts.get("door", "locked") == "true"
    with pytest.raises(offbook.OffbookError, match="log format"):
        scene.observe([{"kind": "dance"}])

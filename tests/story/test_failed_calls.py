"""A call that raises changes nothing, and a number is the same in any spelling."""

import json

import pytest

import offbook
from offbook import OffbookError

SHOP = """
~ gold = 10
event tip
on Greet
    ~ gold -= 5
    ! paid
    Ann: Here is your ticket. [if link(?a) and link(?b) and link(?c) and ?a + ?b + ?c < 0]
    Ann: Five gold, thank you.
on Thank and gold == 4
    Ann: You have {gold}.
on tip(?amount)
    Ann: {?amount} for me?
== shop
* Pay
    ~ gold -= 1
    Ann: Paid.
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    (path := tmp_path_factory.mktemp("shop") / "shop.beats").write_text(SHOP)
    return offbook.load(path)


def saved(scene):
    return json.loads(scene.save())


def test_a_condition_that_never_settles_takes_no_gold(shop):
    scene = shop.start()
    facts = scene.facts
    for number in range(80):
        facts.add("link", number)
    before = saved(scene)
    with pytest.raises(OffbookError, match="never-settles"):
        scene.say("hello")
    assert (saved(scene), facts.get("story", "gold"), scene.still().signals) == (before, 10, [])


@pytest.mark.parametrize("name", ["restaurant", "dinner", "village"])
@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_a_scene_plays_on_as_if_the_calls_that_failed_had_not_been_made(name, error):
    countdown = []

    def critic(board, proposal):
        if countdown and not countdown.pop():
            raise error

    story = offbook.load(name).extend(critics=[critic])
    plain, troubled, failures = story.start(seed=3), story.start(seed=3), 0
    calls = ["hello", "a beer and the soup, please", 15, "who are you?", "thanks", 15, "the bill"]
    for call in calls:
        method = "say" if isinstance(call, str) else "wait"
        expected = getattr(plain, method)(call)
        for after in range(50):  # it fails at the critic's first look, then at its second...
            countdown[:] = [False, *[True] * after]
            before = saved(troubled)
            try:
                turn = getattr(troubled, method)(call)
                break
            except error:
                failures += 1
                assert saved(troubled) == before
        countdown.clear()
        assert (turn.events, turn.signals) == (expected.events, expected.signals)
        assert saved(troubled) == saved(plain)
    assert failures >= 3


@pytest.mark.parametrize("value", [4, 4.0, "4"])
def test_a_whole_number_is_one_however_the_game_sends_it(shop, value):
    scene = shop.start()
    scene.set("gold", value)
    assert scene.say("thanks").events[0].text == "You have 4."
    assert scene.send("tip", value).events[0].text == "4 for me?"


def test_a_log_or_an_old_save_that_spells_it_with_a_point_still_compares(shop):
    scene = shop.start()
    scene.set("gold", "4.0")
    assert scene.say("thanks").events[0].text.startswith("You have")

"""A request is seen through, or given up aloud."""

import diners
import pytest
import trader
from msgspec.structs import replace

import offbook
from offbook import Event
from offbook.character.errands import CANNOT_DO
from offbook.character.round import MAX_MOVES
from offbook.story.settings import Member


def on_table(turn):
    return [row.object for row in turn.events if (row.verb, row.target) == ("putdown", "Table")]


def test_customers_who_ask_complain_refuse_and_chat_are_served_and_on_script(restaurant):
    faults = [each for seed in range(40) for each in diners.meal(restaurant, seed)[0]]
    assert faults in ([], ["off script"])


@pytest.mark.parametrize("seed", range(5))
def test_table_tea_pie_bill(restaurant, seed):
    scene = restaurant.start(seed=seed)
    turns = [scene.say(line) for line in ("table for one", "tea", "pie", "the bill, please")]
    assert [*map(on_table, turns)] == [[], ["Tea"], ["Pie"], ["Bill"]]
    assert not [signal for turn in turns for signal in turn.signals]


@pytest.mark.parametrize("seed", range(5))
def test_a_second_menu_does_not_stop_the_meal(restaurant, seed):
    scene = restaurant.start(seed=seed)
    scene.say("just me")
    scene.act("sit", "Chair")
    for _ in range(3):
        scene.say("can I see the menu?")
    assert on_table(scene.say("the salmon, please"))[-1] == "Salmon"


@pytest.mark.parametrize(
    ("line", "brought"),
    [
        ("that was lovely", []),
        ("thanks, that was lovely", []),
        ("thanks, that is perfect", []),
        ("that was lovely, same again", ["Tea"]),
    ],
)
def test_praise_for_what_was_served_is_no_order(restaurant, line, brought):
    scene = restaurant.start()
    scene.say("table for one")
    scene.say("a tea please")
    assert on_table(scene.say(line)) == brought


def test_full_hands_are_emptied_first(restaurant):
    scene = restaurant.start(seed=1)
    scene._stage.carry_out(Event(kind="act", role="waitress", verb="pickup", object="Menu"), False)
    turn = scene.say("the salmon, please")
    assert "clear_the_way" in [decision.goal for decision in turn.why]
    assert on_table(turn)[-1] == "Salmon"


def test_three_orders_fit_in_a_turn_which_keeps_to_its_limit(restaurant):
    scene = restaurant.start()
    turn = scene.say("soup and a salad, and tea")
    assert sorted(on_table(turn)) == ["Salad", "Soup", "Tea"]
    for each in (turn, scene.say("two beers, a pie, a steak and a coffee")):
        assert sum(row.kind != "state" and row.role != "world" for row in each.events) <= MAX_MOVES


def test_a_line_that_always_led_to_a_thing_asks_for_it(restaurant):
    scene = restaurant.start()
    scene.say("a steak")
    scene.act("eat", "Steak")
    assert on_table(scene.say("can I pay?")) == ["Bill"]


def test_what_cannot_be_done_is_given_up_in_the_authors_words(restaurant):
    assert [row.text for row in restaurant.start().say("the bill").events] == [CANNOT_DO]
    settings = replace(restaurant.settings, cast={"waitress": Member(cannot=["Not yet."])})
    story = offbook.Story(replace(restaurant.built, settings=settings).by_words())
    assert [row.text for row in story.start().say("the bill").events] == ["Not yet."]


@pytest.mark.parametrize(
    ("lines", "brought"),
    [
        (["so it's gonna be steak for me, obviously"], ["Steak"]),
        (["what is the pie like?", "sold, I will give it a whirl"], ["Pie"]),
        (["a beer", "I could manage a second"], ["Beer"]),
        (["tea", "a salad", "I'd welcome a drop more in my cup"], ["Tea"]),
        (["steak or salmon, which is better?", "the first one"], ["Steak"]),
        (["a beer", "no more for me"], []),
        (["a beer", "a dry Riesling would be nice"], []),
    ],
)
def test_meaning_finds_orders_that_rules_miss(restaurant, lines, brought):
    scene = restaurant.start()
    assert on_table([*map(scene.say, lines)][-1]) == brought


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    return offbook.learn(trader.write_trader(tmp_path_factory.mktemp("market") / "log.jsonl"))


def test_a_trader_answers_the_amount_and_says_no_other(market):
    assert trader.right_share(market, trader.LOGGED + trader.UNSEEN, scenes=60) >= 0.95


def test_nothing_is_handed_over_until_its_terms_are_met(market):
    scene = market.start("buyer")
    lines = ["how much is the lamp?", "I'll give you 1", "nice weather", "give me the lamp"]
    turns = [*map(scene.say, lines), scene.wait(30)]
    assert not [row for turn in turns for row in turn.events if row.verb]
    assert scene.say("I'll give you 47").events[-1].verb == "give"

"""What §9.3 admits, put right: each through play, and through `why`."""

import coherence
import pytest
import shop
from msgspec.structs import replace

import offbook
from offbook import Event, Session
from offbook.character import coherence as critics
from offbook.character.decisions import Proposal
from offbook.examples.restaurant.players import early_exit, games, ordinary
from offbook.moves.move import Move


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return offbook.learn(shop.write_shop(tmp_path_factory.mktemp("shop") / "shop.jsonl", seed=1))


def served(scene, line):
    events = scene.say(line).events + scene.wait(1).events
    return [row.object for row in events if row.verb == "putdown" and row.target == "Table"]


def test_forty_logs_serve_orders_in_new_wordings(store):
    assert shop.served_share(store, shop.UNSEEN + shop.HARDER, orders=100) >= 0.97


def test_a_value_is_this_scenes_and_not_the_recordings(store):
    scene = store.start("buyer", engine=True)
    assert scene.say("an apple, please").pending.command[:3] == ("keeper", "fetch", "Apple")
    scene.report(rows=[Event(kind="state", id="a1", object="Apple", variable="price", value="77")])
    (line,) = [row.text for row in scene.report().events if row.kind == "say"]
    assert "apple" in line
    assert "77 coins" in line


def test_a_line_whose_slot_cannot_be_filled_is_not_said(store):
    scene = store.start("buyer", engine=True)
    scene.say("an apple, please")
    scene.report()
    turn = scene.report()
    assert not any("coins" in (row.text or "") for row in turn.events)
    assert "nothing in the scene fills {price}" in turn.why[0].vetoes[0].reason


@pytest.mark.parametrize(
    ("line", "dishes"),
    [
        ("bring me the cobb salad", ["Salad"]),
        ("a pint would be grand", ["Beer"]),
        ("the slamon", ["Salmon"]),
        ("a steak and a glass of wine", ["Steak", "Wine"]),
        ("two beers", ["Beer", "Beer"]),
        ("not the soup, the salad", ["Salad"]),
        ("soup, no wait, pasta", ["Spaghetti"]),
        ("tea instead of coffee", ["Tea"]),
        ("I don't want beer or wine", []),
    ],
)
@pytest.mark.parametrize("seed", [0, 1])
def test_what_is_asked_for_is_what_comes(restaurant, line, dishes, seed):
    assert sorted(served(restaurant.start(seed=seed), line)) == dishes


def test_what_the_player_said_can_be_said_back(learn_games):
    names = ["ada", "bo", "cy", "di", "ed", "flo", "gus", "hal", "io", "jo", "kit", "lu"]
    games = [
        [
            "clerk: your name",
            f"guest: it is {name}",
            "clerk file Form",
            f"form.name={name}",
            f"clerk: welcome {name} enjoy your stay",
        ]
        for name in names
    ]
    story = learn_games(games)
    assert story.start("guest").say("it is Zed").events[-1].text == "welcome Zed enjoy your stay"
    assert "gus" not in story.built.memory.vocabulary


def test_a_no_is_not_taken_for_a_yes(learn_games):
    story = learn_games(
        [["clerk: shall i book it", "guest: yes", "clerk book Room", "clerk: done"]] * 24
    )
    assert story.start("guest").say("yes").events[0].verb == "book"
    turn = story.start("guest").say("no")
    assert turn.why[0].vetoes[0].reason == "players do this after a yes, and not after a no"


def test_a_failed_act_is_not_announced_as_done(restaurant):
    scene = restaurant.start(engine=True)
    scene.say("a beer, please")
    assert [row.line_id for row in scene.report(ok=False).events] == ["cannot"]


@pytest.mark.parametrize("seed", range(4))
def test_the_bill_comes_on_request_once_something_has_been_served(restaurant, seed):
    scene = restaurant.start(seed=seed)
    assert served(scene, "can I have the bill") == []
    scene.say("a beer, please")
    assert served(scene, "can I have the bill") == ["Bill"]


def test_several_of_one_thing_come_before_anything_else(store):
    events = store.start("buyer").say("three ropes").events
    assert [row.object for row in events if row.verb == "give"] == ["Rope"] * 3


def test_predict_is_the_decision_that_play_makes(restaurant):
    scene = restaurant.start()
    for line in ["just me", "what do you recommend?", "the fish then", "thanks"]:
        scene.say(line)
    played = [row for row in scene.log if row.role == "waitress"]
    session = Session("played", [replace(row, generated=False) for row in scene.log])
    predicted = [each.predicted for each in offbook.predict(restaurant, [session], "waitress")]
    assert list(map(str, predicted)) == list(map(str, played))


def test_self_played_games_are_coherent(restaurant):
    assert coherence.faults(restaurant, 40)[None] >= 38


def unasked(game):
    game.say("customer", "ask_about", "Pie")
    game.fetch("Pie")


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        (ordinary, None),
        (early_exit, "not exactly one bill"),
        (unasked, "made what was not ordered"),
    ],
)
def test_the_checker_tells_good_games_from_bad(script, fault):
    for game in games(5, misbehaving=0, script=script):
        rows = zip((x for x in game.events if x.kind != "state"), game.intents, strict=True)
        intents = [intent for row, intent in rows if row.text and row.role == "customer"]
        assert coherence.fault(game.events, intents) == fault


def kind_of(story, text):
    return next(each.kind for each in story.built.repertory.templates if each.text == text)


def verdict(story, critic, rows, move, confidence=0.2):
    """Return what a critic says of a move after some rows: "role: text" or "role verb Object"."""
    stage = story.stage(offbook.story.story.SceneState(0, "customer", engine=True))
    for row in rows:
        role, _, text = row.partition(": ")
        verb, object_ = (None, None) if text else row.split()[1:]
        kind = "say" if text else "act"
        stage.observe(
            [Event(kind=kind, role=role.split()[0], text=text or None, verb=verb, object=object_)]
        )
    return critic(Proposal(move=move, confidence=confidence), stage.boards[move.role])


ORDER = ["customer: a salad, please", "waitress: one salad, please"]
MENU = ["waitress pickup Menu", "waitress give Menu"]


@pytest.mark.parametrize(
    ("critic", "rows", "move", "reason"),
    [
        (critics.out_of_step, ORDER, "chef cook Lobster", "nobody asked for Lobster"),
        (critics.out_of_step, ORDER, "chef cook Salad", None),
        (critics.out_of_step, ["customer: no pie for me"], "chef cook Pie", "Pie is cancelled"),
        (critics.out_of_step, [*ORDER, "chef cook Salad"], "chef cook Salad", "Salad is under way"),
        (critics.too_early, [], "waitress pickup Bill", "which has not happened"),
        (critics.too_early, MENU[:1], "waitress give Menu", None),
        (
            critics.looping,
            ["waitress touch Register"] * 2,
            "waitress touch Register",
            "it has come twice in the last 2 moves",
        ),
        (critics.unsure, [], "waitress pickup Menu", None),
    ],
)
def test_each_critic_gives_its_reason(restaurant, critic, rows, move, reason):
    role, verb, thing = move.split()
    found = verdict(restaurant, critic, rows, Move(role, verb, thing=thing))
    assert found == reason or reason in found


@pytest.mark.parametrize(("line", "has_it"), [("do you have pie?", 1), ("do you have sushi?", 0)])
@pytest.mark.parametrize("opening", ["hello", "a tea", "a steak"])
def test_an_answer_goes_with_its_line_wherever_that_comes(restaurant, opening, line, has_it):
    scene = restaurant.start()
    scene.say(opening)
    assert ("n't" not in (text := scene.say(line).events[0].text) and "not" not in text) == has_it


def test_chat_does_not_pass_an_order_by(restaurant):
    chat = Move("waitress", kind=kind_of(restaurant, "So I hear."))
    assert "passes it by" in verdict(restaurant, critics.passes_by, ORDER[:1], chat)


def test_an_unsure_character_does_not_act(restaurant):
    move = Move("waitress", "pickup", thing="Menu")
    assert verdict(restaurant, critics.unsure, [], move, confidence=0.05) == "it is only 5% likely"


def test_lines_of_other_words_in_the_same_place_are_one_kind(store):
    assert (
        kind_of(store, "Let me look.")
        == kind_of(store, "One moment.")
        != kind_of(store, "Safe travels.")
    )

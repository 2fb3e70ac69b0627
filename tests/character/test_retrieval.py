"""Collective memory's libraries and traces (§5), and the searches of them (§7.1)."""

import pytest

import offbook
from offbook import Event
from offbook.character.blackboard import SceneState
from offbook.collective.dialogues import ANYWHERE
from offbook.collective.traces import Source, Traces
from offbook.events import Command
from offbook.study.evaluate import symbols

SHOPPING = [
    ["guest take Apple", "guest: how much is this", "host: one penny"],
    ["guest take Sword", "guest: how much is this", "host: ten crowns"],
    ["guest drop Vase", "guest: how much is this", "host: more than you have"],
]


@pytest.fixture
def learn(learn_games):
    return lambda games: learn_games(games * 5, method="paper")


def decision_after(story, *rows):
    stage = story.stage(SceneState(0, "guest"))
    stage.observe(rows)
    return stage.offer_floor([])


def searched(turn):
    return turn.why[0].attempts[-1].where


def test_a_trace_holds_a_sessions_acts_and_the_dialogue_between_them(learn):
    game = ["guest take Apple", "guest: mine", "host: pay first", "guest drop Apple"]
    memory = learn([game]).built.memory
    traces = Traces(memory.traces, memory.lexicon)
    first = traces.step(Source("g2", 0))
    assert [str(traces.event(first + index)) for index in range(4)] == game
    assert traces.event(first + 4) is None


def test_each_action_has_a_library_and_each_role_its_own_phrases(learn):
    libraries = {each.context: each for each in learn(SHOPPING).built.memory.libraries}
    apple = libraries[Command("guest", "take", "Apple")].by_role
    assert set(apple["host"].phrases.phrases) == {"#START# one penny #END#", "one penny #END#"}
    assert "how much is this #END#" in apple["guest"].phrases.phrases
    assert "ten crowns #END#" in libraries[ANYWHERE].by_role["host"].phrases.phrases


@pytest.mark.parametrize(("thing", "price"), [("Apple", "one penny"), ("Sword", "ten crowns")])
def test_a_line_is_answered_from_the_library_of_the_last_action(learn, thing, price):
    scene = learn(SHOPPING).start("guest")
    scene.act("take", thing)
    turn = scene.say("how much is this")
    assert (turn.events[0].text, searched(turn)) == (price, f"after guest take {thing}")


def test_an_unrecorded_action_backs_off_to_its_verb(learn):
    scene = learn(SHOPPING).start("guest", engine=True)
    scene.act("take", "Lamp")
    turn = scene.say("how much is this")
    assert searched(turn) == "after guest take *"
    assert turn.events[0].text in ("one penny", "ten crowns")


def test_the_papers_beer_is_found_in_other_words(learn):
    dishes = ["a beer", "a salad", "some soup"]
    story = learn([[f"guest: may I start with {x}", f"host: {x} it is"] for x in dishes])
    assert story.start("guest").say("can I start with a beer?").events[0].text == "a beer it is"


def test_signatures_tell_apart_lines_of_the_same_words(learn):
    news = {"the dog bit the man": "poor man", "the man bit the dog": "poor dog"}
    story = learn([[f"guest: {line}", f"host: {reply}"] for line, reply in news.items()])
    for line, reply in news.items():
        assert story.start("guest").say(line).events[0].text == reply


def test_a_plan_whose_last_act_had_the_same_effects_comes_first(learn):
    calls = {"six": "you win", "one": "you lose"}
    story = learn([["guest roll Dice", f"dice.shows={n}", f"host: {x}"] for n, x in calls.items()])
    for shows, call in calls.items():
        roll = Event(kind="act", role="guest", verb="roll", object="Dice", id="dice")
        result = Event(kind="state", id="dice", variable="shows", value=shows)
        assert decision_after(story, roll, result).move.text == call


@pytest.mark.parametrize(("first", "last"), [("Bell", "Door"), ("Gong", "Gate")])
def test_traces_are_found_by_the_acts_around_the_last_dialogue(learn, first, last):
    story = learn(
        [
            ["guest ring Bell", "guest: hello", "guest wave Hat", "host open Door"],
            ["guest ring Gong", "guest: hello", "guest wave Hat", "host open Gate"],
        ]
    )
    decision = decision_after(
        story,
        Event(kind="act", role="guest", verb="ring", object=first),
        Event(kind="say", role="guest", text="hello"),
        Event(kind="act", role="guest", verb="wave", object="Hat"),
    )
    (attempt,) = decision.attempts
    assert attempt.where == "after the same dialogue"
    assert [each.event.object for each in attempt.candidates] == [last]


def test_the_papers_characters_reserve_their_recorded_games():
    for game in offbook.selfplay(offbook.load("restaurant", method="paper"), 3):
        drawn = {(each.source.session, each.role) for each in game.why if each.move}
        assert len(drawn) == len(dict(drawn)) > 1


def test_a_game_is_judged_as_one_sentence_up_to_its_twentieth_act():
    line = Event(kind="say", role="guest", text="More pie!")
    act = Event(kind="act", role="guest", verb="eat", object="Pie")
    assert symbols([line, act] * 25) == ["more", "pie", ("guest", "eat", "Pie")] * 20

"""The paper's stories, played by the restaurant's simulated players."""

from random import Random

import msgspec
import pytest

from offbook.examples.restaurant import players
from offbook.facts.store import FactStore
from offbook.moves.thread import Thread
from offbook.norms.learn.fit import MOST_FLAGGED
from offbook.norms.typicality import NormScorer
from offbook.norms.watch import Watch


def played(script, sessions=20):
    return [session.events for session in players.simulate(sessions, 7, 0, script)]


def small_talk(game):
    game.chattiness = 0.5
    game.arrive()
    game.say("customer", "my sister moved to Lisbon last spring")
    game.say("waitress", "oh, I adore Portugal, lucky her")
    game.dine()
    game.pay()
    game.leave()


def unpaid(game):
    game.arrive()
    game.dine()
    game.leave()


@pytest.mark.parametrize(
    ("script", "check", "words"),
    [
        (players.stolen_register, "rare", '"customer pickup Register"'),
        (players.room_full_of_pie, "count", "Pie"),
        (players.early_exit, "missing", '"customer touch Bill"'),
        (unpaid, "missing", 'ended without "customer touch Bill"'),
        (players.outrageous_talk, "talk", "unusual talk"),
    ],
)
def test_misbehaviour_is_flagged_with_the_right_reason(judge, script, check, words):
    verdicts = [judge.score(events) for events in played(script)]
    right = [any(r.check == check and words in r.text for r in v.reasons) for v in verdicts]
    assert sum(right) >= 17


@pytest.mark.parametrize("script", [players.ordinary, small_talk])
def test_ordinary_meals_are_seldom_flagged(judge, script):
    flagged = sum(judge.score(events).off_script for events in played(script, 40))
    assert flagged <= 40 * MOST_FLAGGED


def test_a_theft_is_caught_as_it_happens(judge):
    events = [event for event in played(players.stolen_register)[0] if event.kind != "state"]
    crime = next(n for n, event in enumerate(events) if event.command[:2] == ("customer", "pickup"))
    watch, flags = Watch(), []
    for moment in judge.follower.replay(events):
        judge.observe(watch, *moment)
        flags.append(judge.verdict(watch).off_script)
    assert flags.index(True) == crime
    assert crime in [reason.index for reason in judge.verdict(watch).reasons]


def test_a_scene_is_not_blamed_for_being_unfinished_until_it_ends(judge):
    events = played(players.ordinary)[0]
    watch, (*moments, end) = Watch(), judge.follower.replay(events[: len(events) // 2])
    for moment in moments:
        judge.observe(watch, *moment)
        assert not judge.verdict(watch).off_script
    judge.observe(watch, *end)
    assert {"missing", "ending"} <= {reason.check for reason in judge.verdict(watch).reasons}


@pytest.mark.parametrize("method", ["structure", "ngrams"])
def test_saving_after_every_event_gives_the_whole_sessions_score(norms, method):
    judge, watch = NormScorer(norms, method), Watch()
    events = played(players.room_full_of_pie, 1)[0]
    for moment in judge.follower.replay(events):
        judge.observe(watch, *moment)
        watch = msgspec.json.decode(msgspec.json.encode(watch), type=Watch)
    assert judge.verdict(watch) == judge.score(events)


def test_a_save_survives_relearning(judge, learn):
    relearned = NormScorer(learn(list(players.simulate(60, seed=3)))[0])
    flagged = 0
    for events in played(players.ordinary):
        watch = Watch()
        before, after = ([*each.follower.replay(events)] for each in (judge, relearned))
        for moment in before[: len(before) // 2]:
            judge.observe(watch, *moment)
        for moment in after[len(before) // 2 :]:
            relearned.observe(watch, *moment)
        flagged += relearned.verdict(watch).off_script
    assert flagged <= 2


def test_what_is_remembered_does_not_grow_with_the_scene(judge, written):
    watch, sizes = Watch(), []
    rows = (
        x for n in range(1000) for x in (f"customer: word{n} please", f"customer kick Thing{n}")
    )
    for moment in judge.follower.replay(written(0, *rows).events):
        judge.observe(watch, *moment)
        sizes.append(len(msgspec.json.encode(watch)))
    assert sizes[-2] < sizes[100] + 100


def test_a_loop_is_named(judge):
    events = [event for event in played(players.ordinary)[0] if event.kind != "state"]
    reasons = judge.score(events[:4] * 4 + events[4:]).reasons
    assert "looped: the same 4 events 4 times running (event 15)" in [r.text for r in reasons]


def test_it_knows_whose_turn_it_is(judge):
    thread, facts = Thread(), FactStore()
    for event, reading, _ in judge.follower.replay(played(players.ordinary)[0]):
        thread.follow(event, [], reading)
        if event.to == "chef":
            break
    turns = judge.follower.roles(judge.follower.forecast(thread, facts))
    assert turns["chef"] > 0.8
    assert sum(turns.values()) == pytest.approx(1, abs=1e-4)


def test_each_scenario_has_its_own_milestones_and_order(learn, written):
    bank = ["ann open Vault", "bob count Gold", "cy sign Book", "ann shut Vault", "ann leave"]
    farm = ["ann open Gate", "bob feed Hen", "cy take Egg", "ann lock Gate", "ann leave"]
    scenarios = Random(0).choices([bank, farm], k=120)
    judge = NormScorer(learn([written(n, *rows) for n, rows in enumerate(scenarios)])[0])

    def reasons(rows):
        return " ".join(reason.text for reason in judge.score(written(0, *rows).events).reasons)

    assert reasons(bank) == reasons(farm) == ""
    assert 'ended without "cy sign Book"' in reasons(bank[:2] + bank[3:])
    assert "Egg" not in reasons(bank[:2] + bank[3:])
    assert 'came before "bob feed Hen"' in reasons([farm[0], farm[2], farm[1], *farm[3:]])

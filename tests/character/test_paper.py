"""Each sensor, goal and critic of the paper, seen through `why`."""

from functools import partial

import pytest

from offbook import Event, Proposal

ALE = [
    "host: what will it be",
    "guest: an ale please",
    "host: coming up",
    "host pour Ale",
    "ale.full=yes",
    "host: enjoy",
    "guest drink Ale",
    "ale.full=",
    "host wipe Bar",
    "guest: bye",
]
DICE = ["host: what will it be", "guest roll Dice", "host: no gambling here", "guest: bye"]


@pytest.fixture
def learn_games(learn_games):
    return partial(learn_games, method="paper")


@pytest.fixture
def tavern(learn_games):
    return learn_games([ALE] * 30 + [DICE] * 5)


def told(turn):
    return [str(event) for event in turn.events if event.kind != "state"]


def sensors(turn):
    return {alarm.sensor for decision in turn.why for alarm in decision.alarms}


def goals(turn):
    return [decision.goal for decision in turn.why]


def test_a_plan_is_followed_through_talk_and_acts(tavern):
    scene = tavern.start("guest")
    assert goals(scene.opening)[0] == "begin_interaction"
    turn = scene.say("An ale, please!")
    assert told(turn) == ["host: coming up", "host pour Ale", "host: enjoy"]
    assert goals(turn)[:3] == [
        "respond_to_utterance",
        "initiate_physical_action",
        "initiate_dialogue",
    ]
    assert turn.why[0].source.index == 2
    assert f"[{turn.why[0].source.session}#2]" in str(turn.why)


def test_an_act_in_place_of_a_line_is_an_interruption(tavern):
    turn = tavern.start("guest").act("roll", "Dice")
    assert told(turn) == ["guest roll Dice", "host: no gambling here"]
    assert (sensors(turn), goals(turn)[0]) == ({"interruption"}, "respond_to_physical_action")


def test_another_act_breaks_an_expectation(tavern):
    scene = tavern.start("guest")
    scene.say("an ale please")
    assert sensors(scene.act("roll", "Dice")) == {"broken_expectation"}


def test_an_expectation_expires(tavern):
    scene = tavern.start("guest")
    scene.say("an ale please")
    assert not scene.wait(6).events
    turn = scene.wait(6)
    assert "expired_expectation" in sensors(turn)
    assert turn.events[0].role == "host"


def test_a_failed_act_is_not_tried_again_and_something_else_is(tavern):
    scene = tavern.start("guest", engine=True)
    assert scene.say("an ale please").pending.command == ("host", "pour", "Ale", "")
    turn = scene.report(ok=False, reason="the keg is dry")
    assert "the keg is dry" in turn.why[0].alarms[0].reason
    assert sensors(turn) == {"failed_action_execution"}
    assert ("unmet_precondition", "it has just failed") in [
        (v.critic, v.reason) for v in turn.why[0].vetoes
    ]
    assert turn.why[0].move.role == "host"


def test_an_act_that_changes_nothing_has_failed(tavern):
    scene = tavern.start("guest", engine=True)
    scene.set("open", True)
    scene.say("an ale please")
    assert "changed nothing" in scene.report(ok=True).why[0].alarms[0].reason


def test_an_engine_reports_success_with_effects(tavern):
    scene = tavern.start("guest", engine=True)
    scene.say("an ale please")
    turn = scene.report(rows=[Event(kind="state", id="ale", variable="full", value="yes")])
    assert told(turn) == ["host pour Ale", "host: enjoy"]
    assert scene.facts.get("ale", "full") == "yes"


def test_a_recorded_misdeed_is_sensed_and_vetoed(learn_games):
    thief = ["guest: look over there", "host: where", "host take Purse"]
    story = learn_games([ALE] * 400 + [thief] * 3)
    scene = story.start("guest")
    turn = scene.say("look over there")
    assert told(turn)[0] == "host: where"
    assert "unlikely_next_action" in sensors(turn)
    assert "unlikely_next_action" in {veto.critic for each in turn.why for veto in each.vetoes}
    assert "host take Purse" not in told(turn)


def test_an_impossible_act_is_vetoed(tavern):
    scene = tavern.start("host")
    scene.say("what will it be")
    turn = scene.say("enjoy")
    assert "guest drink Ale" not in told(turn)
    assert ("unmet_precondition", "ale.full is nothing, and must be yes.") in [
        (veto.critic, veto.reason) for veto in turn.why[0].vetoes
    ]


def test_a_plan_with_another_history_is_vetoed(learn_games):
    games = [
        ["b: go", "a step Left", f"a step {way}", f"b: you went {way}"] for way in ("Up", "Down")
    ]
    scene = learn_games([*games * 5, *[["a step Far"]] * 3]).start("a")
    scene.act("step", "Left")
    turn = scene.act("step", "Far")
    assert turn.why[0].vetoes[0].critic == "history_mismatch"


def test_history_chooses_among_equal_matches(learn_games):
    wishes = {"rooms": "do you have a room", "trains": "when is the next train"}
    games = [
        [f"a: {wish}", "b: your name", "a: sam", f"b: {topic} it is"]
        for topic, wish in wishes.items()
    ]
    story = learn_games(games * 5)
    for topic, wish in wishes.items():
        scene = story.start("a")
        scene.say(wish)
        assert told(scene.say("sam")) == [f"b: {topic} it is"]


def test_a_line_to_somebody_else_is_waited_out(restaurant):
    turn = restaurant.start("waitress").say("one steak, please", to="chef")
    assert told(turn)[0] == "chef cook Steak"
    assert "customer" not in {event.role for event in turn.events}


def test_a_bystander_waits_for_the_interaction(learn_games):
    story = learn_games([["a>b: psst", "b>a: what", "a: hello all", "c: hello"]] * 5)
    turn = story.start("a").say("psst", to="b")
    assert {each.role: each.goal for each in turn.why}["c"] == "wait_for_interaction"


def test_a_line_with_no_answer_forces_a_conclusion(learn_games):
    turn = learn_games([["a: open up", "b open Door", "a: thanks"]] * 5).start("a").say("zork")
    assert (told(turn), goals(turn)[0]) == (["b open Door"], "force_dialogue_conclusion")


def test_users_add_a_sensor_a_proposer_and_a_critic(tavern):
    def swearing(board):
        return "language!" if board.percept and "damn" in (board.percept.event.text or "") else None

    def house_rules(board):
        if board.heard and board.mind.alarms:
            yield Proposal(Event(kind="say", role="guest", text="sorry"), score=1)
            yield Proposal.say(board.role, "mind your tongue")

    def dry_county(proposal, board):
        return "no ale today" if proposal.event and proposal.event.object == "Ale" else None

    strict = tavern.extend(sensors=[swearing], proposers=[house_rules], critics=[dry_county])
    turn = strict.start("guest").say("a damn ale")
    assert told(turn)[0] == "host: mind your tongue"
    assert (sensors(turn) >= {"swearing"}, goals(turn)[0]) == (True, "house_rules")
    assert turn.why[0].vetoes[0].critic == "required_role"
    turn = strict.start("guest").say("an ale please")
    assert "dry_county: no ale today" in "\n".join(map(str, turn.why))
    assert "host pour Ale" not in told(turn)
    assert "host pour Ale" in told(tavern.start("guest").say("an ale please"))

from offbook.events import Command
from offbook.logs.read import read_sessions
from offbook.norms.lexicon import Action, observations

CHORES = [
    "maid.holding=",
    "lady: take the mug",
    "maid pickup Mug",
    "maid.holding=Mug",
    "maid place Mug Sink",
    "mug.on=Sink",
    "maid.holding=",
    "maid ring Bell",
]


def test_an_action_has_the_state_of_actor_and_object(write_games):
    (session,) = read_sessions([write_games([CHORES])])
    assert list(observations(session))[2].action == Action(
        Command("maid", "place", "Mug", "Sink"),
        (("<actor>", "holding", "<object type>"),),
        (("<actor>", "holding", ""), ("<object>", "on", "<target>")),
    )


def test_learned_preconditions_effects_and_ending(learn_games):
    scene = learn_games([CHORES] * 10).start("maid")
    assert scene.act("place", "Mug", "Sink").refused == "maid.holding is nothing, and must be Mug."
    scene.act("pickup", "Mug")
    assert scene.act("pickup", "Mug").refused == "maid.holding is Mug, and must be nothing."
    turn = scene.act("place", "Mug")
    assert [str(row) for row in turn.events] == [
        "maid place Mug Sink",
        "maid.holding = ",
        "mug.on = Sink",
    ]
    assert not turn.ended
    assert scene.act("ring", "Bell").ended


def test_the_world_is_played_from_the_logs(learn_games):
    game = [
        "user: weather?",
        "clerk query Sky",
        "world return Sky",
        "sky.is=sunny",
        "clerk: sunny",
        "user: ok",
    ]
    turn = learn_games([game] * 5).start("user").say("weather?")
    assert [str(row) for row in turn.events] == [
        "clerk query Sky",
        "world return Sky",
        "sky.is = sunny",
        "clerk: sunny",
    ]


def test_a_player_can_give_an_acts_values(learn_games):
    game = ["a submit Deal", "deal.food=1", "deal.water=1", "b: fine"]
    scene = learn_games([game] * 5).start("a")
    scene.act("submit", "Deal", values={"food": 3})
    assert scene.look()["deal"] == {"type": "Deal", "food": "3", "water": "1"}

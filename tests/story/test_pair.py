from random import Random

import pytest

import offbook
from offbook.server.deeds import deeds
from offbook.server.pair import Pair, goal, opening, seats
from offbook.story.formats import saves
from offbook.story.protocol.audience import Sight
from offbook.story.protocol.messages import Call, Deed


@pytest.mark.parametrize("name", ["restaurant", "dinner", "village"])
@pytest.mark.parametrize("seed", range(3))
def test_seats_change_hands_at_any_move(name, seed):
    story, chance = offbook.load(name), Random(seed)
    roles = seats(story)
    assert len(roles) == 2 and roles[0] == story.default_role
    seatings = [{role: f"id of {role}" for role in some} for some in (roles, roles[:1], roles[1:])]
    state, _ = opening(story, roles, seatings[seed % 2], seed)
    for time in range(0, 200, 7):
        people, first = chance.choice(seatings), len(state.log)
        pair, role = Pair(story, state, roles, people), chance.choice([*people])
        sight = Sight(pair.stage, role)
        calls = [Call(say=chance.choice(["hello", "a beer, please", "who are you?"]))]
        calls += (
            [Call(choose=item.id) for item in pair.scene.still().menu[:1]] if pair.scene else []
        )
        if possible := deeds(sight, sight.things()):
            deed = chance.choice(possible)
            calls.append(Call(act=Deed(deed.verb, deed.object, deed.target, deed.id)))
        was_over = state.ended
        pair.move(role, chance.choice(calls), time)
        assert was_over or state.log[first].player == people[role]
        pair.tick(time + 6)
        for row in state.log[first:]:
            if row.role in story.roles:
                assert (row.player, row.generated) == (people.get(row.role), row.role not in people)
        state = saves.restore(saves.dump(state))


def test_a_heap_of_things_offers_only_its_newest(restaurant):
    roles = seats(restaurant)
    people = dict(zip(roles, "ab", strict=True))
    pair = Pair(restaurant, opening(restaurant, roles, people, 1)[0], roles, people)
    for _ in range(20):
        pair.move("waitress", Call(act=Deed("touch", "Register")), 0)
    pair.move("waitress", Call(act=Deed("pickup", id="bill1")), 0)
    sight = Sight(pair.stage, "waitress")
    bills = {deed.id for deed in deeds(sight, sight.things()) if deed.object == "Bill"}
    assert bills == {f"bill{number}" for number in (1, *range(9, 21))}


def test_goals_and_roles_are_checked(tmp_path):
    cast = 'player = "guest"\n[cast.guest]\n[cast.host]\n[recording]\n'
    (tmp_path / "offbook.toml").write_text(cast + 'goals = { host = "Fill the inn." }')
    story = offbook.load(tmp_path)
    assert [goal(story, role)[:4] for role in seats(story)] == ["Play", "Fill"]
    for mistake in ('goals = { hots = "x" }', 'roles = ["hots"]'):
        (tmp_path / "offbook.toml").write_text(cast + mistake)
        with pytest.raises(offbook.OffbookError, match='Did you mean "host"'):
            seats(offbook.load(tmp_path))


def test_a_character_who_takes_over_does_not_start_the_script(restaurant):
    roles = seats(restaurant)
    both, welcome = dict.fromkeys(roles, "someone"), restaurant.start(seed=1).opening.events[-1]
    state, _ = opening(restaurant, roles, both, 1)
    Pair(restaurant, state, roles, both).move("waitress", Call(say="What will it be?"), 1)
    alone = Pair(restaurant, state, roles, {"customer": "someone"})
    alone.tick(2)
    alone.move("customer", Call(say="a beer, please"), 3)
    assert welcome.kind == "say"
    assert welcome.line_id not in [row.line_id for row in state.log]
    assert any(row.generated and row.object == "Beer" for row in state.log)

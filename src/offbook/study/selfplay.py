"""Characters play every role, and never draw on the same recorded game (§9)."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from offbook.character.blackboard import SceneState
from offbook.character.decisions import Decision, Why
from offbook.character.stage import Stage
from offbook.events import WORLD, Session
from offbook.story.story import Story


class Game(NamedTuple):
    session: Session
    why: Why


def selfplay(story: Story, games: int, seed: int = 0) -> Iterator[Game]:
    """Yield games. Each is fixed by the seed and its number, and every row is `generated`."""
    for number in range(1, games + 1):
        chance = Random(f"{seed} {number}")
        stage = story.stage(SceneState(chance.randrange(1, 2**32), player=None, reserved={}))
        stage.happen(stage.world.opening(chance), generated=True)
        why = _play(stage)
        name = f"selfplay-{seed}-{number}"
        yield Game(Session(name, [replace(row, session=name) for row in stage.state.log]), why)


def _play(stage: Stage) -> Why:
    state, traces = stage.state, stage.recall.traces
    why: list[Decision] = []
    # A game that outlasts every recorded one is going round in circles.
    for _ in range(traces.longest):
        decision = stage.offer_floor(why) or stage.chase(why) or _break_silence(stage, why)
        if not decision:
            break
        if decision.source and (step := traces.step(decision.source)):
            state.time = round(state.time + traces.recorded.gap.item(step), 1)
        stage.enact(decision)
        if state.ended:
            break
    return Why(why)


def _break_silence(stage: Stage, why: list[Decision]) -> Decision | None:
    """When all wait, let their expectations expire; but if they await the end, it has come."""
    awaited = stage.awaited()
    if "" in awaited:
        return None
    stage.state.time += max((board.patience for board in stage.boards.values()), default=0)
    stage.expired()
    roles = [*awaited, *stage.recall.turns.followers(stage.state.last), *stage.boards]
    people = [role for role in dict.fromkeys(roles) if role and role in stage.boards]
    return stage.press([role for role in people if role != WORLD or role in awaited], why)

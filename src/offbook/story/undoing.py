"""A call that raises changes nothing."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from offbook.character.blackboard import SceneState
from offbook.story.standing import Standing

Self = TypeVar("Self", bound=Standing)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def all_or_nothing(
    call: Callable[Concatenate[Self, Arguments], Result],
) -> Callable[Concatenate[Self, Arguments], Result]:
    """Put the scene back as it was if the call raises, whether Offbook did or an author's code."""

    @wraps(call)
    def guarded(scene: Self, /, *args: Arguments.args, **named: Arguments.kwargs) -> Result:
        state = scene.state
        # The log only grows, and no call changes the names, so neither needs a copy.
        rows, before = len(state.log), msgspec.json.encode(replace(state, log=[], names=None))
        try:
            return call(scene, *args, **named)
        except BaseException:
            del state.log[rows:]
            _put_back(state, msgspec.json.decode(before, type=SceneState))
            scene.stage.start_over()
            raise

    return guarded


def _put_back(state: SceneState, before: SceneState) -> None:
    """In place, since a server holds the state, and a game may hold its facts."""
    state.facts.become(before.facts)
    kept = replace(before, log=state.log, names=state.names, facts=state.facts)
    for field, value in asdict(kept).items():
        setattr(state, field, value)

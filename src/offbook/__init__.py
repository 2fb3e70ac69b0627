"""Game characters who understand typed text and behave as real players did."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from offbook.authoring.teaching import misses, teach
    from offbook.character.blackboard import Blackboard
    from offbook.character.decisions import Decision, Proposal, Veto
    from offbook.errors import OffbookError
    from offbook.events import Event, Session, Signal
    from offbook.loading import learn, load, match
    from offbook.story.scene import Scene
    from offbook.story.story import Story
    from offbook.story.turn import Turn
    from offbook.study.predict import predict
    from offbook.study.score import score
    from offbook.study.selfplay import selfplay

__all__ = [
    "Blackboard",
    "Decision",
    "Event",
    "OffbookError",
    "Proposal",
    "Scene",
    "Session",
    "Signal",
    "Story",
    "Turn",
    "Veto",
    "learn",
    "load",
    "match",
    "misses",
    "predict",
    "score",
    "selfplay",
    "teach",
]

# The module of each name. `pack` leaves out those that play does not load.
HOMES = {
    "character.blackboard": ["Blackboard"],
    "character.decisions": ["Decision", "Proposal", "Veto"],
    "errors": ["OffbookError"],
    "events": ["Event", "Session", "Signal"],
    "loading": ["learn", "load", "match"],
    "authoring.teaching": ["misses", "teach"],
    "study.predict": ["predict"],
    "story.scene": ["Scene"],
    "study.score": ["score"],
    "study.selfplay": ["selfplay"],
    "story.story": ["Story"],
    "story.turn": ["Turn"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import a public name at its first use, so that `offbook --help` loads no engine."""
        for module, names in HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

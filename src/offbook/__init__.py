"""Game characters who understand typed text and behave as real players did."""

from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Decision, Proposal, Veto
from offbook.errors import OffbookError
from offbook.events import Event, Session, Signal
from offbook.story.load import learn, load, misses, teach
from offbook.story.predict import predict
from offbook.story.scene import Scene
from offbook.story.selfplay import selfplay
from offbook.story.story import Story
from offbook.story.turn import Turn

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
    "misses",
    "predict",
    "selfplay",
    "teach",
]

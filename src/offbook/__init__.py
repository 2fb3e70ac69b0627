"""Game characters who understand typed text and behave as real players did."""

from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Decision, Proposal, Veto
from offbook.errors import OffbookError
from offbook.events import Event, Session
from offbook.story.load import learn, load
from offbook.story.predict import predict
from offbook.story.scene import Scene, Turn
from offbook.story.selfplay import selfplay
from offbook.story.story import Story

__all__ = [
    "Blackboard",
    "Decision",
    "Event",
    "OffbookError",
    "Proposal",
    "Scene",
    "Session",
    "Story",
    "Turn",
    "Veto",
    "learn",
    "load",
    "predict",
    "selfplay",
]

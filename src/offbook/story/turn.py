"""What came of one call of a scene."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from offbook.character.contest import Bid
from offbook.character.decisions import Why
from offbook.events import Event, Signal
from offbook.hearing.utterance import Utterance
from offbook.lore.ask.reply import Reply
from offbook.lore.talk import MenuItem
from offbook.rules.understanding import Understanding


class Turn(Struct, frozen=True, kw_only=True):
    events: list[Event] = []  # the new rows of the log, less a line that the player typed
    why: Why = Why()
    menu: list[MenuItem] = []
    signals: list[Signal] = []
    tags: dict[str, tuple[str, ...]] = {}  # of the events' lines and the menu's choices, by id
    ended: bool = False
    ending: str = ""  # its name, if the script or the quests ended the scene
    understanding: Understanding | None = None  # of the line that the player said
    utterance: Utterance | None = None  # that line, as it was heard
    bids: Sequence[Bid[object]] = ()  # all that it was weighed as meaning, each with its chance
    replies: list[Reply] = []  # lore's, to each part of it that no reaction took
    note: str = ""  # narration: of the player's act, of a place, or of how the story opens or ends
    refused: str = ""  # why the player's act did not happen
    pending: Event | None = None  # an act for the engine to carry out and `report` on
    gone: list[str] = []  # on resuming: what the save refers to that the story no longer has

    @property
    def reply(self) -> Reply | None:
        """The first of `replies`."""
        return self.replies[0] if self.replies else None

    def noted(self, note: str) -> "Turn":
        """Return this turn with some narration before its own."""
        return replace(self, note="\n\n".join(filter(None, (note, self.note))))

"""The one event type: a row of a log, and a thing that happens in a scene."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct, to_builtins

Kind = Literal["say", "act", "state"]

WORLD = "world"  # the role of things that happen by themselves


class Command(NamedTuple):
    """An act with no instance chosen: `waitress pickup Pie`. Absent parts are empty."""

    role: str
    verb: str
    object: str = ""
    target: str = ""

    def __str__(self) -> str:
        return " ".join(part for part in self if part)


class Event(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    """One row of the log format. A column that the row lacks is None."""

    session: str | None = None
    time: float | None = None  # seconds
    kind: Kind
    role: str | None = None
    text: str | None = None
    verb: str | None = None
    object: str | None = None
    id: str | None = None
    target: str | None = None
    variable: str | None = None
    value: str | None = None
    to: str | None = None
    player: str | None = None
    line_id: str | None = None
    generated: bool = False

    @property
    def command(self) -> Command:
        """The high-level form of an act."""
        return Command(self.role or "", self.verb or "", self.object or "", self.target or "")

    def row(self) -> dict[str, Any]:
        """Return the columns that this event has."""
        row: dict[str, Any] = to_builtins(self)
        return row

    def __str__(self) -> str:
        if self.kind == "say":
            return f"{self.role}{f' (to {self.to})' if self.to else ''}: {self.text}"
        if self.kind == "act":
            return str(self.command)
        return f"{self.id}.{self.variable} = {self.value or ''}"


class Origin(NamedTuple):
    """What a session's file tells about who played it."""

    has_ids: bool = False  # whether any row of the file names its player
    mark: str = ""  # if none does: the same for every copy of the session, under any name


class Session(Struct, frozen=True, dict=True):
    """One play-through, with its rows in order."""

    id: str
    events: list[Event]

    @property
    def origin(self) -> Origin:
        """It is no field: the same rows are the same session, whichever file held them."""
        origin: Origin = vars(self).get("origin", Origin())
        return origin

    def with_origin(self, origin: Origin) -> "Session":
        session = Session(self.id, self.events)
        vars(session)["origin"] = origin
        return session


def with_effects(events: Iterable[Event]) -> Iterator[tuple[Event | None, list[Event]]]:
    """Pair each say and act row with the state rows that follow it.

    The first pair is always None and the state rows that come before any other row.
    """
    cause: Event | None = None
    effects: list[Event] = []
    for event in events:
        if event.kind == "state":
            effects.append(event)
        else:
            yield cause, effects
            cause, effects = event, []
    yield cause, effects


class Signal(Struct, frozen=True):
    """Word to the game that is no row of the log."""

    name: str
    args: tuple[str | int | float, ...] = ()

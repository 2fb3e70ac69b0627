"""A move: an event as the ranking sees it, whatever its wording or instance."""

from functools import lru_cache
from typing import NamedTuple

from offbook.events import Command, Event

# A turn asks for some hundred names of the same few moves.
_remembered = lru_cache(8192)


class Move(NamedTuple):
    role: str = ""
    verb: str = ""  # of an act
    kind: str = ""  # of a line: its speech act
    thing: str = ""  # an act's object, or what a line is about
    target: str = ""

    @classmethod
    def of_act(cls, act: Event | Command) -> "Move":
        return cls(act.role or "", act.verb or "", "", act.object or "", act.target or "")

    @property
    @_remembered
    def general(self) -> str:
        """The move's name without its things: `chef cook`, or `guest: thanks`."""
        return f"{self.role} {self.verb}" if self.verb else f"{self.role}: {self.kind}"

    @property
    @_remembered
    def name(self) -> str:
        return f"{self.general} {self.thing}" if self.thing else self.general

    @property
    @_remembered
    def outcome(self) -> "Move":
        """What the forecast tells apart. A line's thing is chosen afterwards."""
        return self if self.verb else Move(self.role, kind=self.kind)

    @property
    @_remembered
    def choice(self) -> "Move":
        """What is ranked. An act's target is chosen afterwards."""
        return self._replace(target="")

    def __str__(self) -> str:
        return f"{self.name} {self.target}".rstrip() if self.role else "the end"


END = Move()

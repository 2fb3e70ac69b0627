"""What a scene asks of any world (Collective AI, §8)."""

from collections.abc import Collection, Sequence
from random import Random
from typing import NamedTuple, Protocol

from offbook.events import Event
from offbook.facts.store import Atom, FactStore, plain
from offbook.norms.lexicon import Action

PLACE = "place"  # the variable that says where a thing or a role is
ENDED = "ended"  # the story variable that ends a scene

# What a world says by itself when it refuses an act. Translators get these with their slots.
ABSENT = "There is no {thing} here."
CANNOT = "The {role} cannot {verb} that now."
UNRECORDED = "No recorded player did that: {act}."
UNMET = "{thing}.{variable} is {value}, and must be {wanted}."


class Refusal(NamedTuple):
    """Why an act is impossible now."""

    reason: str


class Outcome(NamedTuple):
    """What an act brought about."""

    rows: Sequence[Event] = ()  # its state rows, then any acts of the world with theirs
    note: str = ""  # narration for whoever acted: "Crunch."
    ends: bool = False


class World(Protocol):
    """Resolves high-level acts to instances, and carries them out on a scene's facts."""

    @property
    def types(self) -> Collection[str]:
        """The names that an act's object or target can have."""

    def verbs(self, role: str) -> Collection[str]:
        """Return the verbs that a role can use."""

    def opening(self, chance: Random) -> list[Event]:
        """Return the state rows that set the scene."""

    def resolve(self, act: Event, facts: FactStore) -> Event | Refusal:
        """Return the act with its instance and target filled in. Changes nothing."""

    def perform(self, act: Event, facts: FactStore, recorded: Action | None = None) -> Outcome:
        """Carry out a resolved act. `recorded` is the action that a character is imitating."""


def as_text(value: Atom | bool) -> str:
    """Return a value as a log holds it. False is the same as unset."""
    if isinstance(value, bool):
        return "true" if value else ""
    return str(plain(value))


def state_row(thing: str, variable: str, value: Atom, type_: str | None = None) -> Event:
    return Event(kind="state", id=thing, object=type_, variable=variable, value=as_text(value))


def fresh_id(type_: str, taken: Collection[str]) -> str:
    """Return an unused id for a new instance: `mug3`."""
    number = 1
    while (name := f"{type_.lower()}{number}") in taken:
        number += 1
    return name

"""The action lexicon: each distinct action seen, in a form like STRIPS (Collective AI, §5.1)."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from offbook.arrays import Numbering
from offbook.events import Command, Event, Session, with_effects
from offbook.facts.store import STORY, TYPE, FactStore
from offbook.words.privacy import WITHHELD, Privacy

# An action speaks of its parties by these names, so that it holds for any instance.
ACTOR, OBJECT, TARGET, OBJECT_TYPE = "<actor>", "<object>", "<target>", "<object type>"
PARTIES = (ACTOR, OBJECT, TARGET, OBJECT_TYPE)


class Assignment(NamedTuple):
    """One variable's value, before or after an action."""

    thing: str
    variable: str
    value: str

    def __str__(self) -> str:
        return f"{self.thing}.{self.variable} = {self.value or 'nothing'}"


class Action(NamedTuple):
    """A command with the state of actor and object before it, and what it changed."""

    command: Command
    preconditions: tuple[Assignment, ...] = ()
    effects: tuple[Assignment, ...] = ()

    def masked(self, privacy: Privacy) -> "Action":
        """Return the action without the values that too few players used."""

        def mask(assignments: Iterable[Assignment]) -> tuple[Assignment, ...]:
            return tuple(
                each if _is_public(each.value, privacy) else each._replace(value=WITHHELD)
                for each in assignments
                if _is_public(each.thing, privacy)
            )

        return Action(self.command, mask(self.preconditions), mask(self.effects))


def _is_public(value: str, privacy: Privacy) -> bool:
    return value in PARTIES or privacy.allows_value(value)


def parties(act: Event) -> dict[str, str]:
    """Return what each party's name stands for in an act."""
    named = {TARGET: act.target, OBJECT_TYPE: act.object, OBJECT: act.id, ACTOR: act.role}
    return {party: name for party, name in named.items() if name}


def _abstraction(act: Event) -> dict[str, str]:
    return {name: party for party, name in parties(act).items()}


def preconditions_of(act: Event, facts: FactStore) -> tuple[Assignment, ...]:
    """Return every variable that the actor and the object have set."""
    party = _abstraction(act)
    found = [
        Assignment(party[thing], variable, party.get(str(value), str(value)))
        for thing in (act.role, act.id)
        if thing
        for variable, value in facts.things.get(thing, {}).items()
        if variable != TYPE
    ]
    return tuple(sorted(found))


def effects_of(act: Event, rows: Iterable[Event]) -> tuple[Assignment, ...]:
    """Return the state rows that followed an act as its effects. A variable's last row counts."""
    party = _abstraction(act)
    values = {(row.id or STORY, row.variable or ""): row.value or "" for row in rows}
    found = [
        Assignment(party.get(thing, thing), variable, party.get(value, value))
        for (thing, variable), value in values.items()
    ]
    return tuple(sorted(found))


class Observation(NamedTuple):
    """A say or act row, and for an act, its action."""

    event: Event
    action: Action | None = None
    is_new: bool = False  # the act's instance had not come up before


def observations(session: Session) -> Iterator[Observation]:
    """Replay a session's state, and yield its say and act rows in order."""
    facts = FactStore()
    for event, rows in with_effects(session.events):
        if event and event.kind == "act":
            action = Action(event.command, preconditions_of(event, facts), effects_of(event, rows))
            yield Observation(event, action, bool(event.id) and event.id not in facts.things)
            facts.observe(event)
        elif event:
            yield Observation(event)
        for row in rows:
            facts.observe(row)


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """An action as indices into its lexicon's tables."""

    command: int
    preconditions: tuple[int, ...]
    effects: tuple[int, ...]
    count: int


class ActionLexicon(Struct, frozen=True):
    """Actions by index, the most frequent first."""

    commands: list[Command]
    assignments: list[Assignment]
    entries: list[Entry]

    @classmethod
    def of(cls, counts: Mapping[Action, int]) -> "ActionLexicon":
        commands: Numbering[Command] = Numbering()
        assignments: Numbering[Assignment] = Numbering()
        entries = [
            Entry(
                commands[action.command],
                tuple(assignments[each] for each in action.preconditions),
                tuple(assignments[each] for each in action.effects),
                count,
            )
            for action, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        ]
        return cls(list(commands), list(assignments), entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> Action:
        entry = self.entries[index]
        return Action(
            self.commands[entry.command],
            tuple([self.assignments[each] for each in entry.preconditions]),
            tuple([self.assignments[each] for each in entry.effects]),
        )

    def __iter__(self) -> Iterator[Action]:
        return (self[index] for index in range(len(self)))

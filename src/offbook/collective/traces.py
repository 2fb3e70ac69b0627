"""Action traces (§5.1): every recorded session as one run of steps in flat arrays.

A step is a say or act row. Each trace ends with an extra step that has no role, and one
stands before the first, so that looking back from any step stops at its own session.
A plan is a step: what to do or expect next.
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from offbook.arrays import Flags, Floats, Ints, ints
from offbook.collective.history import NO_ACTION
from offbook.events import Command, Event
from offbook.norms.lexicon import Action, ActionLexicon

NONE = -1


class Source(NamedTuple):
    """A row of a recorded session. `index` counts its say and act rows from 0."""

    session: str
    index: int  # type: ignore[assignment]  # the log format's word, over tuple.index

    def __str__(self) -> str:
        return f"{self.session}#{self.index}"


class RecordedTraces(Struct, frozen=True):
    """The stored form. Arrays have one value a step, and NONE where it does not apply."""

    sessions: list[str]
    starts: Ints  # the first step of each session
    roles: list[str]
    lines: list[str]  # only those that may be said
    line_ids: list[str]
    role: Ints
    to: Ints
    action: Ints  # in the lexicon
    line: Ints  # the step's own line or, if that is withheld, its stand-in
    source: Ints  # the step where that line was really said
    gap: Floats  # seconds since the step before
    weight: Floats  # from 0 to 1: lower for odd sessions and for loose stand-ins


class Traces:
    """Recorded traces, with what can be derived from them."""

    def __init__(self, recorded: RecordedTraces, lexicon: ActionLexicon) -> None:
        self.recorded = recorded
        self.lexicon = lexicon
        self.roles = {role: number for number, role in enumerate(recorded.roles)}
        self.commands = {command: number for number, command in enumerate(lexicon.commands)}
        self._sessions = {session: number for number, session in enumerate(recorded.sessions)}
        steps = np.arange(len(recorded.role))
        self.is_end = recorded.role == NONE
        self.is_act = recorded.action != NONE
        self.is_say = ~self.is_act & ~self.is_end
        self.command = ints([*(entry.command for entry in lexicon.entries), NONE])[recorded.action]
        self.session = np.searchsorted(recorded.starts, steps, "right") - 1
        # Steps with the same `turn` have the same role and kind; with the same `move`, content too.
        self.turn = recorded.role * 2 + self.is_act
        said = np.where(recorded.line == NONE, -2 - recorded.role, recorded.line * 2)
        self.move = np.where(self.is_act, self.command * 2 + 1, said)
        self.last_act = self._last_before(self.is_act)
        self.last_say = self._last_before(self.is_say)

    def __len__(self) -> int:
        return len(self.command)

    @property
    def longest(self) -> int:
        """How many steps the longest session has."""
        return int(np.diff(self.recorded.starts, append=len(self)).max(initial=0))

    @property
    def is_withheld(self) -> Flags:
        recorded = self.recorded
        is_own = (recorded.source == np.arange(len(self))) & (recorded.line != NONE)
        withheld: Flags = self.is_say & ~is_own
        return withheld

    def _last_before(self, chosen: Flags) -> Ints:
        """For each step, the last chosen one before it in its session, or else an end step."""
        latest = np.maximum.accumulate(np.where(chosen | self.is_end, np.arange(len(chosen)), 0))
        before = np.concatenate([[0], latest[:-1]])
        return np.where(self.is_end[before], 0, before)

    def number(self, command: Command) -> int:
        """Return a command's index: NONE for no action, and one that no step has if unknown."""
        return NONE if command == NO_ACTION else self.commands.get(command, NONE - 1)

    def event(self, step: int) -> Event | None:
        """Return what happens at a step, or None where its session ended."""
        recorded = self.recorded
        if (command := self.command.item(step)) != NONE:
            role, verb, object_, target = self.lexicon.commands[command]
            return Event(
                kind="act", role=role, verb=verb, object=object_ or None, target=target or None
            )
        if (speaker := recorded.role.item(step)) == NONE:
            return None
        line, to = recorded.line.item(step), recorded.to.item(step)
        return Event(
            kind="say",
            role=recorded.roles[speaker],
            text=None if line == NONE else recorded.lines[line],
            line_id=None if line == NONE else recorded.line_ids[line],
            to=None if to == NONE else recorded.roles[to],
        )

    def action(self, step: int) -> Action | None:
        index = self.recorded.action.item(step)
        return None if index == NONE else self.lexicon[index]

    def acts_before(self, step: int, count: int) -> list[Command]:
        """Return up to `count` of the acts before a step, oldest first."""
        found: list[Command] = []
        while len(found) < count and (step := self.last_act.item(step)):
            found.append(self.lexicon.commands[self.command.item(step)])
        return found[::-1]

    def row(self, step: int) -> Source:
        """Return the lasting name of a step."""
        session = self.session.item(step)
        return Source(self.recorded.sessions[session], step - self.recorded.starts.item(session))

    def source(self, step: int) -> Source:
        """Return the row that a step's line or act comes from."""
        return self.row(self.recorded.source.item(step))

    def step(self, row: Source) -> int | None:
        """Return the step of a row, or None if the story no longer holds it."""
        session = self._sessions.get(row.session)
        if session is None:
            return None
        step: int = self.recorded.starts.item(session) + row.index
        return step if 0 < step < len(self) and self.session.item(step) == session else None

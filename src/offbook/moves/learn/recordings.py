"""The recorded sessions as the thread's learning walks them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from offbook.events import Event, Session, with_effects
from offbook.facts.store import FactStore
from offbook.moves.move import Move
from offbook.moves.slots import current_values
from offbook.moves.thread import Thread
from offbook.words.tokens import tokenize

SOON = 6  # moves


class Row(NamedTuple):
    """A say or act row."""

    event: Event
    changes: list[Event]
    words: list[str]


class Recording(NamedTuple):
    id: str
    opening: list[Event]
    rows: list[Row]

    @classmethod
    def of(cls, session: Session) -> "Recording":
        (_, opening), *rest = with_effects(session.events)
        rows = [Row(event, changes, tokenize(event.text or "")) for event, changes in rest if event]
        return cls(session.id, opening, rows)

    def acts_after(self, index: int) -> list[Event]:
        """Return the acts that soon follow a row."""
        return [row.event for row in self.rows[index + 1 : index + 1 + SOON] if row.event.verb]


class Walk:
    """Replays one recording, keeping the thread and the facts as they were before each row."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.thread = Thread()
        self.facts = FactStore()

    def values(self, thing: str) -> dict[str, str]:
        return current_values(self.thread.values, self.facts, thing)

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        """Yield each row, and then take it in. Lines are left for the caller to add."""
        self._observe(self._recording.opening)
        for index, row in enumerate(self._recording.rows):
            yield index, row
            self._observe([row.event, *row.changes])
            if row.event.verb:
                self.thread.add_act(row.event, row.changes)
            else:
                self.thread.add_state(row.changes)

    def _observe(self, rows: Sequence[Event]) -> None:
        for row in rows:
            self.facts.observe(row)


def starters_of(recordings: Sequence[Recording]) -> dict[str, str]:
    """Return, for each thing, the general act that is most often the first upon it."""
    firsts: dict[str, Counter[str]] = defaultdict(Counter)
    for recording in recordings:
        acts = [Move.of_act(row.event) for row in recording.rows if row.event.verb]
        for thing, move in {move.thing: move for move in reversed(acts)}.items():
            firsts[thing][move.general] += 1
    return {thing: seen.most_common(1)[0][0] for thing, seen in firsts.items()}

"""The first half of learning: counts that merge across shards, and a sample, in bounded memory.

Each session's id hashes to a rank. The sample is the lowest ranks that fit its bounds. The
tallies are of all sessions; but people never stop typing new words, so if the tallies outgrow
memory they keep to the lower half of ranks, then the lower quarter, and so on. Any shard agrees
on both.
"""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass, field
from hashlib import blake2b
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import msgpack

from offbook.collective.trigrams import TrigramCounts
from offbook.events import Session, with_effects
from offbook.norms.lexicon import Action, Assignment, observations
from offbook.words.privacy import Usage
from offbook.world.learn import WorldCounts

SAMPLE = 5000  # sessions that plans are drawn from, as many as the paper had
SAMPLE_ROWS = 1_000_000  # and rows; twice what the longest session may have
MEMORY = 1_500_000_000  # bytes, by estimate, that the tallies may take

_BITS = 64  # of a rank
_ROW = 100  # characters that weigh as much as a row
_ENTRY = 350  # bytes that an entry of a table of deeds takes


@dataclass
class Deeds:
    """What is counted of some sessions' acts."""

    sessions: int = 0
    actions: Counter[Action] = field(default_factory=Counter)
    trigrams: TrigramCounts = field(default_factory=TrigramCounts)
    world: WorldCounts = field(default_factory=WorldCounts)
    # Actions are many, and made of few assignments, so they share them.
    _assignments: dict[Assignment, Assignment] = field(default_factory=dict)
    _parts: int = 0  # of the distinct actions

    def count(self, session: Session) -> None:
        observed = list(observations(session))
        actions = [each.action for each in observed if each.action]
        self.sessions += 1
        self._add(Counter(actions))
        self.trigrams.count(action.command for action in actions)
        self.world.count(observed)

    def update(self, other: "Deeds") -> None:
        self.sessions += other.sessions
        self._add(other.actions)
        self.trigrams.update(other.trigrams)
        self.world.update(other.world)

    def _add(self, actions: Counter[Action]) -> None:
        share = self._assignments.setdefault
        for action, uses in actions.items():
            if action in self.actions:
                self.actions[action] += uses
                continue
            command, before, after = action
            self._parts += len(before) + len(after)
            shared = (tuple(map(share, parts, parts)) for parts in (before, after))
            self.actions[Action(command, *shared)] = uses

    @property
    def size(self) -> int:
        tables: list[Sized] = [
            self.actions,
            self._assignments,
            self.trigrams.counts,
            self.world.ids,
        ]
        return _ENTRY * sum(map(len, tables)) + 8 * self._parts


class _Tally(NamedTuple):
    usage: Usage
    deeds: Deeds


class _Kept(NamedTuple):
    rank: int
    rows: int
    session: Session

    def __reduce__(self) -> tuple[Any, ...]:
        """Go between machines as MessagePack, which is far faster than pickled events."""
        return _unpacked, (msgpack.encode(self),)


def _unpacked(packed: bytes) -> _Kept:
    return msgpack.decode(packed, type=_Kept)


@dataclass
class Counts:
    """The same sessions give the same counts, however they are ordered or split into shards."""

    # The ranks from which sessions are known to be left out. A shard may start from another's.
    tally_below: int = 2**_BITS
    sample_below: int = 2**_BITS
    sessions: int = 0
    generated_rows: int = 0
    _tallies: dict[int, _Tally] = field(default_factory=dict)  # by their ranks' length in bits
    _sample: list[_Kept] = field(default_factory=list)
    _sample_rows: int = 0

    @property
    def sample(self) -> list[Session]:
        return [kept.session for kept in self._sample]

    @property
    def size(self) -> int:
        """About how many bytes the tallies take."""
        return sum(usage.size + deeds.size for usage, deeds in self._tallies.values())

    def usage(self) -> Usage:
        total = Usage()
        for tally in self._tallies.values():
            total.update(tally.usage)
        return total

    def deeds(self) -> Deeds:
        total = Deeds()
        for tally in self._tallies.values():
            total.update(tally.deeds)
        return total

    def count(self, session: Session) -> None:
        played = _played_by_people(session)
        self.generated_rows += len(session.events) - len(played.events)
        if all(event.kind == "state" for event in played.events):
            return
        self.sessions += 1
        rank = int.from_bytes(blake2b(session.id.encode()).digest()[: _BITS // 8])
        if rank < self.tally_below:
            for part in self._tally(rank.bit_length()):
                part.count(played)
            if rank < self.sample_below:
                letters = sum(len(event.text or event.value or "") for event in played.events)
                self._keep(_Kept(rank, max(len(played.events), letters // _ROW), played))
            self._trim()

    def update(self, other: "Counts") -> None:
        self.sessions += other.sessions
        self.generated_rows += other.generated_rows
        self.tally_below = min(self.tally_below, other.tally_below)
        self.sample_below = min(self.sample_below, other.sample_below)
        for bits, tally in other._tallies.items():
            if 2**bits <= self.tally_below:
                self._tally(bits).usage.update(tally.usage)
                self._tally(bits).deeds.update(tally.deeds)
        for kept in other._sample:
            self._keep(kept)
        self._trim()

    def _tally(self, bits: int) -> _Tally:
        return self._tallies.get(bits) or self._tallies.setdefault(bits, _Tally(Usage(), Deeds()))

    def _keep(self, kept: _Kept) -> None:
        insort(self._sample, kept, key=attrgetter("rank"))
        self._sample_rows += kept.rows

    def _trim(self) -> None:
        """Leave out the highest ranks until the rest fit. Some session always stays."""
        tallies, sample = self._tallies, self._sample
        while tallies and (
            2 ** max(tallies) > self.tally_below or (len(tallies) > 1 and self.size > MEMORY)
        ):
            del tallies[bits := max(tallies)]
            self.tally_below = min(self.tally_below, 2 ** (bits - 1))
        self.sample_below = min(self.sample_below, self.tally_below)
        while sample and (
            sample[-1].rank >= self.sample_below
            or (len(sample) > 1 and (len(sample) > SAMPLE or self._sample_rows > SAMPLE_ROWS))
        ):
            last = sample.pop()
            self._sample_rows -= last.rows
            self.sample_below = min(self.sample_below, last.rank)


def _played_by_people(session: Session) -> Session:
    """Return a session without characters' rows and their effects."""
    if not any(event.generated for event in session.events):
        return session
    events = []
    for event, effects in with_effects(session.events):
        if not (event and event.generated):
            events += [row for row in (event, *effects) if row and not row.generated]
    return Session(session.id, events).with_origin(session.origin)


def count(
    sessions: Iterable[Session], progress: Callable[[str], None], counts: Counts | None = None
) -> Counts:
    counts = counts or Counts()
    progress("Reading logs")
    for session in sessions:
        counts.count(session)
        if counts.sessions % 100 == 0:
            progress(f"Counting: {counts.sessions:,} sessions")
    return counts

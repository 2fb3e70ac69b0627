"""The first half of learning: counts that merge across shards, and a bounded sample."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from hashlib import blake2b

from offbook.events import Session, with_effects
from offbook.memory.trigrams import TrigramCounts
from offbook.norms.lexicon import Action, observations
from offbook.words.privacy import Usage
from offbook.world.learn import WorldCounts

SAMPLE = 5000  # sessions that plans are drawn from, as many as the paper had


@dataclass
class Counts:
    """The same sessions give the same counts, however they are ordered or split into shards."""

    sessions: int = 0
    generated_rows: int = 0
    usage: Usage = field(default_factory=Usage)
    actions: Counter[Action] = field(default_factory=Counter)
    trigrams: TrigramCounts = field(default_factory=TrigramCounts)
    world: WorldCounts = field(default_factory=WorldCounts)
    sample: list[Session] = field(default_factory=list)

    def count(self, session: Session) -> None:
        played = _played_by_people(session)
        self.generated_rows += len(session.events) - len(played.events)
        if not (observed := list(observations(played))):
            return
        actions = [each.action for each in observed if each.action]
        self.sessions += 1
        self.usage.count(played)
        self.actions.update(actions)
        self.trigrams.count(action.command for action in actions)
        self.world.count(observed)
        self._keep(played)

    def update(self, other: "Counts") -> None:
        self.sessions += other.sessions
        self.generated_rows += other.generated_rows
        self.usage.update(other.usage)
        self.actions.update(other.actions)
        self.trigrams.update(other.trigrams)
        self.world.update(other.world)
        for session in other.sample:
            self._keep(session)

    def _keep(self, session: Session) -> None:
        """Keep the sessions whose ids hash lowest, which is a sample that any shard agrees on."""
        insort(self.sample, session, key=lambda each: blake2b(each.id.encode()).digest())
        del self.sample[SAMPLE:]


def _played_by_people(session: Session) -> Session:
    """Return a session without characters' rows and their effects."""
    events = []
    for event, effects in with_effects(session.events):
        if not (event and event.generated):
            events += [row for row in (event, *effects) if row and not row.generated]
    return Session(session.id, events)


def count(sessions: Iterable[Session], progress: Callable[[str], None]) -> Counts:
    counts = Counts()
    progress("Reading logs")
    for session in sessions:
        counts.count(session)
        if counts.sessions % 100 == 0:
            progress(f"Counting: {counts.sessions:,} sessions")
    return counts

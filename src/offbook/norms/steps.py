"""Events and forecasts, in terms of the network's steps."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from offbook.arrays import Floats, ints
from offbook.events import Command, Event
from offbook.moves.model import Language
from offbook.moves.move import Move
from offbook.moves.reading import Reading, kind_of, terms_of
from offbook.norms.model import Cluster, Repertoire, Step
from offbook.words.tokens import plain_words

UNKNOWN = -1  # the step of an act that nobody took, or of a line that is like no other
MAX_WORDS = 40  # of a line count toward its rarity


class Taken(NamedTuple):
    """What the norms make of one event."""

    step: int
    name: str  # the step's lasting name
    digest: int  # equal for equal events
    terms: Sequence[str] | None = None  # of a line: its words and pairs, less any slots


def cluster_names(clusters: Iterable[Cluster]) -> dict[str, str]:
    return {thing: cluster.name for cluster in clusters for thing in cluster.objects}


def clustered(command: Command, cluster_of: Mapping[str, str]) -> Command:
    role, verb, thing, target = command
    return Command(role, verb, cluster_of.get(thing, thing), cluster_of.get(target, target))


def digest_of(events: Iterable[Event]) -> str:
    """Return what tells a session by its say and act rows, under any name."""
    rows = (f"{each.command}\t{each.text or ''}" for each in events if each.kind != "state")
    return blake2b("\n".join(rows).encode(errors="replace"), digest_size=8).hexdigest()


class Steps:
    """Its caches change no result."""

    def __init__(
        self, repertoire: Repertoire, language: Language, outcomes: Sequence[Move]
    ) -> None:
        self.repertoire = repertoire
        self.cluster_of = cluster_names(repertoire.clusters)
        self.names = [step.name for step in repertoire.steps]
        roles = np.array([*(step.role for step in repertoire.steps), ""])
        self.of_role = {role: (roles == role).astype(np.float64) for role in roles.tolist()}
        self._kinds = language.kinds
        self._ids = {name: number for number, name in enumerate(self.names)}
        self._act = lru_cache(4096)(self._read_act)
        self._renamed = lru_cache(1024)(self._reread)
        # After the steps comes the end, and then whatever is no step.
        end = len(self.names)
        self._of_outcome = ints(
            self.of_move(each) % (end + 2) if each.role else end for each in outcomes
        )

    def of_move(self, move: Move) -> int:
        if move.verb:
            return self._act(Command(move.role, move.verb, move.thing, move.target)).step
        return self._ids.get(Step(move.role, line=move.kind).name, UNKNOWN)

    def take(self, event: Event, reading: Reading | None) -> Taken:
        """Return the step of an act, or of a line with its reading."""
        if not reading:
            return self._act(event.command)
        role, step = reading.move.role, UNKNOWN if reading.is_aside else self.of_move(reading.move)
        words = reading.wording[:MAX_WORDS]
        terms = [each for each in (*words, *map(" ".join, pairwise(words))) if "{" not in each]
        name = Step(role).name if step == UNKNOWN else self.names[step]
        return Taken(step, name, _digest([role, *plain_words(event.text or "")]), terms)

    def named(self, name: str) -> int:
        """Return the step that a name stands for, even one from norms learned earlier."""
        step = self._ids.get(name)
        return self._renamed(name) if step is None else step

    def odds(self, of_outcomes: Floats) -> Floats:
        """Return the probability of each step and, last, of the end."""
        summed = np.bincount(self._of_outcome, of_outcomes, len(self.names) + 2)
        return summed[:-1].astype(np.float64, copy=False)

    def _read_act(self, command: Command) -> Taken:
        name = Step(*command).name
        general = Step(*clustered(command, self.cluster_of)).name
        return Taken(self._ids.get(name, self._ids.get(general, UNKNOWN)), name, _digest(command))

    def _reread(self, name: str) -> int:
        role, verb, thing, target, line = Step.named(name)
        kind = "" if verb else kind_of(self._kinds.get(role), terms_of(line.lower().split()))
        return self.of_move(Move(role, verb, kind, thing, target))


def _digest(parts: Iterable[str]) -> int:
    return crc32("\t".join(parts).encode(errors="replace"))

"""Reading an event as a step of the network."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from offbook.arrays import Floats
from offbook.events import Command, Event
from offbook.norms.model import Cluster, Repertoire, Step
from offbook.words.tokens import tokenize

UNKNOWN = -1  # the step of an act that nobody took, or of a line that is like no other
MAX_WORDS = 40  # of a line are read, which bounds the cost of an event
SHARPNESS = 24.0  # how much more a line belongs to its nearest kind than to the next


class Reading(NamedTuple):
    """What the norms make of one event."""

    step: int
    name: str  # the step's lasting name
    role: str
    digest: int  # equal for equal events
    is_line: bool = False
    terms: Sequence[int] = ()
    new_terms: int = 0  # words and pairs that are not in the repertoire
    blend: Floats | None = None  # how far a line belongs to each of its role's kinds


def cluster_names(clusters: Iterable[Cluster]) -> dict[str, str]:
    return {thing: cluster.name for cluster in clusters for thing in cluster.objects}


def clustered(command: Command, cluster_of: Mapping[str, str]) -> Command:
    role, verb, thing, target = command
    return Command(role, verb, cluster_of.get(thing, thing), cluster_of.get(target, target))


def terms_of(words: Sequence[str]) -> list[str]:
    """Return a line's words and neighbouring pairs, each once."""
    words = words[:MAX_WORDS]
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


class Reader:
    """Reads events and lasting names as steps. Its caches change no result."""

    def __init__(self, repertoire: Repertoire) -> None:
        self.repertoire = repertoire
        self.cluster_of = cluster_names(repertoire.clusters)
        self.names = [step.name for step in repertoire.steps]
        self.term_ids = {term: number for number, term in enumerate(repertoire.terms)}
        self._ids = {name: number for number, name in enumerate(self.names)}
        self._centroids = {
            role: np.ascontiguousarray(kinds.centroids, np.float32)
            for role, kinds in repertoire.kinds.items()
        }
        self.act = lru_cache(4096)(self._act)
        self._line = lru_cache(1024)(lambda role, text: self.line(role, terms_of(tokenize(text))))
        self._renamed = lru_cache(1024)(self._reread)

    def read(self, event: Event) -> Reading:
        """Return the reading of a say or act row."""
        if event.kind == "act":
            return self.act(event.command)
        return self._line(event.role or "", event.text or "")

    def step_named(self, name: str) -> int:
        """Return the step that a name stands for, even one from norms learned earlier."""
        step = self._ids.get(name)
        return self._renamed(name) if step is None else step

    def line(self, role: str, terms: list[str]) -> Reading:
        known = [number for number in map(self.term_ids.get, terms) if number is not None]
        digest = _digest([role, *terms])
        step, name, blend = UNKNOWN, Step(role).name, None
        if known and role in self._centroids:
            nearness = self._centroids[role].take(known, 0).sum(0)
            nearest = int(nearness.argmax())
            if (best := nearness[nearest]) > 0:
                step = self.repertoire.kinds[role].first + nearest
                name = self.names[step]
                blend = np.exp((nearness - best) * (SHARPNESS / len(terms) ** 0.5))
                blend /= blend.sum()
        return Reading(step, name, role, digest, True, known, len(terms) - len(known), blend)

    def _act(self, command: Command) -> Reading:
        name = Step(*command).name
        general = Step(*clustered(command, self.cluster_of)).name
        step = self._ids.get(name, self._ids.get(general, UNKNOWN))
        return Reading(step, name, command.role, _digest(command))

    def _reread(self, name: str) -> int:
        step = Step.named(name)
        return (
            self.act(Command(*step[:4])) if step.verb else self._line(step.role, step.line)
        ).step


def _digest(parts: Iterable[str]) -> int:
    return crc32("\t".join(parts).encode(errors="replace"))

"""The paper's bins, and the order within them, worked out for every line at once."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from offbook.lore.model import Line, Lore

RECENCY = 3.0  # how much the last word spoken of lifts a question that has it
FADING = 0.85
_HEAD = 96  # lines sorted before the rest: nearly always enough to fill a menu

Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Bin(IntEnum):
    """Better bins are greater. `FRESH` is the part of `new` that changes the story."""

    DISABLED = 0
    REPEATED = 1
    NEW = 2
    FRESH = 3
    GOAL = 4

    @property
    def label(self) -> str:
        return "new" if self is Bin.FRESH else self.name.lower()


class Ranker:
    """Arrays over the lines that players can meet. It holds nothing about any scene."""

    def __init__(self, lore: Lore) -> None:
        kept = [number for number, line in enumerate(lore.lines) if line.shown]
        self.lines = [lore.lines[number] for number in kept]
        self.numbers = {line.id: number for number, line in enumerate(self.lines)}
        self._tokens = {token: number for number, token in enumerate(lore.tokens)}
        self._ranks = {role: np.array(ranks)[kept] for role, ranks in lore.tree_ranks.items()}
        self._sentence = np.array([line.sentence for line in self.lines], dtype=np.intp)
        self._sentences = len(lore.sentences)
        self._covers = np.array([line.covers for line in self.lines], dtype=np.int64)
        self._news = np.array([line.news for line in self.lines], dtype=np.int64)
        # Lines of one topic with the same tokens share a bin, so tokens are tested by group.
        keys = [*map(lore.gating, self.lines)]
        groups = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        self._group = np.array([groups[key] for key in keys], dtype=np.intp)
        self._topic = np.array([topic for topic, *_ in groups], dtype=np.intp)
        self._needs = self._table([needs for _, needs, _, _ in groups])
        self._gives = self._table([gives for _, _, gives, _ in groups])
        self._names = self._table([gives + hints for _, _, gives, hints in groups])
        mentions = defaultdict(list)
        for number, line in enumerate(self.lines):
            for lemma in line.about:
                mentions[lemma].append(number)
        self._mentions = {lemma: np.array(found) for lemma, found in mentions.items()}

    def bins(
        self,
        *,
        held: Collection[str],
        goals: Collection[str],
        locked: Collection[str],
        known: Mask,
        allowed: Mask,
        eventful: Mask,
        overheard: Sequence[str],
        asked: Sequence[str],
    ) -> NDArray[np.int8]:
        """Return each line's bin. `known`, `allowed` and `eventful` have one value a topic."""
        has = self._flags(held, padding=True)
        enabled = has[self._needs].all(0) & ~self._flags(locked)[self._names].any(0)
        enabled &= allowed[self._topic]
        by_group = np.full(len(enabled), Bin.NEW, dtype=np.int8)
        by_group[~has[self._gives].all(0) | eventful[self._topic]] = Bin.FRESH
        by_group[self._flags(goals)[self._gives].any(0)] = Bin.GOAL
        by_group *= enabled
        bins: NDArray[np.int8] = (by_group * known[self._topic])[self._group]
        learned = self._indexes(overheard)
        bins[learned] = by_group[self._group[learned]]
        if asked:
            done = self._indexes(asked)
            heard = np.zeros(self._sentences, dtype=np.int64)
            np.bitwise_or.at(heard, self._sentence[done], self._covers[done])
            unheard = self._news & ~heard[self._sentence]
            bins -= (bins == Bin.NEW) & (unheard == 0)
        return bins

    def ranked(
        self, role: str, bins: NDArray[np.int8], recent: Sequence[str]
    ) -> Iterator[tuple[Line, Bin, float]]:
        """Yield the lines that are not disabled, best first, with their bins and scores."""
        scores = self._ranks[role].copy()
        for age, lemma in enumerate(reversed(recent)):
            if (found := self._mentions.get(lemma)) is not None:
                scores[found] += self._ranks[role][found] * (RECENCY * FADING**age)
        for bin_ in sorted(Bin, reverse=True)[:-1]:
            members = np.flatnonzero(bins == int(bin_))
            for number in _best_first(members, scores[members]):
                yield self.lines[number], bin_, float(scores[number])

    def among(self, bins: NDArray[np.int8], ids: Sequence[str]) -> NDArray[np.int8]:
        """Return the bins with every line disabled but these."""
        kept, numbers = np.zeros_like(bins), self._indexes(ids)
        kept[numbers] = bins[numbers]
        return kept

    def _indexes(self, ids: Sequence[str]) -> Indexes:
        found = map(self.numbers.get, ids)
        return np.array([number for number in found if number is not None], dtype=np.intp)

    def _table(self, rows: list[tuple[str, ...]]) -> Indexes:
        """Return token numbers, one column a group, padded with a number past the last token."""
        depth = max(map(len, rows), default=0)
        table = np.full((depth, len(rows)), len(self._tokens), dtype=np.intp)
        for column, row in enumerate(rows):
            table[: len(row), column] = [self._tokens[token] for token in row]
        return table

    def _flags(self, tokens: Collection[str], padding: bool = False) -> Mask:
        return np.array([*(token in tokens for token in self._tokens), padding])


def _best_first(members: Indexes, scores: NDArray[np.float64]) -> Iterator[int]:
    """Sort lazily. Ties keep the author's order, on every platform."""
    bar = np.partition(scores, -_HEAD)[-_HEAD] if len(scores) > _HEAD else -np.inf
    for part in (scores >= bar, scores < bar):
        yield from members[part][np.argsort(-scores[part], kind="stable")].tolist()


def duplicates(line: Line, better: Line) -> bool:
    """Return whether a line adds nothing to a menu that already has a better one."""
    if line.question == better.question:
        return True
    # Two questions about one sentence would give each other's answers away.
    return line.sentence == better.sentence and set(line.gives) <= {*better.gives, *better.needs}

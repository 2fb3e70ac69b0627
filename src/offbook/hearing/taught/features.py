"""A line as the linear model sees it, in learning and in play alike."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats, Ints, ints
from offbook.rules.line import NUMBER, Line, Span
from offbook.words.chat import in_full
from offbook.words.readings import FILLER
from offbook.words.stems import stem

_LETTERS = "#"  # starts a term that is a run of letters


class Entry(NamedTuple):
    list: str
    span: Span


def entries(line: Line) -> list[Entry]:
    """Return the entries of the story's word lists in a line, in order, less any inside another."""
    names = [NUMBER, *(name for name in line.lists if name.startswith("@"))]
    found = [Entry(name, span) for name in names for span in line.find(name)]
    spans = {span.words for _, span in found}
    whole = [m for m in found if not any(m.span.words | s == s != m.span.words for s in spans)]
    return sorted(whole, key=lambda entry: entry.span.start)


def replaced(slots: Sequence[str], changes: Iterable[tuple[Span, str]]) -> list[str]:
    """Return the slots with other words in place of some spans. Of two that overlap, the first."""
    words: list[str] = []
    done = 0
    for span, word in changes:
        if span.start >= done:
            words += [*slots[done : span.start], word]
            done = span.end
    return in_full(word for word in (*words, *slots[done:]) if word != FILLER)


def terms_of(line: Line, found: Sequence[Entry]) -> tuple[list[str], list[str]]:
    """Return a line's stems, pairs of words and word lists; and its runs of letters."""
    words = replaced(line.slots, ())
    general = replaced(line.slots, [(span, name) for name, span in found])
    pairs = [" ".join(pair) for each in (words, general) for pair in pairwise(["^", *each, "$"])]
    whole = [*map(stem, words), *(name for name, _ in found), *pairs]
    letters = [run for word in words for run in _runs(word)]
    return list(dict.fromkeys(whole)), list(dict.fromkeys(letters))


@lru_cache(maxsize=20_000)
def _runs(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return tuple(_LETTERS + padded[at : at + 4] for at in range(max(len(padded) - 3, 1)))


class Vocabulary:
    """Turns terms into a sparse vector."""

    def __init__(self, terms: Sequence[str], rarity: Floats) -> None:
        self._numbers = {term: number for number, term in enumerate(terms)}
        self._rarity = rarity

    def vector(self, groups: Iterable[Sequence[str]]) -> tuple[Ints, Floats]:
        """Return the numbers and values of the known terms.

        Each group has the same length. Unknown terms take their share of it, so that a line which
        is mostly strange scores low for every act.
        """
        numbers = [ints(self._numbers.get(term, -1) for term in group) for group in groups]
        rarities = [self._rarity[each] for each in numbers]
        values = [each / np.sqrt(each @ each * len(numbers) + 1e-9) for each in rarities]
        found = np.concatenate(numbers)
        return found[found >= 0], np.concatenate(values)[found >= 0]

"""TextRank over what a character knows, and from it the TreeRank of each line."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from offbook.lore.model import Line

DAMPING = 0.85
_ROUNDS = 30
# The answer counts for more: a question should be worth asking, not give the news away.
_QUESTION_WEIGHT, _ANSWER_WEIGHT = 0.25, 1.0

_SELF_WEIGHT = 0.1  # "Who keeps goats?" "I do."

Edges = Sequence[tuple[str, str]]


def text_rank(edges: NDArray[np.intp], words: int) -> NDArray[np.float64]:
    """Return each word's rank in an undirected graph. A word with no edge gets the least."""
    sources, targets = np.concatenate([edges, edges[:, ::-1]]).T
    degrees = np.bincount(sources, minlength=words)
    ranks = np.ones(words)
    for _ in range(_ROUNDS):
        votes = np.bincount(targets, ranks[sources] / degrees[sources], words)
        ranks = 1 - DAMPING + DAMPING * votes
    return ranks


def tree_ranks(
    lines: Sequence[Line],
    weights: Sequence[float],
    general: Sequence[bool],
    edges: Sequence[Edges],
    knowledge: Mapping[str, Sequence[bool]],
) -> dict[str, tuple[float, ...]]:
    """Return every line's rank for each role. `edges` and `knowledge` go by sentence."""
    numbers: dict[str, int] = {}

    def flatten(rows: Sequence[Sequence[str]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        words = [numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(rows)]
        owners = np.repeat(np.arange(len(rows)), np.array([len(r) for r in rows], dtype=np.intp))
        return np.array(words, dtype=np.intp), owners

    ends, sentences = flatten([list(chain.from_iterable(pairs)) for pairs in edges])
    sides = [
        (_QUESTION_WEIGHT, *flatten([line.about for line in lines])),
        (_ANSWER_WEIGHT, *flatten([line.tells * (line.news != line.covers) for line in lines])),
    ]
    found = {}
    for role, knows in knowledge.items():
        own = ends[np.array(knows, dtype=np.bool_)[sentences]].reshape(-1, 2)
        # Damped, or every question that names the hero would outrank all others.
        ranks = np.log1p(text_rank(own, len(numbers)))
        sums = sum(w * np.bincount(owners, ranks[words], len(lines)) for w, words, owners in sides)
        own_name = np.array([line.tells == (role,) for line in lines], dtype=np.bool_)
        scaled = sums * np.array(weights) * np.where(own_name, _SELF_WEIGHT, 1)
        found[role] = tuple(np.round(_general_first(scaled, lines, general), 3).tolist())
    return found


def _general_first(
    ranks: NDArray[np.float64], lines: Sequence[Line], general: Sequence[bool]
) -> NDArray[np.float64]:
    """Put each sentence's best general question just above all its others."""
    sentence = np.array([line.sentence for line in lines], dtype=np.intp)
    shown = np.array([line.shown for line in lines], dtype=np.bool_)
    leads = shown & np.array(general, dtype=np.bool_)
    top, best = np.zeros((2, sentence.max(initial=0) + 1))
    np.maximum.at(top, sentence[shown], ranks[shown])
    np.maximum.at(best, sentence[leads], ranks[leads])
    return np.where(leads & (ranks == best[sentence]), top[sentence] + 0.002, ranks)

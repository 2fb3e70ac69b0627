"""Katz back-off n-gram models, as sorted arrays."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from offbook.arrays import Floats, Ints

# No word or act is spelled like these. They are the first tokens of every vocabulary.
START, STOP, UNKNOWN = MARKERS = "<s>", "</s>", "<unk>"


class Level(Struct, frozen=True):
    """The n-grams of one order."""

    keys: Ints  # rising: the history's row one level down, times the vocabulary, plus the token
    probabilities: Floats
    backoffs: Floats  # for each history, the weight of the level below


class Katz(Struct, frozen=True):
    """A model of every order up to its highest. Each of its distributions sums to one."""

    vocabulary: list[str]
    unigrams: Floats
    levels: list[Level]  # from bigrams up


class Ngrams:
    """Gives probabilities from a model."""

    def __init__(self, model: Katz) -> None:
        self._model = model
        self._ids = {token: number for number, token in enumerate(model.vocabulary)}

    def probabilities(self, tokens: Sequence[str], order: int) -> Floats:
        """Return the probability of each token after those before it.

        It is positive for all but `START`, which begins a new history wherever it stands.
        """
        get, unknown = self._ids.get, MARKERS.index(UNKNOWN)
        ids = np.array([get(token, unknown) for token in tokens], np.int64)
        found = self._model.unigrams[ids].astype(float)
        # Each pass keeps the places where the n-gram so far is known, and its row.
        ends, rows = np.arange(len(ids)), ids
        for level in self._model.levels[: order - 1]:
            if not len(level.keys):
                break
            inside = ends < len(ids) - 1
            ends, histories = ends[inside] + 1, rows[inside]
            keys = histories * len(self._ids) + ids[ends]
            rows = np.searchsorted(level.keys, keys).clip(max=len(level.keys) - 1)
            seen = level.keys[rows] == keys
            backed_off = found[ends] * level.backoffs[histories]
            found[ends] = np.where(seen, level.probabilities[rows], backed_off)
            ends, rows = ends[seen], rows[seen]
        return found

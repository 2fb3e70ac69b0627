"""Scoring tellings against a question.

A `Shelf` is made from the tellings that are open, and sees no others: not even to count how rare
a word is. So no score, and no reply, can depend on a secret.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from offbook.arrays import Floats, Ints
from offbook.lore.ask.model import LoreIndex, Vectors
from offbook.lore.ask.wording import is_topical
from offbook.words.encoder import Meaning, unit, unpack
from offbook.words.spelling import Speller

_REACH = 6  # sentences either side that lend a sentence their words
_FADING = 0.8  # of a word, with each sentence between
_FADING_PAIRS = 0.5
_FADING_MEANING = 0.9
_FRAMING = ("happen", "feel")  # these say what kind of answer is wanted
_HINTED = 0.6  # the worth of a word that a telling has only as a synonym, or in its heading
_SHORTLIST = 12  # tellings whose meaning is compared piece by piece
_LEAST = 30  # a shelf with fewer tellings than this says too little of how rare a word is

# The weight of each kind of evidence. They sum to 1 either way, so a perfect match scores about 1.
_WORDS_ALONE = {"own": 0.08, "near": 0.47, "paragraph": 0.1, "pairs": 0.35}
_WITH_MEANING = {"own": 0.03, "near": 0.18, "paragraph": 0.02, "pairs": 0.15, "gist": 0.12}
_PIECES = 0.5


class Shelf:
    def __init__(self, index: LoreIndex, numbers: Ints) -> None:
        self.numbers = numbers
        self.tellings = tellings = [index.tellings[number] for number in numbers]
        self._synonyms = index.synonyms
        where: dict[Hashable, list[int]] = defaultdict(list)
        for at, telling in enumerate(tellings):
            for term in {*telling.words, *telling.implied, *pairwise(telling.words)}:
                where[term].append(at)
        self._where = dict(where)
        self._under: dict[str, list[int]] = {}
        for at, telling in enumerate(tellings):
            for word in telling.heading:
                self._under.setdefault(word, []).append(at)
        words = {word for each in tellings for word in (*each.words, *each.inflected)}
        self.repair = Speller(sorted(word.removeprefix("@") for word in words)).repair
        paragraphs = np.array([telling.paragraph for telling in tellings])
        self._words_near = _Spread(np.array([telling.run for telling in tellings]), _FADING)
        self._pairs_near = _Spread(paragraphs, _FADING_PAIRS)
        self._meaning_near = _Spread(paragraphs, _FADING_MEANING)
        self._openings = np.flatnonzero(np.diff(paragraphs, prepend=paragraphs[:1] - 1))
        self._sizes = np.diff(self._openings, append=len(tellings))
        self._vectors = vectors = index.vectors
        if vectors is not None:
            self._gists = unit(np.add.reduceat(unpack(vectors.whole[numbers]), self._openings))
            spans = (vectors.pieces[vectors.starts[n] : vectors.starts[n + 1]] for n in numbers)
            self._piece_counts = Counter(piece for span in spans for piece in set(span.tolist()))

    def overlap(self, words: Iterable[str]) -> Floats:
        """Return the share of some stems that each telling has: a rough score, and a quick one."""
        found, weights = self._found([word for word in dict.fromkeys(words) if is_topical(word)])
        return weights @ found

    def scores(self, words: Sequence[str], meaning: Meaning | None = None) -> Floats:
        """Return how well each telling fits a question's stems, and its meaning if given."""
        terms = [word for word in dict.fromkeys(words) if is_topical(word) and word not in _FRAMING]
        found, weights = self._found(terms)
        for row, term in zip(found, terms, strict=True):
            hinted = [at for w in self._synonyms.get(term, ()) for at in self._where.get(w, ())]
            hinted += self._under.get(term, ())
            row[hinted] = np.maximum(row[hinted], _HINTED)
        pairs, pair_weights = self._found(list(dict.fromkeys(pairwise(words))))
        by_paragraph = weights @ np.maximum.reduceat(found, self._openings, axis=1)
        evidence = {
            "own": weights @ found,
            "near": weights @ self._words_near(found),
            "paragraph": by_paragraph.repeat(self._sizes),
            "pairs": pair_weights @ self._pairs_near(pairs),
        }
        if len(terms) == 1:  # "the bell?" has no pair of words that could match
            evidence["pairs"] = np.maximum(evidence["pairs"], evidence["own"] / 3)
        if meaning is None or self._vectors is None or not len(meaning.pieces):
            return _weighed(evidence, _WORDS_ALONE)
        evidence["gist"] = (self._gists @ meaning.vector).repeat(self._sizes)
        scores = _weighed(evidence, _WITH_MEANING)
        return scores + _PIECES * self._piecewise(meaning, self._vectors, scores)

    def _found(self, terms: Sequence[Hashable]) -> tuple[Floats, Floats]:
        """Return which tellings have each term, and each term's share of the question."""
        found = np.zeros((len(terms), len(self.tellings)), np.float32)
        for row, term in zip(found, terms, strict=True):
            row[self._where.get(term, [])] = 1
        weights = self._rarity(found.sum(1))
        return found, weights / max(weights.sum(), 1e-9)

    def _rarity(self, counts: Floats) -> Floats:
        rarity: Floats = np.log((max(len(self.tellings), _LEAST) + 1) / (counts + 0.5))
        return rarity

    def _piecewise(self, meaning: Meaning, vectors: Vectors, rough: Floats) -> Floats:
        """Return how nearly each piece of the question has its like in or near each telling."""
        best = np.argsort(-rough, kind="stable")[:_SHORTLIST]
        nearby = np.unique((best[:, None] + np.arange(-2, 3)).clip(0, len(rough) - 1))
        asked = unit(meaning.states)
        likeness = np.zeros((len(asked), len(rough)), np.float32)
        for at, number in zip(nearby, self.numbers[nearby], strict=True):
            states = vectors.states[vectors.starts[number] : vectors.starts[number + 1]]
            likeness[:, at] = (asked @ unpack(states).T).max(1, initial=0)
        counts = np.array([self._piece_counts[piece] for piece in meaning.pieces.tolist()])
        weights = self._rarity(counts) * np.linalg.norm(meaning.states, axis=1)
        scores: Floats = weights @ self._meaning_near(likeness) / weights.sum()
        return scores


class _Spread:
    """Lets each column take from its neighbours in the same group, the less the farther."""

    def __init__(self, groups: Ints, fading: float) -> None:
        steps = np.arange(-_REACH, _REACH + 1)[:, None]
        places = np.arange(len(groups)) + steps
        self._sources = places.clip(0, len(groups) - 1)
        joined = (self._sources == places) & (groups[self._sources] == groups)
        self._shares = (joined * fading ** np.abs(steps)).astype(np.float32)

    def __call__(self, found: Floats) -> Floats:
        spread: Floats = (found.take(self._sources, axis=1) * self._shares).max(1)
        return spread


def _weighed(evidence: dict[str, Floats], weights: dict[str, float]) -> Floats:
    total: Floats = np.sum([evidence[name] * weight for name, weight in weights.items()], axis=0)
    return total

"""Scoring a new utterance against many recorded ones at once (§7.1.1)."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from offbook.arrays import Floats, Ints, ints
from offbook.collective.phrases import PhraseLibrary, Signature
from offbook.words.markers import UNKNOWN

_SUB_BITS = 20

# Signatures alone miss short and reworded lines, and weigh "can I get" above "salmon".
_SIGNATURE_SHARE = 0.25


def word_numbers(words: Iterable[str], vocabulary: Mapping[str, int]) -> set[int]:
    """Return the known words' numbers. Lines with none, such as bare names, match each other."""
    return {vocabulary[word] for word in words if word != UNKNOWN} or {vocabulary[UNKNOWN]}


class Postings(Struct, frozen=True, array_like=True):
    """An inverted index: for each key, the rows that hold it."""

    keys: Ints
    offsets: Ints
    rows: Ints

    @classmethod
    def of(cls, keys_by_row: Sequence[Collection[int]]) -> "Postings":
        keys = np.fromiter(chain.from_iterable(keys_by_row), np.int64)
        numbers = np.arange(len(keys_by_row), dtype=np.min_scalar_type(len(keys_by_row)))
        rows = np.repeat(numbers, ints(map(len, keys_by_row)))
        distinct, counts = np.unique(keys, return_counts=True)
        offsets = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
        return cls(distinct, offsets, rows[np.argsort(keys, kind="stable")])

    def find(self, keys: Collection[int]) -> list[Ints]:
        """Return the rows of each key, which are none for a key that no row holds."""
        wanted = np.fromiter(keys, np.int64)
        starts = self.offsets[self.keys.searchsorted(wanted, "left")].tolist()
        ends = self.offsets[self.keys.searchsorted(wanted, "right")].tolist()
        return [self.rows[start:end] for start, end in zip(starts, ends, strict=True)]


def _cluster_keys(signature: Signature) -> set[int]:
    return {cluster << _SUB_BITS for cluster, _ in signature}


def _sub_keys(signature: Signature) -> set[int]:
    return {cluster << _SUB_BITS | sub for cluster, sub in signature}


class Match(NamedTuple):
    """How each recorded utterance compares with a new one."""

    clusters: Ints  # phrase clusters in common
    points: Ints  # the paper's score: one for each cluster, and one more for each sub-index
    similarity: Floats  # from 0 to 1: points, backed off to single words


class Utterances(Struct, frozen=True, array_like=True):
    """The distinct utterances of one role in one context, each as a signature and as words."""

    phrases: PhraseLibrary
    signatures: Postings
    words: Postings
    norms: Floats

    @classmethod
    def of(
        cls, phrases: PhraseLibrary, signatures: Sequence[Signature], words: Sequence[set[int]]
    ) -> "Utterances":
        by_word = Postings.of(words)
        counts = np.diff(by_word.offsets)
        weights = np.repeat(_rarity(counts, len(words)) ** 2, counts)
        norms = np.sqrt(np.bincount(by_word.rows, weights, len(words))).astype(np.float32)
        by_phrase = Postings.of([_cluster_keys(each) | _sub_keys(each) for each in signatures])
        return cls(phrases, by_phrase, by_word, norms)

    def __len__(self) -> int:
        return len(self.norms)

    def match(self, signature: Signature, words: set[int]) -> Match:
        similarity = self.cosine(words)
        cluster_keys = _cluster_keys(signature)
        clusters = self._count(cluster_keys)
        points = clusters + self._count(_sub_keys(signature))
        if signature:
            similarity *= 1 - _SIGNATURE_SHARE
            similarity += points * (_SIGNATURE_SHARE / (len(cluster_keys) + len(signature)))
        return Match(clusters, points, similarity)

    def cosine(self, words: set[int]) -> Floats:
        """Return each utterance's likeness to some words, with rare words counting for more."""
        found = self.words.find(sorted(words))
        counts = ints(map(len, found))
        weights = _rarity(counts, len(self)) ** 2
        weights /= np.sqrt(weights.sum())
        shared = np.bincount(np.concatenate(found), weights.repeat(counts), len(self))
        return shared / self.norms

    def _count(self, keys: set[int]) -> Ints:
        rows = np.concatenate(self.signatures.find(keys)) if keys else self.words.rows[:0]
        return np.bincount(rows, minlength=len(self))


def _rarity(counts: Ints, total: int) -> Floats:
    return np.log((total + 2) / (counts + 1))

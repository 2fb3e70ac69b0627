"""Phrase libraries and signatures (§5.2)."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from offbook.words.markers import END, START

SHORTEST, LONGEST = 3, 5

PAPER_GAMES = 5000
PAPER_THRESHOLD = 5


class PhraseIndex(NamedTuple):
    """The paper's 76.2: the second phrase of cluster 76."""

    cluster: int
    sub: int


Signature = set[PhraseIndex]


def substrings(words: Sequence[str]) -> list[str]:
    """Return each run of three to five words, counting the start and end markers."""
    marked = [START, *words, END]
    return [
        " ".join(marked[start : start + length])
        for length in range(SHORTEST, LONGEST + 1)
        for start in range(len(marked) - length + 1)
    ]


class PhraseLibrary(Struct, frozen=True, array_like=True):
    """The phrases that recur in what one role says in one context."""

    phrases: dict[str, PhraseIndex]

    def signature(self, runs: Iterable[str]) -> Signature:
        """Return the indices of the phrases among an utterance's `substrings`."""
        return {index for index in map(self.phrases.get, runs) if index}


def scaled_threshold(games: int) -> float:
    """Scale the paper's five sightings in 5,000 games. A phrase must always recur."""
    return max(1, PAPER_THRESHOLD * games / PAPER_GAMES)


def mine_phrases(
    counts: Mapping[str, int], threshold: float, allowed: Callable[[str], bool] = bool
) -> PhraseLibrary:
    """Prune, flatten and cluster the suffix tree whose node frequencies are `counts`.

    A node of the tree is a substring, and its parent is the same less the last word,
    so the table of counts is the tree.
    """
    tree = {run: count for run, count in counts.items() if count > threshold and allowed(run)}
    below: Counter[str] = Counter()
    for run, count in tree.items():
        below[run.rpartition(" ")[0]] += count
    # A leaf has nothing below it, so one test keeps both leaves and branch phrases.
    phrases = [run for run, count in tree.items() if count - below[run] >= threshold]
    return PhraseLibrary(_cluster(sorted(phrases, key=lambda run: (-tree[run], run))))


def _cluster(phrases: Iterable[str]) -> dict[str, PhraseIndex]:
    """Join each phrase to the first that differs from it by one word, markers apart.

    Only a cluster's first phrase draws others in, or clusters would chain without end.
    """
    indices: dict[str, PhraseIndex] = {}
    cluster_of: dict[tuple[str, ...], int] = {}
    sizes: list[int] = []
    for phrase in phrases:
        words = phrase.split(" ")
        frames = [
            (*words[:at], "", *words[at + 1 :])
            for at, word in enumerate(words)
            if word not in (START, END)
        ]
        cluster = min((cluster_of[each] for each in frames if each in cluster_of), default=None)
        if cluster is None:
            cluster = len(sizes)
            sizes.append(0)
            cluster_of.update(dict.fromkeys(frames, cluster))
        sizes[cluster] += 1
        indices[phrase] = PhraseIndex(cluster, sizes[cluster])
    return indices

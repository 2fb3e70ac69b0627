"""Grouping one role's lines by their wording."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize

from offbook.arrays import Ints, ints
from offbook.moves.learn.lines import Terms

_SAME_WORDING = 0.8  # cosine at which two common wordings are one group
_SET_PHRASE = 6  # times as common as a leader must be: such a line always leads
_NEAR_WORDING = 0.55  # and at which a rare one joins a group
_MOST_GROUPS = 400
_CENTROID_TERMS = 60


class Grouping(NamedTuple):
    """One role's wordings in groups, before the groups have kinds."""

    terms: dict[str, int]
    centroids: Any
    group_of: dict[Terms, int]
    labels: dict[int, str]  # the author's


def group_wordings(
    counts: Counter[Terms], labelled: Mapping[Terms, str], allowed: Callable[[str], bool]
) -> Grouping:
    """Group a role's lines. Set phrases get a group each, and free talk shares a few."""
    wordings = [*labelled, *(each for each, _ in counts.most_common() if each not in labelled)]
    uses = Counter(term for each in wordings for term in set(each))
    kept = sorted(term for term, n in uses.items() if allowed(term))
    terms = {term: number for number, term in enumerate(kept)}
    rarity = np.array([math.log(1 + len(wordings) / uses[term]) for term in kept])
    vectors = normalize(_incidence(wordings, terms).multiply(rarity).tocsr()) if terms else None
    if vectors is None:
        return Grouping({}, np.zeros((0, 1), np.float16), dict.fromkeys(wordings, 0), {})
    weights = np.array([counts[each] or 1 for each in wordings], np.float64)
    leaders = _leaders(vectors, weights, len(labelled))
    nearness = vectors @ vectors[leaders].T
    groups = np.asarray(nearness.argmax(axis=1)).ravel()
    rest = np.flatnonzero(nearness.max(axis=1).toarray().ravel() < _NEAR_WORDING)
    if len(rest):
        groups[rest] = len(leaders) + _k_means(vectors[rest], weights[rest])
    centroids = _centroids(vectors, groups, weights, rarity)
    # Lines are sorted again as play will sort them, so that learning sees what play sees.
    groups = (_incidence(wordings, terms) @ centroids.astype(np.float32)).argmax(axis=1)
    labels = {
        int(groups[row]): label for row, label in enumerate(labelled.values()) if vectors[row].nnz
    }
    used = np.flatnonzero(centroids.any(axis=1))
    terms = {kept[row]: number for number, row in enumerate(used.tolist())}
    return Grouping(
        terms, centroids[used], dict(zip(wordings, groups.tolist(), strict=True)), labels
    )


def _incidence(wordings: Sequence[Terms], terms: Mapping[str, int]) -> Any:
    rows = [sorted({terms[term] for term in each if term in terms}) for each in wordings]
    columns = ints(column for row in rows for column in row)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix(
        (np.ones(len(columns), np.float32), columns, starts), (len(rows), len(terms))
    )


def _leaders(vectors: Any, weights: Any, labelled: int) -> list[int]:
    """Return the labelled lines, and the common ones that are unlike any commoner one."""
    least = max(2, weights.sum() / 4000)
    common = max(labelled + int((weights[labelled:] >= least).sum()), 1)
    top = vectors[: min(common, labelled + 2000)]
    alike = (top @ top.T).toarray() >= _SAME_WORDING
    leaders = list(range(labelled))
    for row in range(labelled, top.shape[0]):
        if weights[row] >= _SET_PHRASE * least or not alike[row, leaders].any():
            leaders.append(row)
    return leaders[: labelled + _MOST_GROUPS]


def _k_means(vectors: Any, weights: Any) -> Ints:
    groups = min(round(math.sqrt(weights.sum() / 3)), vectors.shape[0])
    if groups < 2:
        return np.zeros(vectors.shape[0], np.int64)
    model = MiniBatchKMeans(groups, init="random", n_init=1, max_iter=10, random_state=0)
    centres = model.fit(vectors, sample_weight=weights).cluster_centers_
    found: Ints = (vectors @ normalize(centres).T).argmax(axis=1)
    return found


def _centroids(vectors: Any, groups: Ints, weights: Any, rarity: Any) -> Any:
    members = sparse.csr_matrix((weights, (groups, np.arange(len(groups)))))
    sums = (members @ vectors).toarray()
    if sums.shape[1] > _CENTROID_TERMS:
        sums[sums < np.partition(sums, -_CENTROID_TERMS)[:, -_CENTROID_TERMS, None]] = 0
    return (normalize(sums) * rarity).T.astype(np.float16, order="C")

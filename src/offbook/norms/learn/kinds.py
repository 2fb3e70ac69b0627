"""Grouping one role's lines into kinds, by spherical k-means over words and pairs."""

from collections.abc import Sequence

import numpy as np

from offbook.arrays import Floats, Ints

DISTINCT = 0.4  # a line less like every seed than this may be a seed
ROUNDS = 4


def group_lines(
    lines: Sequence[Sequence[int]], counts: Ints, weights: Floats, most: int
) -> tuple[Floats, list[list[int]]]:
    """Return the centroids (terms by kinds) and each kind's lines, the most typical first.

    `lines` hold terms, none is empty, and earlier ones are tried first as seeds.
    """
    terms = [np.array(line) for line in lines]
    values = [weights[line] / np.linalg.norm(weights[line]) for line in terms]
    centroids = np.zeros((len(weights), most), np.float32)
    seeds = 0
    for line, value in zip(terms, values, strict=True):
        if seeds < most and (value @ centroids[line]).max() < DISTINCT:
            centroids[line, seeds] = value
            seeds += 1
    centroids = centroids[:, :seeds].copy()

    owner = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    flat_terms = np.concatenate(terms)
    flat_values = np.concatenate(values) * np.sqrt(counts)[owner]
    for _ in range(ROUNDS):
        pairs = zip(terms, values, strict=True)
        nearness = np.array([value @ centroids.take(line, 0) for line, value in pairs])
        used, kinds = np.unique(nearness.argmax(1), return_inverse=True)
        centroids = np.zeros((len(weights), len(used)), np.float32)
        np.add.at(centroids, (flat_terms, kinds[owner]), flat_values)
        centroids /= np.linalg.norm(centroids, axis=0)

    members: list[list[int]] = [[] for _ in used]
    for line in np.argsort(-(nearness.max(1) ** 2) * np.log1p(counts), kind="stable").tolist():
        members[kinds[line]].append(line)
    return centroids, members

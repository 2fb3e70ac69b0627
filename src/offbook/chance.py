"""Letting the seed choose where recorded players disagreed."""

from collections.abc import Mapping
from random import Random
from typing import TypeVar

import numpy as np

from offbook.arrays import Floats

K = TypeVar("K")

# Seeding a generator for each decision would cost more than the decision's arithmetic.
_DRAWS = list(map(Random(0).expovariate, [1] * 4096))
_DRAWN = np.array(_DRAWS)


def swayed(votes: Mapping[K, float], turn_seed: int, whim: float = 1) -> dict[K, float]:
    """Return votes as shares of the winner's, after chance has had its say. Seed 0 is no chance.

    Dividing by exponential draws picks a winner in proportion to the votes. Raising the draws to
    a power near 0 leaves a clear majority standing.
    """
    if len(votes) < 2 or not (total := sum(votes.values())):
        return dict.fromkeys(votes, 1)
    top = max(votes.values())
    if turn_seed and whim:
        power = _power(top / total, whim)
        votes = {
            key: vote / _DRAWS[at % len(_DRAWS)] ** power
            for at, (key, vote) in enumerate(votes.items(), turn_seed)
        }
        top = max(votes.values())
    return {key: vote / top for key, vote in votes.items()}


def drawn_lots(votes: Floats, turn_seed: int, whim: float) -> Floats:
    """Return what `swayed` would multiply each of many votes by."""
    power = _power(float(votes.max() / (votes.sum() + 1e-300)), whim)
    start = turn_seed % len(_DRAWN)
    lots: Floats = _DRAWN.take(np.arange(start, start + len(votes)), mode="wrap") ** -power
    return lots


def _power(leading_share: float, whim: float) -> float:
    return min(whim * (1 - leading_share) ** 2, 1)

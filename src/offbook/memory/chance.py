"""Letting the seed choose where recorded players disagreed."""

from collections.abc import Mapping
from random import Random
from typing import TypeVar

K = TypeVar("K")

# Seeding a generator for each decision would cost more than the decision's arithmetic.
_DRAWS = list(map(Random(0).expovariate, [1] * 4096))


def swayed(votes: Mapping[K, float], luck: int, whim: float = 1) -> dict[K, float]:
    """Return votes as shares of the winner's, after chance has had its say. No luck, no chance.

    Dividing by exponential draws picks a winner in proportion to the votes. Raising the draws to
    a power near 0 leaves a clear majority standing.
    """
    if len(votes) < 2 or not (total := sum(votes.values())):
        return dict.fromkeys(votes, 1)
    power = min(whim * (1 - max(votes.values()) / total) ** 2, 1) if luck else 0
    shares = [
        vote / _DRAWS[at % len(_DRAWS)] ** power for at, vote in enumerate(votes.values(), luck)
    ]
    top = max(shares)
    return {key: share / top for key, share in zip(votes, shares, strict=True)}

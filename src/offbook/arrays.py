"""Names for the array types that built stories hold, and small helpers over them."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

K = TypeVar("K", bound=Hashable)


class Numbering(dict[K, int]):
    """Gives each new key the next number, from 0."""

    def __missing__(self, key: K) -> int:
        self[key] = number = len(self)
        return number


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def floats(values: Iterable[float]) -> Floats:
    return np.fromiter(values, np.float32)


def positions_by(keys: Ints) -> dict[int, Ints]:
    """Return where each key stands, in rising order."""
    order = np.argsort(keys, kind="stable")
    values, starts = np.unique(keys[order], return_index=True)
    return dict(zip(values.tolist(), np.split(order, starts[1:]), strict=False))

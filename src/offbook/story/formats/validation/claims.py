"""The kinds of claim that are made of stored numbers."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from offbook.arrays import Floats, Ints

Claims = Iterator[tuple[str, bool]]  # what each is about, and whether it holds

MAX_COUNT = 2**48  # so that sums and products of counts still fit a float
MAX_WEIGHT = 1e4  # so that no sum of a model's weights overflows
TINY = 1e-12  # the least that is divided by


def verify(claims: Claims) -> None:
    """Raise `ValueError` at the first claim that fails."""
    for subject, holds in claims:
        if not holds:
            raise ValueError(f"its {subject} do not fit the rest")


def between(low: float, numbers: Iterable[float], high: float) -> bool:
    return all(low <= number <= high for number in numbers)


def counts(numbers: Iterable[float], least: int = 0) -> bool:
    return between(least, numbers, MAX_COUNT)


def indexes(array: Ints, size: int, length: int | None = None, least: int = 0) -> bool:
    """Whether an array is a run of places in a table of this size."""
    is_run = array.dtype.kind in "iu" and array.shape == (array.size if length is None else length,)
    return is_run and _within(least, array, size - 1)


def weights(array: Floats, *shape: int, low: float = -MAX_WEIGHT, high: float = MAX_WEIGHT) -> bool:
    return array.dtype.kind == "f" and array.shape == shape and _within(low, array, high)


def packed(array: Ints, *shape: int) -> bool:
    return array.dtype == np.int8 and array.shape == shape


def rising(array: Ints | Sequence[float]) -> bool:
    numbers = np.asarray(array)
    return bool((numbers[:-1] <= numbers[1:]).all())


def _within(low: float, array: Ints | Floats, high: float) -> bool:
    # NaN fails both tests.
    return not array.size or (low <= array.min().item() and array.max().item() <= high)

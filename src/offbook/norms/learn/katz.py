"""Fitting Katz back-off models with Good-Turing discounts."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from offbook.arrays import Floats, Ints, Numbering
from offbook.norms.ngrams import MARKERS, START, STOP, UNKNOWN, Katz, Level

RELIABLE = 5  # Katz's k: higher counts are not discounted
FALLBACK = 0.5  # taken off each low count where Good-Turing breaks down


def fit_katz(
    games: Sequence[Sequence[str]],
    order: int,
    *,
    by_game: bool = True,
    allows: Callable[[Sequence[str]], bool] | None = None,
    least: int = 1,
) -> Katz:
    """Return a model of `games`, each of which is one sentence.

    With `by_game`, an n-gram counts once in a game, as in the paper. No token or pair that
    `allows` refuses is kept, nor any longer n-gram counted fewer than `least` times; their
    probability goes to `UNKNOWN` and to the lower orders.
    """
    vocabulary, tokens = _number(games, allows)
    size = len(vocabulary)
    game = np.repeat(np.arange(len(games)), [len(each) + 2 for each in games])
    is_start = tokens == MARKERS.index(START)

    def count(rows: Ints, ends: Ints, length: int) -> Ints:
        if by_game:
            pairs = np.sort(rows * len(games) + game[ends])
            rows = pairs[np.diff(pairs, prepend=-1) > 0] // max(len(games), 1)
        return np.bincount(rows, minlength=length)

    predicted = np.flatnonzero(~is_start)
    unigrams = lower = _unigrams(count(tokens[predicted], predicted, size))
    levels = []
    row_at = tokens  # the row of the n-gram that ends at each place, or -1
    for n in range(2, order + 1):
        ends = predicted[row_at[predicted - 1] >= 0]
        keys, rows = np.unique(row_at[ends - 1] * size + tokens[ends], return_inverse=True)
        counts = count(rows, ends, len(keys))
        suffixes = np.empty(len(keys), np.int64)
        suffixes[rows] = row_at[ends]
        kept = (suffixes >= 0) & (counts >= (least if n > 2 else 1))
        if allows and n == 2:
            pairs = (divmod(key, size) for key in keys.tolist())
            kept &= np.fromiter((allows((vocabulary[a], vocabulary[b])) for a, b in pairs), bool)
        level = _level(keys, counts, kept, lower[suffixes[kept]], size, len(lower))
        levels.append(level)
        lower = level.probabilities
        row_at = np.full(len(tokens), -1)
        row_at[ends] = np.where(kept, np.cumsum(kept) - 1, -1)[rows]
    return Katz(vocabulary, unigrams, levels)


def discounted(counts: Ints) -> Floats:
    """Return Good-Turing counts with Katz's cut-off, or absolute discounts if those are unsound."""
    low = np.arange(1, RELIABLE + 1)
    n = np.bincount(counts.clip(max=RELIABLE + 2), minlength=RELIABLE + 3)
    with np.errstate(divide="ignore", invalid="ignore"):
        common = (RELIABLE + 1) * n[RELIABLE + 1] / n[1]
        adjusted = ((low + 1) * n[low + 1] / n[low] - low * common) / (1 - common)
    if not np.all((adjusted > 0) & (adjusted < low)):
        adjusted = low - FALLBACK
    return np.where(counts > RELIABLE, counts, np.append(0, adjusted)[counts.clip(max=RELIABLE)])


def _number(
    games: Sequence[Sequence[str]], allows: Callable[[Sequence[str]], bool] | None
) -> tuple[list[str], Ints]:
    ids: Numbering[str] = Numbering(zip(MARKERS, range(len(MARKERS)), strict=True))
    sentences = chain.from_iterable((START, *game, STOP) for game in games)
    tokens = np.fromiter(map(ids.__getitem__, sentences), np.int64)
    # Sorted, because the order of first use would spell out the first game's lines.
    vocabulary = [*MARKERS, *sorted(t for t in ids.keys() - MARKERS if not allows or allows((t,)))]
    final = {token: number for number, token in enumerate(vocabulary)}
    return vocabulary, np.array([final.get(token, final[UNKNOWN]) for token in ids])[tokens]


def _unigrams(counts: Ints) -> Floats:
    mass = discounted(counts)
    mass[MARKERS.index(UNKNOWN)] += max(counts.sum() - mass.sum(), FALLBACK)
    mass[MARKERS.index(STOP)] = max(mass[MARKERS.index(STOP)], FALLBACK)
    return np.asarray(mass / mass.sum())


def _level(
    keys: Ints, counts: Ints, kept: NDArray[np.bool_], lower: Floats, size: int, rows: int
) -> Level:
    """Return the `kept` n-grams, given each one's probability under the order below."""
    totals = np.bincount(keys // size, counts, rows)
    histories, mass = keys[kept] // size, discounted(counts)[kept]
    used = np.bincount(histories, mass, rows)
    room = 1 - np.bincount(histories, lower, rows)
    is_full = np.bincount(histories, minlength=rows) == size - 1
    # Katz leaves nothing for the unseen after a history whose counts are all reliable,
    # and has nowhere to put what it leaves after one that every token has followed.
    totals = np.where(is_full, used, np.where(used < totals, totals, used + FALLBACK))
    backoffs = (1 - used / totals) / room.clip(min=np.finfo(float).eps)
    return Level(keys[kept], mass / totals[histories], backoffs)

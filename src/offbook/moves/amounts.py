"""Amounts that lines name, such as offers, and how they stand to those named before."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from offbook.words.numbers import find_numbers
from offbook.words.phrases import Hit

THEIRS, OWN = "their amount", "own amount"  # slots
LARGEST = 10**6  # a longer number is more often somebody's phone or account

_IDLE = ("one", "couple", "a couple")

Amounts = Mapping[
    str, Sequence[float]
]  # by role, the latest role last: its first, and its last two


class Cut(NamedTuple):
    """A point at which recorded players began to answer a role's amounts otherwise."""

    role: str
    measure: str
    least: float


def amounts_in(words: Sequence[str]) -> list[Hit[float]]:
    """Return a line's numbers, but for the idle ones of "one moment" and "a couple of things"."""
    found = (Hit(start, end, float(value)) for start, end, value in find_numbers(words))
    return [x for x in found if x.found < LARGEST and " ".join(words[x.start : x.end]) not in _IDLE]


def last_named(amounts: Amounts, role: str) -> dict[str, float]:
    """Return what fills a role's two slots for amounts, the later last."""
    slots: dict[str, float] = {}
    for who, named in amounts.items():
        slots.pop(slot := OWN if who == role else THEIRS, None)
        slots[slot] = named[-1]
    return slots


def latest(last: Mapping[str, float]) -> float:
    """Return the later of `last_named`, or -1 if no amount has been named."""
    return next(reversed([*last.values()]), -1)


def measures(amounts: Amounts) -> dict[str, float]:
    """Return the last amount's size, and how it compares with the earlier ones."""
    *others, own = amounts.values()
    size, found = own[-1], {"size": own[-1]}
    earlier = {"own": own[-2]} if len(own) > 1 else {}
    earlier |= {"their first": others[-1][0], "theirs": others[-1][-1]} if others else {}
    for name, amount in earlier.items():
        found[f"over {name}"] = size - amount
        found[f"share of {name}"] = size / amount if amount else 1
    return found


def amount_cues(amounts: Amounts, cuts: Sequence[Cut]) -> Iterator[str]:
    role, found = next(reversed([*amounts])), measures(amounts)
    for name in ("over own", "over theirs"):
        if name in found:
            yield f"amount {role} {name} {(found[name] > 0) - (found[name] < 0)}"
    for cut in cuts:
        if cut.role == role and cut.measure in found:
            side = "from" if found[cut.measure] >= cut.least else "under"
            yield f"amount {role} {cut.measure} {side} {cut.least:g}"


def written(amount: float) -> str:
    return f"{amount:.0f}" if amount.is_integer() else f"{amount:.2f}"

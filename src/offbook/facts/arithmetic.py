"""Values, and the signs and functions that work on them."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from random import Random

from offbook.facts.store import Atom

Number = int | float

_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+")
_DIGITS = 13  # of a float's 15, that a few sums leave exact
_NOISE = 2**-50  # of the largest number in a sum
_SHOWN = 6  # decimal places
_PLACES = 12  # that can be asked for


def number(value: Atom) -> Number:
    """Read a value as a number, since logs hold numbers as text. Anything else counts as 0."""
    try:
        read = float(value)
    except (ValueError, OverflowError):
        return 0
    if not math.isfinite(read):
        return 0
    return int(read) if read.is_integer() else read


def atom(word: str) -> Atom:
    """Return the number that a word is the plain spelling of, or else the word: 007 is text."""
    return number(word) if str(number(word)) == word else word


def shown(value: Atom) -> str:
    """Return a value as a line says it."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:z.{_SHOWN}f}".rstrip("0").rstrip(".")


def is_true(value: Atom) -> bool:
    return str(value).casefold() not in ("", "0", "0.0", "false")


def equal(left: Atom, right: Atom) -> bool:
    # An unset counter equals 0, and the texts "3" and "3.0" equal 3; but "007" is not "7".
    # Case is ignored, since what a player says is kept as they typed it.
    if left == right or str(left).casefold() == str(right).casefold() or {left, right} == {"", 0}:
        return True
    text, other = (left, right) if isinstance(left, str) else (right, left)
    return (
        not isinstance(other, str) and bool(_DECIMAL.fullmatch(str(text))) and float(text) == other
    )


def _tidied(result: float, *operands: Number) -> Number:
    """Take the binary noise off a result, so that 0.1 + 0.2 is 0.3 and 1 / 3 * 3 is still 1."""
    if isinstance(found := number(result), int):
        return found
    size = max(map(abs, (found, *operands)))
    short = round(found, _DIGITS - math.ceil(math.log10(size)))
    return number(short) if abs(short - found) <= size * _NOISE else found


def _sum(left: Number, right: Number) -> Number:
    return _tidied(left + right, left, right)


def _quotient(left: Number, right: Number) -> Number:
    return _tidied(left / right) if right else 0


def _remainder(left: Number, right: Number) -> Number:
    return _sum(left, -_tidied(right * math.floor(_quotient(left, right)))) if right else 0


def _power(base: Number, exponent: Number) -> Number:
    try:
        return _tidied(math.pow(base, exponent))
    except (OverflowError, ValueError):
        return 0


def _rounded(value: Number, places: Number) -> Number:
    """A half goes up, as players expect, and not to the even number."""
    scale = 10.0 ** max(min(int(places), _PLACES), -_PLACES)
    return _quotient(math.floor(_tidied(value * scale) + 0.5), scale)


def _fixed(value: Number, places: Number) -> str:
    return f"{_rounded(value, places):z.{max(min(int(places), _PLACES), 0)}f}"


def _drawn(low: Number, high: Number, site: Number, luck: Number) -> int:
    return Random(f"{luck} {site}").randint(*sorted((int(low), int(high))))


def _numeric(function: Callable[..., Atom]) -> Callable[..., Atom]:
    return lambda *operands: function(*map(number, operands))


def _comparing(function: Callable[[Number, Number], bool]) -> Callable[..., Atom]:
    return lambda left, right: int(function(number(left), number(right)))


OPERATORS: Mapping[str, Callable[..., Atom]] = {
    "==": lambda left, right: int(equal(left, right)),
    "!=": lambda left, right: int(not equal(left, right)),
    "<": _comparing(operator.lt),
    "<=": _comparing(operator.le),
    ">": _comparing(operator.gt),
    ">=": _comparing(operator.ge),
    "+": _numeric(_sum),
    "-": _numeric(lambda left, right: _sum(left, -right)),
    "*": _numeric(lambda left, right: _tidied(left * right)),
    "/": _numeric(_quotient),
    "%": _numeric(_remainder),
    "abs": _numeric(abs),
    "floor": _numeric(math.floor),
    "ceil": _numeric(math.ceil),
    "round": _numeric(_rounded),
    "fixed": _numeric(_fixed),
    "min": _numeric(min),
    "max": _numeric(max),
    "pow": _numeric(_power),
    "random": _numeric(_drawn),
}

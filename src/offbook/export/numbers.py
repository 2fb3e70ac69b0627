"""Offbook's arithmetic, in the few signs and functions that ink and Yarn share.

Neither has a conditional value, and Yarn 2 has no `min` or `abs`, so a number is a list of cases.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from offbook.export.program import Expression, Op, Var, all_of, any_of, not_, op
from offbook.facts.language import COMPARISONS

_MOST_CASES = 64
_GRAIN = 10_000.0  # both may keep only seven digits, so numbers this close count as equal


class Untranslatable(Exception):
    """The argument says what the other languages lack."""


class Case(NamedTuple):
    when: Expression
    value: Expression


Number = list[Case]  # exactly one of which holds


def plain(value: Expression) -> Number:
    return [Case(True, value)]


def either(test: Expression, then: Number, otherwise: Number) -> Number:
    sides = ((test, then), (not_(test), otherwise))
    cases = [Case(all_of([own, x.when]), x.value) for own, side in sides for x in side]
    if len(cases) > _MOST_CASES:
        raise Untranslatable("so many cases")
    return [each for each in cases if each.when is not False]


class Arithmetic:
    def __init__(self, has_fractions: bool) -> None:
        self._has_fractions = has_fractions

    def compared(self, sign: str, left: Number, right: Number) -> Expression:
        pairs = product(left, right)
        return any_of(
            all_of([a.when, b.when, self._test(sign, a.value, b.value)]) for a, b in pairs
        )

    def call(self, name: str, operands: Sequence[Number]) -> Number:
        if name in COMPARISONS:
            return either(self.compared(name, *operands), plain(1), plain(0))
        cases = [
            Case(all_of([*(each.when for each in own), case.when]), case.value)
            for own in product(*operands)
            for case in self._applied(name, *(each.value for each in own))
        ]
        if len(cases) > _MOST_CASES:
            raise Untranslatable("so many cases")
        return cases

    def _applied(self, name: str, first: Expression, second: Expression = 0) -> Number:
        match name:
            case "+" | "-" | "*":
                return plain(op(name, first, second))
            case "/" | "%" if not isinstance(second, Var | Op) and not second:
                return plain(0)
            case "/" | "%":
                is_zero = isinstance(second, Var | Op) and op("==", second, 0)
                # Both languages work out all of a condition, so even a case that fails must not
                # divide by 0. The float keeps ink from rounding a quotient of whole numbers.
                tiny = op("+", second, 1e-9) if isinstance(second, Var | Op) else float(second)
                value = op("/", first, tiny)
                if name == "%":
                    value = op("-", first, op("*", second, self._floor(value)))
                return either(is_zero, plain(0), plain(value))
            case "min" | "max":
                test = op("<" if name == "min" else ">", first, second)
                return either(test, plain(first), plain(second))
            case "abs":
                return either(op("<", first, 0), plain(op("-", 0, first)), plain(first))
            case "floor":
                return plain(self._floor(first))
            case "ceil":
                return plain(op("-", 0, self._floor(op("-", 0, first))))
            case "round" if isinstance(second, int):
                scale = 10.0**second
                whole = self._floor(op("+", op("*", first, scale), 0.5))
                return plain(op("/", whole, scale))
            case "pow" if isinstance(second, int) and 0 < second <= 4:
                return plain(op("*", *[first] * second) if second > 1 else first)
        raise Untranslatable(f"this use of {name}")

    def _floor(self, value: Expression) -> Expression:
        return op("floor", op("+", value, 0.5 / _GRAIN))

    def _test(self, sign: str, left: Expression, right: Expression) -> Expression:
        if not self._has_fractions:
            return op(sign, left, right)
        return op(sign, op("floor", op("+", op("*", op("-", left, right), _GRAIN), 0.5)), 0)

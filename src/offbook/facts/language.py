"""Conditions and effects, as plain data that a built story can hold."""

from collections.abc import Iterator

from msgspec import Struct

from offbook.facts.store import Atom

OPERATOR_SIGNS = frozenset(["==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/"])


class Node(Struct, frozen=True, tag=True, array_like=True):
    """A part of a condition or an effect."""


class Variable(Node, frozen=True):
    """A name that a pattern binds, such as `?who`, or that the caller does, such as `actor`."""

    name: str


class Lookup(Node, frozen=True):
    """A thing's variable: `object.on`."""

    thing: "Term"
    variable: str


class Call(Node, frozen=True):
    """Arithmetic or a comparison: `bites - 1`, `trust > 2`."""

    operator: str
    operands: "tuple[Term, ...]"

    def __post_init__(self) -> None:
        # So that a damaged story is refused as it loads, and not in the middle of a scene.
        if self.operator not in OPERATOR_SIGNS or len(self.operands) != 2:
            raise ValueError(f"not a call that can be evaluated: {self.operator}")


Term = Atom | Variable | Lookup | Call


class Pattern(Node, frozen=True):
    """Holds once for each fact that matches, and binds its free variables."""

    name: str
    args: tuple[Term, ...] = ()


class Test(Node, frozen=True):
    """Holds if a term is true: anything but empty text, zero or `false`."""

    term: Term


class Not(Node, frozen=True):
    condition: "Condition"


class And(Node, frozen=True):
    conditions: "tuple[Condition, ...]" = ()


class Or(Node, frozen=True):
    conditions: "tuple[Condition, ...]"


Condition = Pattern | Test | Not | And | Or

ALWAYS = And()


class Assert(Node, frozen=True):
    fact: Pattern


class Retract(Node, frozen=True):
    """Retracts every fact that matches."""

    fact: Pattern


class Assign(Node, frozen=True):
    place: Lookup
    value: Term


Effect = Assert | Retract | Assign


def patterns(condition: Condition, negated: bool = True) -> Iterator[Pattern]:
    """Yield the patterns of a condition, those under `not` only if `negated`."""
    match condition:
        case Pattern():
            yield condition
        case Not(inner) if negated:
            yield from patterns(inner)
        case And(conditions) | Or(conditions):
            for inner in conditions:
                yield from patterns(inner, negated)

"""Conditions and effects, as plain data that a built story can hold."""

from collections.abc import Iterator

from msgspec import Struct

from offbook.facts.store import Atom

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# How many operands each sign and function takes. The last two of `random` make it repeatable.
OPERANDS = {
    **dict.fromkeys([*COMPARISONS, *"+-*/%", "min", "max", "pow", "round", "fixed"], 2),
    **{"abs": 1, "floor": 1, "ceil": 1, "random": 4},
}

# Variables that no writer can spell: what `random` draws from, and what `visits` reads.
LUCK, VISITS = "the luck", "times played"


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
    """Arithmetic, a comparison or a built-in function: `bites - 1`, `trust > 2`, `abs(x)`."""

    operator: str
    operands: "tuple[Term, ...]"

    def __post_init__(self) -> None:
        # So that a damaged story is refused as it loads, and not in the middle of a scene.
        if OPERANDS.get(self.operator) != len(self.operands):
            raise ValueError(f"not a call that can be evaluated: {self.operator}")


class Either(Node, frozen=True):
    """`5 if friend else 8`."""

    condition: "Condition"
    then: "Term"
    otherwise: "Term"


class Gather(Node, frozen=True):
    """The things for which a condition holds, counted or listed.

    They are the values of the first of `variables` that is not bound already.
    """

    condition: "Condition"
    variables: tuple[str, ...]
    is_listed: bool


Term = Atom | Variable | Lookup | Call | Either | Gather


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

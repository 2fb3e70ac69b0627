"""Conditions and effects, as plain data that a built story can hold."""

from msgspec import Struct

from offbook.facts.store import Atom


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

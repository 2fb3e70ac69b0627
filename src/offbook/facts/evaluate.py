"""What conditions and effects mean."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from offbook.errors import OffbookError
from offbook.facts.language import (
    And,
    Assert,
    Assign,
    Call,
    Condition,
    Effect,
    Lookup,
    Not,
    Or,
    Pattern,
    Retract,
    Term,
    Test,
    Variable,
    patterns,
)
from offbook.facts.store import Arguments, Atom, FactStore

Bindings = Mapping[str, Atom]
Change = tuple[str, str, Atom]  # thing, variable, new value

MAX_STEPS = 300_000  # for one condition: about as many facts looked at
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+")


def number(value: Atom) -> int | float:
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


def _numeric(function: Callable[[float, float], float]) -> Callable[[Atom, Atom], Atom]:
    return lambda left, right: number(function(number(left), number(right)))


OPERATORS: Mapping[str, Callable[[Atom, Atom], Atom]] = {
    "==": lambda left, right: int(equal(left, right)),
    "!=": lambda left, right: int(not equal(left, right)),
    "<": _numeric(operator.lt),
    "<=": _numeric(operator.le),
    ">": _numeric(operator.gt),
    ">=": _numeric(operator.ge),
    "+": _numeric(operator.add),
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "/": _numeric(lambda left, right: left / right if right else 0),
}


def value_of(term: Term, facts: FactStore, bindings: Bindings) -> Atom:
    """Return a term's value. Whatever is unbound or unset is empty text."""
    if isinstance(term, Variable):
        return bindings.get(term.name, "")
    if isinstance(term, Lookup):
        return facts.get(str(value_of(term.thing, facts, bindings)), term.variable)
    if isinstance(term, Call):
        left, right = (value_of(operand, facts, bindings) for operand in term.operands)
        return OPERATORS[term.operator](left, right)
    return term


def solve(condition: Condition, facts: FactStore, bindings: Bindings) -> Iterator[Bindings]:
    """Yield each way in which a condition holds, in the order that its facts were asserted."""
    if isinstance(condition, And) and len(condition.conditions) == 1:
        condition = condition.conditions[0]
    if isinstance(condition, Pattern):  # the commonest, and nothing that could multiply
        return map(operator.itemgetter(1), matching(condition, facts, bindings))
    return _Search(condition, facts).ways(condition, bindings)


def holds(condition: Condition, facts: FactStore, bindings: Bindings) -> bool:
    return next(solve(condition, facts, bindings), None) is not None


def apply(effects: Iterable[Effect], facts: FactStore, bindings: Bindings) -> list[Change]:
    """Carry out effects in order, and return the variables that changed."""
    changes: list[Change] = []
    for effect in effects:
        match effect:
            case Assert(fact):
                facts.add(fact.name, *(value_of(arg, facts, bindings) for arg in fact.args))
            case Retract(fact):
                for args, _ in list(matching(fact, facts, bindings)):
                    facts.remove(fact.name, *args)
            case Assign(place, term):
                thing = str(value_of(place.thing, facts, bindings))
                value = value_of(term, facts, bindings)
                if thing and str(value) != str(facts.get(thing, place.variable)):
                    facts.set(thing, place.variable, value)
                    changes.append((thing, place.variable, value))
    return changes


class _Search:
    """One attempt at a condition. Joins multiply, so it keeps count of its steps."""

    __slots__ = ("_facts", "_steps", "_whole")

    def __init__(self, whole: Condition, facts: FactStore) -> None:
        self._whole, self._facts, self._steps = whole, facts, 0

    def ways(self, condition: Condition, bindings: Bindings) -> Iterator[Bindings]:
        facts = self._facts
        self._steps += 1
        if self._steps > MAX_STEPS:
            names = ", ".join(dict.fromkeys(each.name for each in patterns(self._whole)))
            cause = f"a condition on {names} takes over {MAX_STEPS:,} steps"
            raise OffbookError("never-settles", cause, "Join fewer facts in it.")
        match condition:
            case Test(term):
                if is_true(value_of(term, facts, bindings)):
                    yield bindings
            case Pattern(name):
                # Things are only glanced at, for a variable of this name.
                self._steps += len(facts.relations.get(name, ())) + len(facts.things) // 16
                for _, bound in matching(condition, facts, bindings):
                    yield bound
            case Not(inner):
                if next(self.ways(inner, bindings), None) is None:
                    yield bindings
            case And(conditions):
                yield from self._all(conditions, bindings)
            case Or(conditions):
                # Tests bind nothing, so two that hold are one way and not two.
                has_held = False
                for inner in conditions:
                    for bound in self.ways(inner, bindings):
                        if not (has_held and bound is bindings):
                            yield bound
                        has_held |= bound is bindings

    def _all(self, conditions: Sequence[Condition], bindings: Bindings) -> Iterator[Bindings]:
        trail: list[Iterator[Bindings]] = [iter((bindings,))]
        while trail:
            if (bound := next(trail[-1], None)) is None:
                trail.pop()
            elif len(trail) > len(conditions):
                yield bound
            else:
                trail.append(self.ways(conditions[len(trail) - 1], bound))


def matching(
    pattern: Pattern, facts: FactStore, bindings: Bindings
) -> Iterator[tuple[Arguments, Bindings]]:
    """Yield the arguments of each fact that matches, with the bindings that it adds."""
    head = pattern.args[0] if pattern.args else None
    first = bindings.get(head.name) if isinstance(head, Variable) else None
    for args in facts.near(pattern.name, first):
        if len(args) != len(pattern.args):
            continue
        bound = dict(bindings)
        for term, arg in zip(pattern.args, args, strict=True):
            if isinstance(term, Variable) and term.name not in bound:
                bound[term.name] = arg
            elif not equal(value_of(term, facts, bound), arg):
                break
        else:
            yield args, bound

"""What conditions and effects mean."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence

from offbook.errors import OffbookError
from offbook.facts.arithmetic import OPERATORS, equal, is_true, number, shown
from offbook.facts.language import (
    LUCK,
    And,
    Assert,
    Assign,
    Call,
    Condition,
    Effect,
    Either,
    Gather,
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
from offbook.facts.store import STORY, Arguments, Atom, FactStore

Bindings = Mapping[str, Atom]
Change = tuple[str, str, Atom]  # thing, variable, new value

MAX_STEPS = 300_000  # for one condition: about as many facts looked at
LUCKS, _MULTIPLIER = 2**48, 25214903917  # the generator of drand48


def value_of(term: Term, facts: FactStore, bindings: Bindings) -> Atom:
    """Return a term's value. Whatever is unbound or unset is empty text."""
    if isinstance(term, Variable):
        return bindings.get(term.name, "")
    if isinstance(term, Lookup):
        return facts.get(_owner(term, facts, bindings), term.variable)
    if isinstance(term, Call):
        return OPERATORS[term.operator](*[value_of(x, facts, bindings) for x in term.operands])
    if isinstance(term, Either):
        bound = next(solve(term.condition, facts, bindings), None)
        return value_of(term.otherwise if bound is None else term.then, facts, bound or bindings)
    if isinstance(term, Gather):
        found = gathered(term, facts, bindings)
        return listed([*map(shown, found)]) if term.is_listed else len(found)
    return term


def gathered(term: Gather, facts: FactStore, bindings: Bindings) -> list[Atom]:
    name = next((each for each in term.variables if each not in bindings), "")
    return [*dict.fromkeys(each.get(name, "") for each in solve(term.condition, facts, bindings))]


def listed(names: Sequence[str], last: str = " and ") -> str:
    return last.join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def stir(facts: FactStore) -> None:
    """Move `random` on. Until then a condition gives one answer, however often it is tried."""
    if (luck := facts.get(STORY, LUCK)) != "":
        facts.set(STORY, LUCK, (int(number(luck)) * _MULTIPLIER + 11) % LUCKS)


def _owner(place: Lookup, facts: FactStore, bindings: Bindings) -> str:
    if isinstance(name := place.thing, str):
        # In `item.stock`, `item` may be a variable that only the game sets.
        is_held = name not in facts.things and facts.get(STORY, name) in facts.things
        return str(facts.get(STORY, name)) if is_held else name
    name = str(value_of(place.thing, facts, bindings))
    # A player may have typed it with a capital.
    return name if name in facts.things or name.lower() not in facts.things else name.lower()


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
                thing = _owner(place, facts, bindings)
                value = value_of(term, facts, bindings)
                if thing and str(value) != str(facts.get(thing, place.variable)):
                    facts.set(thing, place.variable, value)
                    changes.append((thing, place.variable, value))
        stir(facts)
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

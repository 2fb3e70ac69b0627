"""Lore's facts as typed variables, and its conditions and effects as tests and assignments."""

import re
from collections.abc import Iterable, Mapping
from itertools import product

from offbook.character.lore_menu import FACTS
from offbook.errors import Place
from offbook.export.numbers import Arithmetic, Number, Untranslatable, either, plain
from offbook.export.program import (
    Constant,
    Expression,
    Set,
    Statement,
    Var,
    all_of,
    any_of,
    first_of,
    identifier,
    not_,
    op,
)
from offbook.facts import language as said
from offbook.facts.arithmetic import is_true, number
from offbook.facts.names import parts_of
from offbook.lore.model import Lore
from offbook.story.locales.entry import digest
from offbook.world.base import PLACE


class Facts:
    """What cannot be said is noted in `left_out`. Such a condition fails, and unlocks nothing."""

    def __init__(
        self, lore: Lore, player: str, setup: Iterable[said.Effect], voices: object = ()
    ) -> None:
        self.variables: dict[str, Constant] = {}
        self.left_out: dict[str, None] = {}
        self._player = player
        self._names: dict[tuple[str, ...], Var] = {}
        self._topics = {topic.name: topic.knowers for topic in lore.topics}
        rules = (lore.topics, lore.tokens, lore.places, lore.events, lore.endings, lore.manners)
        parts = list(parts_of((lore.setup, [*setup], rules, lore.lies, voices)))
        self._assigned = [part for part in parts if isinstance(part, said.Assign)]
        self._changed = [p.fact for p in parts if isinstance(p, said.Assert | said.Retract)]
        compared = [p.operands for p in parts if isinstance(p, said.Call) and "=" in p.operator]
        pairs = [*((each.place, each.value) for each in self._assigned), *compared]
        values = [x for p in parts if isinstance(p, said.Call) for x in (p.operator, *p.operands)]
        values += [each.value for each in self._assigned]
        values += [x for p in parts if isinstance(p, said.Either) for x in (p.then, p.otherwise)]
        self._arithmetic = Arithmetic(any(isinstance(x, float) or x == "/" for x in values))
        self._draws: list[Statement] | None = None  # while an effect is being put into words
        self._textual = {PLACE}
        while new := {
            one.variable
            for pair in pairs
            for one, other in (pair, pair[::-1])
            if isinstance(one, said.Lookup) and self._is_text(other) and not self._is_text(one)
        }:
            self._textual |= new

    def var(self, first: Constant, *parts: str) -> Var:
        """Return the variable with this name, which starts as `first`."""
        key = (type(first).__name__, *parts)
        if key not in self._names:
            name = identifier(*parts)
            while name in self.variables:
                name += "_"
            self.variables[name], self._names[key] = first, Var(name)
        return self._names[key]

    def flag(self, name: str, *args: str) -> Var:
        """Return a fact's variable. The prefix keeps an author's names apart from all others."""
        prefix = [] if name in (*FACTS, "asked") and args else ["fact"]
        return self.var(self._at_first(name, args), *prefix, name, *args)

    def knows(self, role: str, topic: str) -> Expression:
        for fact in (each for each in self._changed if each.name == "knows"):
            pairs = zip(fact.args, (role, topic), strict=False)
            if all(arg == name or not isinstance(arg, str) for arg, name in pairs):
                return self.flag("knows", role, topic)
        return role in self._topics[topic]

    def value(self, thing: str, variable: str) -> Var:
        return self.var("" if variable in self._textual else 0, "var", thing, variable)

    def is_assigned(self, thing: str, variable: str) -> bool:
        places = (each.place for each in self._assigned if each.place.variable == variable)
        return any(each.thing == thing or not isinstance(each.thing, str) for each in places)

    def test(self, condition: said.Condition, speaker: str, place: Place | None) -> Expression:
        self._draws = None
        try:
            return self._test(condition, {"player": self._player, "speaker": speaker})
        except Untranslatable as error:
            self.note(f"A condition with {error}", place, "it never holds")
            return False

    def effects(
        self, effects: Iterable[said.Effect], speaker: str, place: Place | None
    ) -> list[Statement]:
        statements: list[Statement] = []
        for effect in effects:
            try:
                statements += self._effect(effect, {"player": self._player, "speaker": speaker})
            except Untranslatable as error:
                self.note(f"An effect with {error}", place, "it does nothing")
        return statements

    def note(self, what: str, place: Place | None, outcome: str) -> None:
        self.left_out[f"{what}{f', at {place}' if place else ''}: {outcome}."] = None

    def _at_first(self, name: str, args: tuple[str, ...]) -> bool:
        if name == "knows" and len(args) == 2:
            return args[0] in self._topics.get(args[1], ())
        return name == "topic" and len(args) == 1 and args[0] in self._topics

    def _test(self, condition: said.Condition, bound: Mapping[str, str]) -> Expression:
        match condition:
            case said.And(inner):
                return all_of(self._test(each, bound) for each in inner)
            case said.Or(inner):
                return any_of(self._test(each, bound) for each in inner)
            case said.Not(negated):
                return not_(self._test(negated, bound))
            case said.Pattern(name, args):
                fact = self._fact(condition, bound)
                if len(args) != 2 or not self.is_assigned(_fixed(args[0], bound), name):
                    return fact
                # A variable also matches as a fact: `mood(mara, cross)`.
                same = said.Call("==", (said.Lookup(args[0], name), args[1]))
                return any_of([fact, self._test(said.Test(same), bound)])
            case said.Test(said.Call(sign, (left, right))) if sign in said.COMPARISONS:
                if sign in ("==", "!=") and (self._is_text(left) or self._is_text(right)):
                    pairs = product(self._text(left, bound), self._text(right, bound))
                    return any_of(
                        all_of([a.when, b.when, op(sign, a.value, b.value)]) for a, b in pairs
                    )
                sides = (self._number(each, bound) for each in (left, right))
                return self._arithmetic.compared(sign, *sides)
            case said.Test(term) if self._is_text(term):
                assigned = (each.value for each in self._assigned)
                falsy = ["", *(v for v in assigned if isinstance(v, str) and not is_true(v))]
                differences = (said.Test(said.Call("!=", (term, each))) for each in falsy)
                return all_of(self._test(each, bound) for each in differences)
            case _:
                assert isinstance(condition, said.Test)
                return self._arithmetic.compared(
                    "!=", self._number(condition.term, bound), plain(0)
                )

    def _effect(self, effect: said.Effect, bound: Mapping[str, str]) -> list[Statement]:
        if not isinstance(effect, said.Assign):
            return [Set(self._fact(effect.fact, bound), isinstance(effect, said.Assert))]
        self._draws = []
        read = self._text if self._is_text(effect.place) else self._number
        var, cases = self._lookup(effect.place, bound), read(effect.value, bound)
        return [*self._draws, *first_of((each.when, [Set(var, each.value)]) for each in cases)]

    def _fact(self, fact: said.Pattern, bound: Mapping[str, str]) -> Var:
        return self.flag(fact.name, *(_fixed(arg, bound) for arg in fact.args))

    def _lookup(self, term: said.Lookup, bound: Mapping[str, str]) -> Var:
        return self.value(_fixed(term.thing, bound), term.variable)

    def _is_text(self, term: said.Term) -> bool:
        if isinstance(term, said.Lookup):
            return term.variable in self._textual
        if isinstance(term, said.Either):
            return self._is_text(term.then) or self._is_text(term.otherwise)
        return isinstance(term, said.Variable) or (isinstance(term, str) and term != "")

    def _text(self, term: said.Term, bound: Mapping[str, str]) -> Number:
        if isinstance(term, said.Lookup):
            return plain(self._lookup(term, bound))
        if isinstance(term, said.Either):
            sides = (self._text(each, bound) for each in (term.then, term.otherwise))
            return either(self._test(term.condition, bound), *sides)
        if isinstance(term, said.Call | said.Gather):
            raise Untranslatable("arithmetic on a variable that also holds words")
        return plain(text(_fixed(term, bound) if term else ""))

    def _number(self, term: said.Term, bound: Mapping[str, str]) -> Number:
        match term:
            case str() | int() | float():
                return plain(number(term))
            case said.Gather():
                raise Untranslatable("`count` or `list`")
            case said.Lookup() if not self._is_text(term):
                return plain(self._lookup(term, bound))
            case said.Either(condition, then, otherwise):
                sides = (self._number(each, bound) for each in (then, otherwise))
                return either(self._test(condition, bound), *sides)
            case said.Call("random", (low, high, site, _)):
                return plain(self._drawn(self._number(low, bound), self._number(high, bound), site))
            case said.Call(name, operands):
                return self._arithmetic.call(name, [self._number(x, bound) for x in operands])
        raise Untranslatable("arithmetic on a variable that also holds words")

    def _drawn(self, low: Number, high: Number, site: object) -> Var:
        """A draw is made beforehand, since each case that uses it would otherwise make its own."""
        if self._draws is None:
            raise Untranslatable("`random`, which only an effect can use there")
        var = self.var(0, "draw", str(site))
        draws = [
            (all_of([a.when, b.when]), op("random", a.value, b.value))
            for a, b in product(low, high)
        ]
        self._draws += first_of((test, [Set(var, draw)]) for test, draw in draws)
        return var


def text(value: str) -> str:
    """Return a value that needs no escaping. It is only compared, and never shown."""
    value = value.casefold()  # as Offbook compares it
    return value if re.fullmatch(r"[\w .'-]*", value) else digest(value, 6)


def _fixed(term: said.Term, bound: Mapping[str, str]) -> str:
    if isinstance(term, said.Variable):
        if term.name not in bound:
            raise Untranslatable(f"the open variable ?{term.name.lstrip('?')}")
        return bound[term.name]
    if isinstance(term, said.Node):
        raise Untranslatable("a computed name")
    return str(term)

"""From written conditions, values and effects to the plain data that a built story holds."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import reduce
from typing import Any, NamedTuple
from zlib import crc32

from lark import Token, Tree

from offbook.errors import OffbookError, Place, unknown
from offbook.facts.arithmetic import number
from offbook.facts.grammar import EXAMPLES, MAX_NESTING, tree_of, within
from offbook.facts.language import (
    LUCK,
    VISITS,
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
)
from offbook.facts.names import parts_of
from offbook.facts.store import STORY

_MAX_PARTS = 3000  # once the author's functions are written out
_ANY = 10
_PLAIN = ("name", "variable", "number", "text", "true", "false")

# The fewest and the most arguments, and an example.
BUILT_IN = {
    "abs": (1, 1, "abs(change)"),
    "ceil": (1, 1, "ceil(price / 2)"),
    "floor": (1, 1, "floor(price / 2)"),
    "round": (1, 2, "round(price * 1.1) or round(price, 2)"),
    "fixed": (2, 2, "fixed(price, 2)"),
    "min": (2, _ANY, "min(gold, 10)"),
    "max": (2, _ANY, "max(gold, 0)"),
    "pow": (2, 2, "pow(2, level)"),
    "random": (2, 2, "random(1, 6)"),
    "count": (1, 1, "count(has(player, ?item))"),
    "list": (1, 1, "list(has(player, ?item))"),
    "visits": (1, 1, "visits(market)"),
}


class Function(NamedTuple):
    """An author's function. Each call is written out in full, so nothing is left to run."""

    parameters: Sequence[str]
    body: Tree[Token]


class Scope(NamedTuple):
    """What a story's script declares, for all of its files to use."""

    functions: Mapping[str, Function] = {}
    things: Mapping[str, str] = {}  # the ids of things and characters, by name
    holders: Collection[str] = ()  # the variables that hold one of those


NO_SCOPE = Scope()


def parse_condition(
    text: str, place: Place, bound: Collection[str] = (), scope: Scope = NO_SCOPE
) -> Condition:
    """Parse a condition. `bound` are names, such as `actor`, that the caller will bind."""
    return _Builder(text, place, bound, scope).condition(tree_of(text, "condition", place))


def parse_value(
    text: str, place: Place, bound: Collection[str] = (), scope: Scope = NO_SCOPE, nth: int = 0
) -> Term:
    """`nth` tells a line's values apart, so that `{die()} and {die()}` are two draws."""
    return _Builder(f"{text} {nth}", place, bound, scope).term(tree_of(text, "condition", place))


def parse_arguments(
    text: str, place: Place, bound: Collection[str] = (), scope: Scope = NO_SCOPE
) -> tuple[Term, ...]:
    """Parse what stands between the brackets of `pay(fare, "pence")`."""
    tree = tree_of(text.rstrip(", "), "arguments", place)
    return tuple(map(_Builder(text, place, bound, scope).term, tree.children))


def parse_effect(
    text: str, place: Place, bound: Collection[str] = (), scope: Scope = NO_SCOPE
) -> Effect:
    """Parse one effect: an assignment, `assert fact(…)` or `retract fact(…)`."""
    return _Builder(text, place, bound, scope).effect(tree_of(text, "effect", place))


class _Builder:
    def __init__(self, text: str, place: Place, bound: Collection[str], scope: Scope) -> None:
        self._text, self._place, self._scope = text, place, scope
        self._given: Mapping[str, Term] = {name: Variable(name) for name in bound}
        # A function sees these, and not the parameters of a beat that calls it.
        self._outermost = {x: Variable(x) for x in bound if x in ("speaker", "player")}
        self._calling: list[str] = []
        self._parts = self._depth = 0

    def effect(self, tree: Any) -> Effect:
        first, *rest = tree.children
        if tree.data in ("assert_fact", "retract_fact"):
            return (Assert if tree.data == "assert_fact" else Retract)(self._pattern(first))
        if not isinstance(place := self.term(first), Lookup):
            cause = f"only a variable can be set, and {first.children[0]} is a thing or a parameter"
            repair = f"Use another name, or one of its variables. For example: {EXAMPLES['effect']}"
            raise OffbookError("bad-effect", cause, repair, self._place)
        value = self.term(rest[-1])
        return Assign(place, Call(rest[0][0], (place, value)) if rest[1:] else value)

    def condition(self, tree: Any) -> Condition:
        match tree.data, tree.children:
            case "any_of" | "all_of", parts:
                return (Or if tree.data == "any_of" else And)(tuple(map(self.condition, parts)))
            case "negate", [inner]:
                return Not(self.condition(inner))
            case "brackets", [inner]:
                return self.condition(inner)
            case "call", [name, *_] if name in self._scope.functions:
                return _as_condition(self.term(tree))
            # By itself, `round(3)` is a fact like any other.
            case "call", [name, *args] if name not in BUILT_IN or all(
                x.data in _PLAIN for x in args
            ):
                return self._pattern(tree)
        return Test(self.term(tree))

    def term(self, tree: Any) -> Term:
        self._parts, self._depth = self._parts + 1, self._depth + 1
        self._check_size()
        term = self._term(tree)
        self._depth -= 1
        return term

    def _term(self, tree: Any) -> Term:
        match tree.data, tree.children:
            case "number", [digits]:
                return number(digits)
            case "text", [quoted]:
                return str(quoted[1:-1])
            case "true" | "false", _:
                return "true" if tree.data == "true" else ""
            case "variable", [name]:
                return Variable(" in ".join([name, *self._calling]))
            case "name", [name] if name in self._given:
                return self._given[name]
            case "name", [name]:
                return self._scope.things.get(name) or Lookup(STORY, str(name))
            case "lookup", [owner, name]:
                return Lookup(self._thing(owner), str(name))
            case "brackets", [inner]:
                return self.term(inner)
            case "signed", [sign, inner]:
                if inner.data == "number":
                    return number(sign + inner.children[0])
                return Call(str(sign), (0, self.term(inner)))
            case "operation", [left, sign, right]:
                return Call(str(sign), (self.term(left), self.term(right)))
            case "either", [then, test, otherwise]:
                return Either(self.condition(test), self.term(then), self.term(otherwise))
            case "call", [name, *args] if name in self._scope.functions:
                return self._written_out(name, args)
            case "call", [name, *args] if name in BUILT_IN:
                return self._built_in(name, args)
            case "call", [name, *_]:
                known = [*BUILT_IN, *self._scope.functions]
                if get_close_matches(name.casefold(), known, cutoff=0.75):
                    raise unknown("function", name, known, self._at(name))
        return Either(self.condition(tree), "true", "")

    def _thing(self, tree: Any) -> Term:
        """Before a dot and in a fact, a bare name is a thing, unless a variable holds one."""
        name = str(tree.children[0]) if tree.data == "name" else ""
        if not name or name in self._given or name in self._scope.holders:
            return self.term(tree)
        return self._scope.things.get(name, name)

    def _pattern(self, tree: Any) -> Pattern:
        name, *args = tree.children
        return Pattern(str(name), tuple(map(self._thing, args)))

    def _built_in(self, name: Token, args: Sequence[Any]) -> Term:
        fewest, most, example = BUILT_IN[name]
        if not fewest <= len(args) <= most:
            raise self._miscalled(name, len(args), example)
        if name == "visits":
            return Call("+", (Lookup(self._thing(args[0]), VISITS), 0))
        if name in ("count", "list"):
            condition = self.condition(args[0])
            free = [x for x in parts_of(condition) if isinstance(x, Variable) and "?" in x.name]
            if not free:
                cause = f"{name} needs a ?variable to stand for each thing"
                raise OffbookError("bad-value", cause, f"Write it like: {example}", self._at(name))
            return Gather(condition, tuple(dict.fromkeys(x.name for x in free)), name == "list")
        operands = [*map(self.term, args)]
        if name in ("min", "max"):
            return reduce(lambda left, right: Call(str(name), (left, right)), operands)
        if name == "random":
            # Two draws in one turn differ by where they are written.
            operands += crc32(f"{self._text} {self._parts}".encode()), Lookup(STORY, LUCK)
        return Call(str(name), (*operands, 0) if name == "round" and not args[1:] else (*operands,))

    def _written_out(self, name: Token, args: Sequence[Any]) -> Term:
        parameters, body = self._scope.functions[name]
        if len(args) != len(parameters):
            raise self._miscalled(name, len(args), f"{name}({', '.join(parameters)})")
        if name in self._calling:
            cause = f'the function "{name}" calls itself'
            raise OffbookError("too-deep", cause, "To repeat something, use a step.", self._place)
        values = dict(zip(parameters, map(self.term, args), strict=True))
        outer, self._given = self._given, {**self._outermost, **values}
        self._calling.append(str(name))
        term = self.term(body)
        self._calling.pop()
        self._given = outer
        self._parts += sum(1 for _ in parts_of(term))  # an argument is copied for each use
        self._check_size()
        return term

    def _check_size(self) -> None:
        if self._parts > _MAX_PARTS or self._depth > 2 * MAX_NESTING:
            cause = "with its functions written out, this is too large"
            raise OffbookError("too-deep", cause, "Keep a part of it in a variable.", self._place)

    def _miscalled(self, name: Token, count: int, example: str) -> OffbookError:
        cause = f"{name} cannot take {count} argument{'s' * (count != 1)}"
        return OffbookError("wrong-arguments", cause, f"Write it like: {example}", self._at(name))

    def _at(self, token: Token) -> Place:
        return (
            self._place if self._calling else within(self._place, token.start_pos or 0, len(token))
        )


def _as_condition(term: Term) -> Condition:
    """A function that is a condition binds variables, as one written in its place would."""
    match term:
        case Either(condition, "true", ""):
            return condition
    return Test(term)

"""Conditions and effects as a script means them: names of acts, characters, beats and `ago`."""

from collections.abc import Collection, Iterator, Mapping

from offbook.drama import memory
from offbook.drama.cast import Cast
from offbook.drama.script import ANYTHING, BUILT_IN, OFF_SCRIPT, PLAYER, SPEAKER, Trigger, stimulus
from offbook.errors import OffbookError, Place, suggest, unknown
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
from offbook.facts.parse import parse_condition, parse_effect
from offbook.facts.store import STORY

OTHER = "other"  # short for `anything [fallback]`
_BOUND = (SPEAKER, PLAYER)
_MAX_TRIGGERS = 64


class Names:
    def __init__(
        self, cast: Cast, acts: Collection[str], events: Collection[str], parts: Collection[str]
    ) -> None:
        """`parts` are the names of the script's beats and steps."""
        self._cast = cast
        self._parts = parts
        self.stimuli: Mapping[str, str] = (
            {act.removeprefix("DA"): act for act in acts}
            | {name: name for name in (*acts, *events, *BUILT_IN)}
            | {OTHER: ANYTHING}
        )
        self._acts = acts
        self._stimulus_of = {stimulus(name): name for name in self.stimuli.values()}

    def spellings(self, name: str) -> list[str]:
        """Return the stimuli that a name stands for: rules may assert `Greet` and `DAGreet`."""
        meant, short = self.stimuli[name], name.removeprefix("DA")
        both = [each for each in (short, f"DA{short}") if each in self._acts]
        return both if meant in both else [meant]

    def is_character(self, name: str) -> bool:
        return name.casefold() in (SPEAKER, *self._cast.shared) or bool(self._cast.find(name))

    def character(self, name: str, place: Place) -> str:
        """Return the id of a character, a shared role, or `speaker`."""
        if self.is_character(name):
            return self._cast.find(name) or name.casefold()
        known = [*map(self._cast.name, self._cast.parts), *self._cast.shared]
        repair = f"{suggest(name, known)} The cast is listed in offbook.toml."
        raise OffbookError("unknown-character", f'no character named "{name}"', repair, place)

    def condition(self, text: str, place: Place) -> Condition:
        # Here `off_script` is the lasting fact; in an `on` line it is the moment of going off.
        stimuli = {name: act for name, act in self.stimuli.items() if name != OFF_SCRIPT}
        return self._condition(parse_condition(text, place, _BOUND), place, stimuli)

    def value(self, text: str, place: Place) -> Term:
        parsed = parse_condition(text, place, _BOUND)
        if not isinstance(parsed, Test):
            repair = "Write it like: {gold}, {price * 2} or {?what}"
            raise OffbookError("bad-value", f'"{text}" is not a value', repair, place)
        return self._term(parsed.term, place)

    def effect(self, text: str, place: Place) -> Effect:
        match parse_effect(text, place, _BOUND):
            case Assign(target, value):
                is_taken = target.thing == STORY and target.variable in self.stimuli
                if is_taken or not isinstance(lookup := self._term(target, place), Lookup):
                    cause = f'"{target.variable}" has a meaning already, and cannot be set'
                    raise OffbookError("bad-effect", cause, "Choose another name.", place)
                return Assign(lookup, self._term(value, place))
            case Assert(fact):
                return Assert(self._pattern(fact, place))
            case Retract(fact):
                return Retract(self._pattern(fact, place))

    def triggers(self, text: str, place: Place) -> tuple[Trigger, ...]:
        """Return each alternative of an `on` line, the most detailed first."""
        found = []
        condition = self._condition(parse_condition(text, place, _BOUND), place, self.stimuli)
        for terms in _alternatives(condition, place):
            asked = [
                p for term in terms for p in patterns(term, False) if p.name in self._stimulus_of
            ]
            if not asked:
                word = text.replace("(", " ").split()[0]
                cause = f'"{text}" names no act or event to react to'
                repair = f"{self._nearest(word)} A game's event is declared as: event {word}"
                raise OffbookError("unknown-act", cause, repair, place)
            names = tuple(self._stimulus_of[pattern.name] for pattern in asked)
            fixed = sum(not isinstance(arg, Variable) for each in asked for arg in each.args)
            detail = sum(name != ANYTHING for name in names) + fixed
            # Stimuli go first, since they bind the variables that the rest may test.
            terms.sort(key=lambda term: term not in asked)
            found.append(Trigger(And(tuple(terms)), names, detail, len(terms) - len(asked)))
        return tuple(sorted(found, key=lambda trigger: -trigger.detail))

    def _nearest(self, name: str) -> str:
        return suggest(name, [each for each in self.stimuli if not each.startswith("DA")])

    def _condition(
        self, condition: Condition, place: Place, stimuli: Mapping[str, str]
    ) -> Condition:
        match condition:
            case Test(Lookup(thing, name)) if thing == STORY and (
                name in stimuli or name[0].isupper()
            ):
                return self._condition(Pattern(name), place, stimuli)
            case Test(term):
                return Test(self._term(term, place))
            case Pattern(name, args) if name in stimuli:
                terms = (self._term(arg, place) for arg in args)
                folded = tuple(t.casefold() if isinstance(t, str) else t for t in terms)
                ways = tuple(Pattern(stimulus(each), folded) for each in self.spellings(name))
                return Or(ways) if ways[1:] else ways[0]
            case Pattern(name) if name[0].isupper():
                repair = f"{self._nearest(name)} A variable's name starts in lower case."
                raise OffbookError("unknown-act", f'no act named "{name}"', repair, place)
            case Pattern():
                return self._pattern(condition, place)
            case Not(inner):
                return Not(self._condition(inner, place, stimuli))
            case And(inner) | Or(inner):
                return type(condition)(
                    tuple(self._condition(each, place, stimuli) for each in inner)
                )

    def _pattern(self, pattern: Pattern, place: Place) -> Pattern:
        match pattern:
            case Pattern("done" | "playing" | "paused", (str(name),)):
                if name not in self._parts:
                    raise unknown("beat or step", name, self._parts, place)
                return pattern
        return Pattern(pattern.name, tuple(self._term(arg, place) for arg in pattern.args))

    def _term(self, term: Term, place: Place) -> Term:
        match term:
            case str() if term.casefold() in self._cast.shared:
                return Variable(term.casefold())
            case str():
                return self._cast.find(term) or term
            case Lookup(thing, name) if thing == STORY:
                return who if (who := self._cast.find(name)) else term
            case Lookup(thing, "ago"):
                return memory.ago(self._term(thing, place))
            case Lookup(thing, name):
                if isinstance(thing, str) and name in (memory.FEELING, memory.AWAY):
                    self.character(thing, place)
                return Lookup(self._term(thing, place), name)
            case Call(operator, operands):
                return Call(operator, tuple(self._term(each, place) for each in operands))
        return term


def _alternatives(condition: Condition, place: Place) -> Iterator[list[Condition]]:
    """Yield each way of meeting a condition, with its `or`s multiplied out."""
    if isinstance(condition, Or):
        for inner in condition.conditions:
            yield from _alternatives(inner, place)
    elif isinstance(condition, And):
        ways: list[list[Condition]] = [[]]
        for inner in condition.conditions:
            ways = [[*way, *more] for way in ways for more in _alternatives(inner, place)]
            if len(ways) > _MAX_TRIGGERS:
                cause = f"this can be met in over {_MAX_TRIGGERS} ways"
                raise OffbookError("too-long", cause, "Move some of it into an [if …].", place)
        yield from ways
    else:
        yield [condition]

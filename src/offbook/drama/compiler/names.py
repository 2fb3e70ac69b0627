"""Conditions and effects as a script means them: names of acts, characters, beats and `ago`."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches

from msgspec.structs import replace

from offbook.drama import memory
from offbook.drama.cast import Cast
from offbook.drama.examples import SLOT, SLOTS, example, slots_in
from offbook.drama.script import (
    ANYTHING,
    BUILT_IN,
    OFF_SCRIPT,
    PLAYER,
    SPEAKER,
    UNRULED_ACTS,
    Trigger,
    is_example,
    stimulus,
)
from offbook.errors import Mistakes, OffbookError, Place, suggest, unknown
from offbook.facts.language import (
    ALWAYS,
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
    patterns,
)
from offbook.facts.parse import Scope, parse_arguments, parse_condition, parse_effect, parse_value
from offbook.facts.store import STORY
from offbook.words.tokens import plain_words

OTHER = "other"  # short for `anything [fallback]`
_MAX_TRIGGERS = 64


class Names:
    """A mistake is noted, and something harmless stands in for what had it."""

    def __init__(
        self,
        cast: Cast,
        acts: Collection[str],
        events: Collection[str],
        parts: Collection[str],
        scope: Scope,
        mistakes: Mistakes,
    ) -> None:
        """`parts` are the names of the script's beats and steps."""
        self._cast, self._parts, self._scope, self.mistakes = cast, parts, scope, mistakes
        self.parameters: Collection[str] = ()  # of the beat that is being read
        self.stimuli: Mapping[str, str] = (
            {name: act for act in UNRULED_ACTS for name in (act, act.removeprefix("DA"))}
            | {act.removeprefix("DA"): act for act in acts}
            | {name: name for name in (*acts, *events, *BUILT_IN)}
            | {OTHER: ANYTHING}
        )
        self._acts = acts
        self._values: Counter[tuple[str, int]] = Counter()  # in each line so far

    def spellings(self, name: str) -> list[str]:
        """Return the stimuli that a name stands for: rules may assert `Greet` and `DAGreet`."""
        meant, short = self.stimuli[name], name.removeprefix("DA")
        both = [each for each in (short, f"DA{short}") if each in self._acts]
        return both if meant in both else [meant]

    def is_character(self, name: str) -> bool:
        return name.casefold() in (SPEAKER, *self._cast.shared) or bool(self._cast.find(name))

    def character(self, name: str, place: Place) -> str:
        """Return the id of a character, a shared role, or `speaker`."""
        if not self.is_character(name):
            known = [*map(self._cast.name, self._cast.parts), *self._cast.shared]
            repair = f"{suggest(name, known)} The cast is listed in offbook.toml."
            cause = f'no character named "{name}"'
            self.mistakes.add(OffbookError("unknown-character", cause, repair, place))
        return self._cast.find(name) or name.casefold()

    def condition(self, text: str, place: Place) -> Condition:
        with self.mistakes.noting():
            return self._gate(parse_condition(text, place, *self._known), place)
        return ALWAYS

    def value(self, text: str, place: Place) -> Term:
        with self.mistakes.noting():
            self._values[place.file, place.line] += 1
            nth = self._values[place.file, place.line]
            return self._term(parse_value(text, place, *self._known, nth), place)
        return ""

    def arguments(self, text: str, place: Place) -> tuple[Term, ...]:
        return tuple(self._term(x, place) for x in parse_arguments(text, place, *self._known))

    def effect(self, text: str, place: Place) -> Effect:
        match parse_effect(text, place, *self._known):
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

    def triggers(self, text: str, place: Place) -> list[Trigger]:
        """Return each alternative of an `on` line."""
        with self.mistakes.noting():
            parsed = _with_examples(self._heading(text, place), place)
            ways = _alternatives(self._condition(parsed, place, self.stimuli), place)
            return [self._trigger(terms, text, place) for terms in ways]
        return []

    @property
    def _known(self) -> tuple[Collection[str], Scope]:
        return (SPEAKER, PLAYER, *self.parameters), self._scope

    def _heading(self, text: str, place: Place) -> Condition:
        try:
            return parse_condition(text, place, *self._known)
        except OffbookError as error:
            if error.code != "bad-condition" or not error.diagnostic.repair.startswith("Write it"):
                raise
            found, repair = error.diagnostic, 'Write it like: on "where is he?" or Greet'
            raise OffbookError(found.code, found.cause, repair, found.place) from None

    def _trigger(self, terms: list[Condition], text: str, place: Place) -> Trigger:
        on = stimulus("")
        asked = [p for term in terms for p in patterns(term, False) if p.name.startswith(on)]
        if not asked:
            word = text.replace("(", " ").split()[0]
            cause = f'"{text}" names no act or event to react to'
            repair = f"{self._nearest(word)} A game's event is declared as: event {word}"
            raise OffbookError("unknown-act", cause, repair, place)
        names = tuple(pattern.name.removeprefix(on) for pattern in asked)
        fixed = sum(not isinstance(arg, Variable) for each in asked for arg in each.args)
        detail = sum((name != ANYTHING) + is_example(name) for name in names) + fixed
        # Stimuli go first, since they bind the variables that the rest may test.
        terms.sort(key=lambda term: term not in asked)
        return Trigger(And(tuple(terms)), names, detail, len(terms) - len(asked))

    def _gate(self, condition: Condition, place: Place) -> Condition:
        # Here `off_script` is the lasting fact; in an `on` line it is the moment of going off.
        stimuli = {name: act for name, act in self.stimuli.items() if name != OFF_SCRIPT}
        return self._condition(condition, place, stimuli)

    def _nearest(self, name: str) -> str:
        names = [each for each in self.stimuli if not each.startswith("DA")]
        if get_close_matches(name, names):
            return suggest(name, names)
        return f'For a line that players might type, write it in quotes: on "{name.lower()}".'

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
                terms = tuple(self._term(arg, place) for arg in args)
                ways = tuple(Pattern(stimulus(each), terms) for each in self.spellings(name))
                return Or(ways) if ways[1:] else ways[0]
            case Pattern(name) if name[0].isupper():
                repair = f"{self._nearest(name)} A variable's name starts in lower case."
                raise OffbookError("unknown-act", f'no act named "{name}"', repair, place)
            case Pattern("visits", (str(part),)) if part in self._parts:
                return Test(Lookup(part, VISITS))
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
            case Lookup(str(part), name) if name == VISITS and part not in self._parts:
                raise unknown("beat or step", part, self._parts, place)
            case Lookup(_, name) if name == VISITS:
                return term
            case Lookup(thing, "ago"):
                return memory.ago(self._term(thing, place))
            case Lookup(thing, name):
                if isinstance(thing, str) and name in (memory.FEELING, memory.AWAY):
                    self.character(thing, place)
                return Lookup(self._term(thing, place), name)
            case Either(condition, then, otherwise):
                values = self._term(then, place), self._term(otherwise, place)
                return Either(self._gate(condition, place), *values)
            case Gather(condition):
                return replace(term, condition=self._gate(condition, place))
            case Call(operator, operands):
                return Call(operator, tuple(self._term(each, place) for each in operands))
        return term


def _with_examples(condition: Condition, place: Place) -> Condition:
    """In an `on` line, words in quotes are something that a player might type."""
    match condition:
        case And(inner) | Or(inner):
            return type(condition)(tuple(_with_examples(each, place) for each in inner))
        case Test(str(text)):
            slots = SLOT.findall(text)
            for slot in (each for each in slots if each not in SLOTS):
                raise unknown("slot", slot, SLOTS, place)
            is_crowded = len({*slots}) < len(slots) or ("words" in slots and len(slots) > 1)
            if is_crowded or not plain_words(SLOT.sub("", text)):
                cause = "an example needs words of its own, each slot once, and none beside {words}"
                repair = 'Write it like: on "can I return the {thing}?"'
                raise OffbookError("bad-example", cause, repair, place)
            variables = (name for slot in slots_in(example(text)) for name in SLOTS[slot])
            return Pattern(stimulus(example(text)), tuple(map(Variable, variables)))
    return condition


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

"""Mistakes that compile: failing examples, rules that can never fire, facts that nothing reads."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from offbook.errors import Diagnostic, OffbookError, suggest
from offbook.facts.arithmetic import equal
from offbook.facts.language import ALWAYS, And, Condition, Not, Or, Pattern, patterns
from offbook.facts.store import Atom, FactStore
from offbook.rules.book import (
    GIVEN_FACTS,
    REFER_TO,
    STANDARD_FILE,
    Example,
    Rule,
    RuleBook,
    show,
    spanned,
)
from offbook.rules.compiler.network import asserted
from offbook.rules.compiler.parse_template import OPERATORS
from offbook.rules.line import is_fact
from offbook.rules.samples import Sampler
from offbook.rules.state import State
from offbook.rules.template import Series, Word, walk
from offbook.rules.understander import Understander
from offbook.words.morphology import morphology

_SAMPLES = 8


def check_rules(book: RuleBook, elsewhere: Collection[str] = ()) -> list[Diagnostic]:
    """Return errors for examples that fail and warnings for the rest, by file and line.

    `elsewhere` names the facts and variables that the rest of the story sets or reads.
    """
    checker = _Checker(book, elsewhere)
    found = [*book.warnings, *(found for rule in book.rules for found in checker.check(rule))]
    return sorted(found, key=lambda one: (one.place.file, one.place.line) if one.place else ("", 0))


class _Checker:
    def __init__(self, book: RuleBook, elsewhere: Collection[str]) -> None:
        self._book = book
        self._understander = Understander(book)
        self._sampler = Sampler(self._understander)
        self._given = {*elsewhere, *GIVEN_FACTS}
        self._read = {name for rule in book.rules for name in rule.reads}
        self._read |= {*elsewhere, *book.acts, *REFER_TO}
        self._sources: dict[str, list[tuple[Rule, Pattern]]] = {}
        for rule in book.rules:
            for fact in asserted(rule):
                self._sources.setdefault(fact.name, []).append((rule, fact))
        self._can_fire: set[str] = set()
        known = -1
        while known < (known := len(self._can_fire)):
            for rule in book.rules:
                if rule.name not in self._can_fire and not self._obstacle(rule):
                    self._can_fire.add(rule.name)

    def check(self, rule: Rule) -> Iterator[Diagnostic]:
        for example in rule.examples:
            if cause := self._failure(rule, example):
                repair = "Try the line with `offbook understand --why`."
                yield Diagnostic("failed-example", cause, repair, example.place)
        if rule.file == STANDARD_FILE:
            return
        if obstacle := self._obstacle(rule) or self._on_samples(rule):
            cause = f'the rule "{rule.name}" can never fire: {obstacle[0]}'
            yield Diagnostic("never-fires", cause, obstacle[1], rule.place, "warning")
        for name in dict.fromkeys(fact.name for fact in asserted(rule)):
            if name not in self._read:
                near = get_close_matches(name, self._read, n=1)
                repair = suggest(name, near) if near else f"For an act, add (defact {name})."
                cause = f'nothing reads the fact "{name}"'
                yield Diagnostic("unread-fact", cause, repair, rule.place, "warning")
        if not (rule.effects or rule.undefines or rule.detailed):
            cause = f'the rule "{rule.name}" does nothing'
            repair = "Write (defrule name (template …) => (assert (fact)))."
            yield Diagnostic("no-effect", cause, repair, rule.place, "warning")
        yield from _misspelled_operators(rule)

    def _failure(self, rule: Rule, example: Example) -> str:
        facts = FactStore()
        for name, args in example.given:
            facts.add(name, *args)
        try:
            heard = self._understander.understand(example.text, _state_for(rule), facts)
        except OffbookError as error:
            return f'on "{example.text}", {error.diagnostic.cause}'
        own = [firing for firing in heard.firings if firing.rule is rule]
        found = [fact for firing in heard.firings for fact in firing.asserted]
        missing = [fact for fact in example.expected if fact not in found]
        if not example.fires:
            return f'"{rule.name}" fires on "{example.text}"' if own and not missing else ""
        if not own:
            return f'"{rule.name}" does not fire on "{example.text}"'
        gives = ", ".join(show(fact) for firing in own for fact in firing.asserted)
        return f'"{example.text}" gives {gives}, not {show(missing[0])}' if missing else ""

    def _obstacle(self, rule: Rule) -> tuple[str, str] | None:
        """Return what a rule needs and cannot have, and the repair."""
        for need in rule.needs:
            if all(self._book.lists.get(symbol) == {} for symbol in need):
                return f"the list {need[0]} is empty", "Give it some entries."
            if all(is_fact(symbol) and not self._may_hold(symbol[1:-1]) for symbol in need):
                return self._missing(need[0][1:-1])
        for node in spanned(rule, negated=False):
            sources = self._sources.get(node.name[1:-1], ()) if is_fact(node.name) else ()
            counts = {len(fact.args) - 2 for _, fact in sources}
            if (node.name,) not in rule.needs or not counts:
                continue
            if max(counts) < 0:
                return f"{node.name} has no span", "Assert it with ?startpos ?endpos."
            if len(node.args) > max(counts):
                return f"{node.name} is given too many arguments", f"It has {max(counts)}."
        return self._unmet(rule.condition)

    def _unmet(self, condition: Condition) -> tuple[str, str] | None:
        match condition:
            case Pattern(name) if name not in self._given:
                if not self._may_hold(name):
                    return self._missing(name)
                if not any(_may_match(condition, fact) for _, fact in self._sources[name]):
                    repair = f"Compare it with the assert at {self._sources[name][0][0].place}."
                    return f'no rule asserts "{name}" with these arguments', repair
            case And(conditions):
                for wanted in patterns(condition, negated=False):
                    if wanted in conditions and Not(And((wanted,))) in conditions:
                        return f'it needs "{wanted.name}" to hold and not to', "Remove one of them."
                return next(filter(None, map(self._unmet, conditions)), None)
            case Or(conditions) if all(obstacles := [self._unmet(one) for one in conditions]):
                return obstacles[0]
        return None

    def _may_hold(self, name: str) -> bool:
        sources = self._sources.get(name, ())
        return name in self._given or any(rule.name in self._can_fire for rule, _ in sources)

    def _missing(self, name: str) -> tuple[str, str]:
        if name in self._sources:
            first = self._sources[name][0][0]
            return f'no rule that asserts "{name}" can', f'Start with "{first.name}".'
        return f'nothing asserts "{name}"', suggest(name, [*self._sources, *self._given])

    def _on_samples(self, rule: Rule) -> tuple[str, str] | None:
        """Try a rule that depends on words alone on sentences made for it."""
        if len(rule.templates) != 1 or rule.reads or rule.condition != ALWAYS:
            return None
        takers: set[str] = set()
        for count in (1, _SAMPLES):
            for text in self._sampler.sentences(rule, count):
                try:
                    firings = self._understander.understand(text, _state_for(rule)).firings
                except OffbookError:
                    return None
                if any(firing.rule is rule for firing in firings):
                    return None
                takers.update(f.rule.name for f in firings if f.way and f.way.retracted)
        if takers:
            return f'"{min(takers)}" retracts its words first', "Raise its salience."
        return "no sentence was found to match its template", "Look for a tnot that rules it out."


def _state_for(rule: Rule) -> State:
    return State(rule.beats[0] if rule.beats else None)


def _may_match(wanted: Pattern, fact: Pattern) -> bool:
    return len(wanted.args) == len(fact.args) and all(
        equal(one, other)
        for one, other in zip(wanted.args, fact.args, strict=True)
        if isinstance(one, Atom) and isinstance(other, Atom)
    )


def _misspelled_operators(rule: Rule) -> Iterator[Diagnostic]:
    """`(tadn a b)` is a sound template, of three words."""
    for node in (node for template in rule.templates for node in walk(template)):
        first = node.parts[0] if isinstance(node, Series) and node.parts else None
        if isinstance(first, Word) and not morphology().is_word(first.word):
            for near in get_close_matches(first.word, OPERATORS, n=1, cutoff=0.65):
                if first.word.startswith("t") and len(first.word) <= len(near) + 1:
                    cause = f'"{first.word}" is read as a word'
                    repair = suggest(first.word, [near])
                    yield Diagnostic("odd-word", cause, repair, rule.place, "warning")

"""Top-down retraction: what a rule still sees once rules of higher salience have taken words."""

from collections.abc import Iterator, Mapping, Sequence

from offbook.facts.evaluate import Bindings, holds
from offbook.rules.book import END, START, Fact, Rule
from offbook.rules.line import Line, Span, between, fact_symbol, lowest
from offbook.rules.memory import Firing, WorkingMemory
from offbook.rules.template import matches
from offbook.rules.ways import Way, find_ways, too_ambiguous

MAX_MATCHES = 1000


def match_templates(rule: Rule, line: Line) -> list[tuple[Bindings, Way | None]]:
    """Return the bindings that a rule's templates give, once for each way that they differ."""
    for template in rule.templates:
        if not matches(template, line):
            return []
    tested = {name: int(matches(template, line)) for name, template in rule.tested.items()}
    if not (rule.detailed or rule.spanning):
        return [(tested, None)]
    distinct: dict[object, tuple[Bindings, Way | None]] = {}
    for way in find_ways(rule.templates, line):
        bindings = {**tested, **dict(way.bound)}
        if rule.spanning:
            first, last = lowest(way.found), way.found.bit_length() - 1
            bindings[START], bindings[END] = line.position(first), line.position(last)
        key = tuple(bindings.items())
        if key in distinct and (earlier := distinct[key][1]):
            named, retracted = way.named | earlier.named, way.retracted | earlier.retracted
            way = earlier._replace(named=named, retracted=retracted)
        distinct[key] = bindings, way
    if len(distinct) > MAX_MATCHES:
        raise too_ambiguous()
    return list(distinct.values())


class View:
    """The words and facts that are left after some retractions."""

    def __init__(
        self, line: Line, takers: Sequence[Firing], memory: WorkingMemory, spans: Mapping[str, int]
    ) -> None:
        self._takers = takers
        self._memory = memory
        self._spans = spans
        self._seen = 0
        self._standing: set[Fact] = set()
        self.hidden: set[Fact] = set()
        self.line = line.without(_taken(takers)) if takers else line

    def catch_up(self, firings: Sequence[Firing]) -> None:
        """Take in the facts of new firings, and hide those that were built on retracted words."""
        self._memory.hidden = self.hidden
        for firing in firings[self._seen :]:
            if self._takers and not self._stands(firing):
                self.hidden.update(set(firing.asserted) - self._standing)
                continue
            for fact in firing.asserted:
                self._standing.add(fact)
                self.hidden.discard(fact)
                name = fact[0]
                if name in self._spans and not self._memory.was_retracted(fact):
                    for span in self._span(fact, firing):
                        self.line = self.line.with_fact(fact_symbol(name), span)
        self._seen = len(firings)

    def _stands(self, firing: Firing) -> bool:
        """Return whether a firing could still have happened. Other words may bear it out."""
        rule = firing.rule
        if firing.way and firing.way.retracted:
            # An idiom outlives the words that it took, until a later rule retracts it in turn.
            later = [taker for taker in self._takers if taker.rule.salience < rule.salience]
            return not firing.way.retracted & _taken(later)
        if self.hidden.intersection(firing.premises) and not holds(
            rule.condition, self._memory, firing.bindings
        ):
            return False
        return firing.line.where is self.line.where or any(
            bindings.items() <= firing.bindings.items()
            for bindings, _ in match_templates(rule, self.line)
        )

    def _span(self, fact: Fact, firing: Firing) -> Iterator[Span]:
        name, args = fact
        at = self._spans[name] if self._spans[name] >= 0 else len(args) - 2
        positions, others = args[at : at + 2], args[:at] + args[at + 2 :]
        way, line = firing.way, self.line
        if way and way.found and positions == tuple(map(firing.bindings.get, (START, END))):
            # Positions count words, and would blur the halves of "its" read as "it is".
            yield Span(lowest(way.found), way.found.bit_length(), others, way.named or way.found)
        elif len(positions) == 2:
            words = [line.position(slot) for slot in range(lowest(line.last))]
            first, last = positions
            if first in words and last in words[words.index(int(first)) :]:
                start, end = words.index(int(first)), len(words) - words[::-1].index(int(last))
                yield Span(start, end, others, between(start, end))


def _taken(takers: Sequence[Firing]) -> int:
    taken = 0
    for taker in takers:
        taken |= taker.way.retracted if taker.way else 0
    return taken

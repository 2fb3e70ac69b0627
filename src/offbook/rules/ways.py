"""How a line matches a template: which words were found, captured and marked for retraction.

This costs more than `matches`, so only rules that need the details pay for it, and only once
they are known to match. Ways that differ in nothing that a rule can see are merged.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import zip_longest
from operator import or_
from typing import NamedTuple

from offbook.errors import OffbookError
from offbook.facts.arithmetic import equal
from offbook.facts.language import Variable
from offbook.facts.store import Atom
from offbook.rules.line import Line, Span, between, bits, is_fact, lowest
from offbook.rules.template import (
    Absent,
    AnyWord,
    AnyWords,
    Capture,
    Choice,
    Occurs,
    Retracting,
    Series,
    Shared,
    Spanned,
    Template,
    Word,
)
from offbook.words.readings import spell_out
from offbook.words.tokens import as_typed

MAX_WAYS = 32  # that end at one gap; captures could otherwise multiply them without bound
MAX_STEPS = 100_000
_ANYWHERE = -1  # as a set of gaps

Bound = tuple[tuple[str, Atom], ...]


class Way(NamedTuple):
    """A match up to the gap `end`. The other numbers are sets of slots."""

    end: int
    found: int = 0
    named: int = 0  # found by something other than a wildcard
    retracted: int = 0
    captured: int = 0
    capturing: int = 0  # found so far by the capture that is open
    bound: Bound = ()
    reread: tuple[tuple[int, str], ...] = ()  # words of the open capture, in the reading matched


class _Within(NamedTuple):
    retracting: bool = False
    capture: bool = False


def find_ways(templates: Sequence[Template], line: Line) -> list[Way]:
    """Return the ways in which all the templates match at once, leftmost first.

    A way that captures only a part of what another does is left out: `mulled wine` is not `wine`.
    """
    search = _Search(line)
    ways = search.join_all(search.whole(template) for template in templates)
    longest: set[int] = set()
    for captured in sorted({way.captured for way in ways}, key=int.bit_count, reverse=True):
        search.spend(len(longest) // 20)  # comparing is far cheaper than a step
        if all(captured & ~other for other in longest):
            longest.add(captured)
    ways = [way for way in ways if way.captured in longest]
    if search.wild:
        ways = [way._replace(bound=_as_typed(way.bound, search.wild, line)) for way in ways]
    return sorted(ways, key=lambda way: (lowest(way.found), way.found))


def _as_typed(bound: Bound, wild: set[str], line: Line) -> Bound:
    return tuple((k, as_typed(str(v), line.text) if k in wild else v) for k, v in bound)


class _Search:
    def __init__(self, line: Line) -> None:
        self._line = line
        self._size = lowest(line.last)
        self._steps = 0
        self.wild: set[str] = set()  # the variables that capture wildcards

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise too_ambiguous()

    def whole(self, node: Template) -> list[Way]:
        while isinstance(node, Shared):
            node = node.part
        if isinstance(node, Occurs):
            return self._occurrences(node, _Within())
        ways = self._extend(node, [Way(0)], _Within(), self._line.last)
        return [way for way in ways if way.end == self._size]

    def join_all(self, operands: Iterable[list[Way]]) -> list[Way]:
        first, *rest = list(operands) or [[Way(0)]]
        for ways in rest:
            first = self._merge(_join(one, other) for one in first for other in ways)
        return first

    def _extend(
        self, node: Template, ways: list[Way], within: _Within, ends: int = _ANYWHERE
    ) -> list[Way]:
        """Return the ways that go on from these through an expression.

        Only those that stop at one of `ends` are of use, so others may be left out.
        """
        if not ways:
            return []
        line = self._line
        match node:
            case Word(word):
                at = line.where.get(word, 0)
                ways = [_take(way, way.end + 1, within) for way in ways if at >> way.end & 1]
                if within.capture and at != line.likeliest.get(word):
                    return [way._replace(reread=(*way.reread, (way.end - 1, word))) for way in ways]
                return ways
            case AnyWord():
                return self._merge(
                    _take(way, end, within, named=0)
                    for way in ways
                    for end in bits(node.step(line, 1 << way.end))
                )
            case AnyWords():
                return self._run_on(ways, within, ends)
            case Spanned():
                return self._through_spans(node, ways, within)
            case Series(parts):
                for part, following in zip_longest(parts, parts[1:]):
                    stops = ends if following is None else self._starts(following)
                    ways = self._extend(part, ways, within, stops)
                return ways
            case Choice(parts):
                return self._merge(
                    way for part in parts for way in self._extend(part, ways, within, ends)
                )
            case Occurs():
                found = self._occurrences(node, within)
                joined = self._merge(
                    _join(way, one) if not one.found or lowest(one.found) >= way.end else None
                    for way in ways
                    for one in found
                )
                return self._run_on(joined, None, ends)
            case Absent():
                return ways if node.step(line, 1) else []
            case Retracting(part):
                return self._extend(part, ways, within._replace(retracting=True), ends)
            case Capture(part):
                ways = self._extend(part, ways, within._replace(capture=True), ends)
                # A wildcard may hold a stranger's name, which is not ours to respell.
                if is_wild := isinstance(part, AnyWord | AnyWords):
                    self.wild.add(node.variable)
                slots = line.typed if is_wild else line.slots
                return self._merge(_close(way, node.variable, slots) for way in ways)
            case Shared(part):
                return self._extend(part, ways, within, ends)

    def _starts(self, node: Template) -> int:
        """Return the gaps at which an expression might start."""
        match node:
            case Word(word):
                return self._line.where.get(word, 0)
            case Choice(parts):
                return reduce(or_, map(self._starts, parts), 0)
            case Series((part, *_)) | Retracting(part) | Capture(part) | Shared(part):
                return self._starts(part)
        return _ANYWHERE

    def _through_spans(self, node: Spanned, ways: list[Way], within: _Within) -> list[Way]:
        starting: dict[int, list[Span]] = {}
        for span in filter(node.accepts, self._line.find(node.name)):
            starting.setdefault(span.start, []).append(span)
        return self._merge(
            _take_span(way, node, span, within)
            for way in ways
            for span in starting.get(way.end, ())
        )

    def _occurrences(self, node: Occurs, within: _Within) -> list[Way]:
        """Return the tightest stretches that hold every operand."""
        gaps = between(0, self._size + 1)
        return self.join_all(
            self._merge(
                Way(way.found.bit_length(), *way[1:])
                for way in self._extend(part, [*map(Way, bits(gaps & self._starts(part)))], within)
            )
            for part in node.parts
        )

    def _run_on(self, ways: list[Way], within: _Within | None, ends: int) -> list[Way]:
        """Carry ways to each later end. The words passed count as found unless in a stretch."""
        arriving: dict[int, list[Way]] = {}
        for way in ways:
            arriving.setdefault(way.end, []).append(way)
            ends |= 1 << way.end
        reached: list[Way] = []
        carried: list[Way] = []
        for gap in bits(ends & between(min(arriving, default=self._size), self._size + 1)):
            moved = [
                _take(way, gap, within, named=0) if within else Way(gap, *way[1:])
                for way in carried
            ]
            carried = self._merge(moved + arriving.get(gap, []))
            reached += carried
        return reached

    def _merge(self, ways: Iterable[Way | None]) -> list[Way]:
        ending: dict[int, dict[object, Way]] = {}
        for way in ways:
            self.spend(1)
            if way:
                alike = ending.setdefault(way.end, {})
                key = way.found & -way.found, way.found.bit_length(), way.capturing, way.bound
                alike[key] = (_join(alike[key], way) or way) if key in alike else way
        merged: list[Way] = []
        for alike in ending.values():
            kept = list(alike.values())
            if len(kept) > MAX_WAYS:
                # The latest starts fit any stretch that the others do, so no match is lost.
                kept.sort(key=lambda way: -(way.found & -way.found or self._line.last))
            merged += kept[:MAX_WAYS]
        return merged


def too_ambiguous() -> OffbookError:
    cause = "the line matches a template in too many ways"
    return OffbookError("too-ambiguous", cause, "Say it in fewer words.")


def _take(way: Way, end: int, within: _Within, named: int = -1, retracted: int = -1) -> Way:
    taken = between(way.end, end)
    return Way(
        end,
        way.found | taken,
        way.named | (taken & named),
        way.retracted | (taken & retracted) if within.retracting else way.retracted,
        way.captured,
        way.capturing | taken if within.capture else way.capturing,
        way.bound,
        way.reread,
    )


def _take_span(way: Way, node: Spanned, span: Span, within: _Within) -> Way | None:
    way = _take(way, span.end, within, named=span.words, retracted=span.words)
    pairs = zip(node.args, span.args, strict=False)
    bound = tuple((wanted.name, arg) for wanted, arg in pairs if isinstance(wanted, Variable))
    if not bound:
        return way
    return _join(way, Way(0, captured=0 if is_fact(node.name) else span.words, bound=bound))


def _close(way: Way, variable: str, slots: list[str]) -> Way | None:
    first = max(lowest(way.capturing), 0)
    words = slots[first : way.capturing.bit_length()]
    for at, word in way.reread:
        words[at - first] = word
    capture = Way(0, captured=way.capturing, bound=((variable, spell_out(words)),))
    return _join(way._replace(capturing=0, reread=()), capture)


def _join(one: Way, other: Way) -> Way | None:
    """Return both ways as one, or None if they give a variable two values."""
    bound = one.bound
    if other.bound and other.bound != bound:
        values = dict(bound)
        if not all(equal(values.setdefault(name, value), value) for name, value in other.bound):
            return None
        bound = tuple(sorted(values.items()))
    return Way(
        max(one.end, other.end),
        one.found | other.found,
        one.named | other.named,
        one.retracted | other.retracted,
        one.captured | other.captured,
        one.capturing | other.capturing,
        bound,
        one.reread or other.reread,
    )

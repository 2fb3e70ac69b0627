"""The facts of one utterance, and the record of how each came to be."""

from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from contextlib import suppress

from msgspec import Struct

from offbook.errors import OffbookError
from offbook.facts.evaluate import Bindings
from offbook.facts.store import Arguments, Atom, FactStore
from offbook.rules.book import Fact, Rule
from offbook.rules.line import Line
from offbook.rules.ways import Way, find_ways

MAX_READS = 100_000


class OverworkedError(Exception):
    """The rules have done more for one line than any that settle would."""


class WorkingMemory(FactStore):
    """A draft of the scene's facts, so that a line which is refused leaves the scene as it was."""

    hidden: AbstractSet[Fact] = frozenset()  # from the rule in hand, by retraction
    changes: list[tuple[bool, Fact]] = []  # each assertion (true) and retraction, in order
    assigned: list[tuple[str, str, Atom]] = []
    by_word: dict[str, dict[Atom, list[Arguments]]] = {}
    reads: int = 0

    def named(self, name: str) -> Iterator[Arguments]:
        for args in super().named(name):
            self._spend(1)
            if not self.hidden or (name, args) not in self.hidden:
                yield args

    def near(self, name: str, first: Atom | None) -> Iterable[Arguments]:
        # A long line has many facts about its words, and a rule asks about one word at a time.
        if isinstance(first, int) and name in self.by_word:
            return self.by_word[name].get(first, ())
        return self.named(name)

    def give(self, name: str, facts: list[Arguments]) -> None:
        """Take some facts that each start with a word's position, and that no rule changes."""
        self.relations[name], self.by_word[name] = facts, {}
        for args in facts:
            self.by_word[name].setdefault(args[0], []).append(args)

    def add(self, name: str, *args: Atom) -> bool:
        self.changes.append((True, (name, args)))
        self._detach(name)
        return super().add(name, *args)

    def remove(self, name: str, *args: Atom) -> None:
        self.changes.append((False, (name, args)))
        self._detach(name)
        super().remove(name, *args)

    def set(self, thing: str, variable: str, value: Atom) -> None:
        self.assigned.append((thing, variable, value))
        self._spend(1 + len(self.things) // 100)
        self.things = {**self.things, thing: dict(self.things.get(thing, {}))}
        super().set(thing, variable, value)

    def was_retracted(self, fact: Fact) -> bool:
        """Return whether a fact that was asserted here is now gone."""
        name, args = fact
        return name in self.relations and args not in self.relations[name]

    def _detach(self, name: str) -> None:
        self.relations[name] = known = list(self.relations.get(name, ()))
        self._spend(1 + len(known) // 100)  # copying is far cheaper than matching

    def _spend(self, reads: int) -> None:
        self.reads += reads
        if self.reads > MAX_READS:
            raise OverworkedError


class Firing(Struct, gc=False):
    """One time that a rule fired."""

    rule: Rule
    line: Line  # as the rule saw it
    bindings: Bindings
    way: Way | None = None  # only for rules that need the details
    premises: Sequence[Fact] = ()
    asserted: Sequence[Fact] = ()
    retracted: Sequence[Fact] = ()

    def words(self) -> int:
        """Return the slots that its templates matched, wildcards apart unless captured."""
        ways = [self.way] if self.way else []
        # The rule has fired, so it is too late to refuse the line for want of the details.
        with suppress(OffbookError):
            ways = ways or find_ways(self.rule.templates, self.line)
            for template in self.rule.tested.values():
                ways += find_ways([template], self.line)
        words = 0
        for way in ways:
            words |= way.named | way.captured
        return words

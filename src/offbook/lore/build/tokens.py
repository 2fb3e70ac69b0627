"""Making sure that a token goes wherever its words do, marked or not."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from offbook.lore.model import Line


class Secrets:
    """The marked words of every token, as lemmas."""

    def __init__(self, phrases: Iterable[tuple[str, tuple[str, ...]]]) -> None:
        self._by_last: dict[str, set[tuple[str, tuple[str, ...]]]] = defaultdict(set)
        for token, lemmas in phrases:
            self._by_last[lemmas[-1]].add((token, lemmas))
        self._last = frozenset(self._by_last)

    def within(self, lemmas: Iterable[str]) -> set[str]:
        """Return the tokens whose words are all among some lemmas."""
        said = set(lemmas)
        found = (entry for last in said & self._last for entry in self._by_last[last])
        return {token for token, phrase in found if said.issuperset(phrase)}

    def guard(self, line: Line, said: tuple[str, ...]) -> Line:
        """Return a line with the tokens of its question's words, and of those `said` in answer."""
        if self._last.isdisjoint(line.about + said):
            return line
        needs = self.within(line.about).union(line.needs)
        gives = self.within(line.about + said).union(line.gives) - needs
        return replace(line, needs=tuple(sorted(needs)), gives=tuple(sorted(gives)))

"""Making sure that a token goes wherever its words do, marked or not."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from offbook.lore.giveaways import token_giveaways
from offbook.lore.model import KEPT, Line, Lore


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


def with_hints(lore: Lore) -> Lore:
    """Note where a token's words are shortened or derived: "the mill", "a poisoner".

    Such a line waits while the token is locked. It may be about something else, so it does not
    give the token.
    """
    locks = lore.lockable
    if locks.isdisjoint(lore.token_words):
        return lore
    named_in = token_giveaways(lore, KEPT).named_in

    def hints(*texts: str) -> set[str]:
        return locks.intersection(token for text in texts for token in named_in(text))

    def hinted(line: Line) -> Line:
        sentence = lore.sentences[line.sentence]
        whole = [sentence.text] if sentence.testimony.voice else []  # a voice tells all of it
        found = hints(line.question, line.answer, line.full, *whole)
        return replace(line, hints=tuple(sorted(found - {*line.needs, *line.gives})))

    lines = map(hinted, lore.lines)
    sentences = (replace(each, hints=tuple(sorted(hints(each.text)))) for each in lore.sentences)
    return replace(lore, lines=tuple(lines), sentences=tuple(sentences))

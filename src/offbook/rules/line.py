"""An utterance as templates see it.

A set of slots, or of the gaps between them, is the bits of an integer. Gap `i` comes before
slot `i`, so a line of `n` slots has the gaps 0 to `n`.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from offbook.facts.store import Arguments, Atom
from offbook.words.numbers import find_numbers

NUMBER = "@number"

# A list's entries under their first slot: the slots that follow, and what the entry stands for.
WordList = dict[str, list[tuple[tuple[str, ...], Atom]]]


class Chunk(Struct, frozen=True, gc=False):
    """What was typed between two spaces. Slots are counted from the chunk's start."""

    triggers: int  # see `Index`
    slots: tuple[str, ...]
    typed: tuple[str, ...]  # the slots before spelling was repaired
    others: tuple[tuple[int, str], ...] = ()
    joined: int = 0  # slots that continue the word before


class Span(NamedTuple):
    """A list's entry, a number or a fact, and the gaps around it."""

    start: int
    end: int
    args: Arguments
    words: int  # the slots that it was built on


class Line(Struct, gc=False):
    """Never changed once made, but for its caches: a new fact or a retraction gives a new line."""

    chunks: Sequence[Chunk]
    lists: Mapping[str, WordList]
    where: dict[str, int]  # the slots that hold each word, in any reading
    likeliest: dict[str, int]  # the same for the likeliest reading alone
    last: int  # the final gap, as a bit
    joined: int
    spans: dict[str, Sequence[Span]]  # those of facts, and a cache for lists
    matched: dict[tuple[int, int, int], int]  # a cache for shared sub-expressions
    text: str = ""
    facts_added: int = 0

    @property
    def slots(self) -> list[str]:
        return [slot for chunk in self.chunks for slot in chunk.slots]

    @property
    def typed(self) -> list[str]:
        return [slot for chunk in self.chunks for slot in chunk.typed]

    def position(self, slot: int) -> int:
        """Return which word a slot belongs to, counting from 1 as `tokenize` does."""
        return slot + 1 - (self.joined & between(0, slot + 1)).bit_count()

    def find(self, name: str) -> Sequence[Span]:
        """Return the spans of a list, a WordNet entry, the numbers or a fact."""
        if name not in self.spans:
            self.spans[name] = list(self._numbers() if name == NUMBER else self._entries(name))
        return self.spans[name]

    def with_fact(self, name: str, span: Span) -> "Line":
        spans = {**self.spans, name: [*self.spans.get(name, ()), span]}
        return replace(self, spans=spans, facts_added=self.facts_added + 1)

    def without(self, retracted: int) -> "Line":
        """Return the bare words of the line, of which those retracted only fill wildcards."""
        retracted |= (retracted << 1 & self.joined) | (retracted & self.joined) >> 1
        where = {word: at & ~retracted for word, at in self.where.items()}
        likeliest = where
        if self.likeliest is not self.where:
            likeliest = {word: at & ~retracted for word, at in self.likeliest.items()}
        return replace(self, where=where, likeliest=likeliest, spans={}, matched={}, facts_added=0)

    def as_typed(self) -> "Line":
        """Return the line in its likeliest reading alone."""
        if self.where is self.likeliest:
            return self
        facts = {name: spans for name, spans in self.spans.items() if is_fact(name)}
        return replace(self, where=self.likeliest, spans=facts, matched={})

    def _entries(self, name: str) -> Iterator[Span]:
        entries = self.lists.get(name, {})
        for word, starts in self.where.items():
            for rest, value in entries.get(word, ()):
                fitting = starts
                for offset, slot in enumerate(rest, 1):
                    fitting &= self.where.get(slot, 0) >> offset
                for start in bits(fitting):
                    end = start + 1 + len(rest)
                    yield Span(start, end, (value,), between(start, end))

    def _numbers(self) -> Iterator[Span]:
        seen = [slot if self.where[slot] >> at & 1 else "" for at, slot in enumerate(self.slots)]
        for start, end, value in find_numbers(seen):
            yield Span(start, end, (value,), between(start, end))


def lay_out(chunks: Sequence[Chunk], lists: Mapping[str, WordList], text: str = "") -> Line:
    likeliest: dict[str, int] = {}
    others: list[tuple[str, int]] = []
    joined, bit = 0, 1
    for chunk in chunks:
        if chunk.others or chunk.joined:
            others += [(word, bit << offset) for offset, word in chunk.others]
            joined |= chunk.joined * bit
        for slot in chunk.slots:
            likeliest[slot] = likeliest[slot] | bit if slot in likeliest else bit
            bit += bit
    where = likeliest
    if others:
        where = dict(likeliest)
        for word, at in others:
            where[word] = where.get(word, 0) | at
    return Line(chunks, lists, where, likeliest, bit, joined, {}, {}, text)


def listed_words(lists: Mapping[str, WordList]) -> Iterator[str]:
    """Yield every word of every entry."""
    for entries in lists.values():
        yield from entries
        yield from (word for phrases in entries.values() for rest, _ in phrases for word in rest)


def fact_symbol(name: str) -> str:
    """Return what a fact is called among words and lists."""
    return f"{{{name}}}"


def is_fact(symbol: str) -> bool:
    return symbol.startswith("{")


def between(start: int, end: int) -> int:
    """Return the slots between two gaps."""
    return (1 << end) - (1 << start)


def lowest(mask: int) -> int:
    """Return the number of the lowest bit, or -1 if there is none."""
    return (mask & -mask).bit_length() - 1


def bits(mask: int) -> Iterator[int]:
    """Yield the numbers of the bits, lowest first."""
    while mask:
        yield lowest(mask)
        mask &= mask - 1

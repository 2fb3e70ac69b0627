"""Which rules a line could fire, found without looking at the others.

A set of rules is the bits of an integer. Each word has *triggers*: three such sets laid end to
end, of the rules whose first, second and third need it meets. A rule is a candidate when a
line's triggers together meet all three.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from offbook.rules.book import RuleBook
from offbook.rules.line import NUMBER, Chunk
from offbook.words.numbers import is_number
from offbook.words.readings import is_simple, read
from offbook.words.spelling import Speller
from offbook.words.tokens import plain_words

NEEDS = 3
_MAX_CHUNKS = 20_000


def as_set(numbers: Iterable[int]) -> int:
    mask = 0
    for number in numbers:
        mask |= 1 << number
    return mask


class Index:
    def __init__(self, book: RuleBook) -> None:
        self._size = size = len(book.rules)
        self._needed: dict[str, list[int]] = defaultdict(list)
        self._triggers: dict[str, int] = {}
        readers: dict[str, list[int]] = defaultdict(list)
        unneeded: list[int] = []
        for number, rule in enumerate(book.rules):
            for rank, need in enumerate(rule.needs[:NEEDS]):
                for symbol in need:
                    self._needed[symbol].append(rank * size + number)
            unneeded += range(len(rule.needs) * size + number, NEEDS * size, size)
            for name in rule.reads:
                readers[name].append(number)
        self.always = as_set(unneeded)  # the triggers of any line at all
        self.readers = {name: as_set(numbers) for name, numbers in readers.items()}
        self.negating = as_set(n for n, rule in enumerate(book.rules) if rule.negates)
        self._lists: dict[str, list[str]] = defaultdict(list)
        for name, entries in book.lists.items():
            for word in entries:
                self._lists[word].append(name)

    def triggers(self, symbol: str) -> int:
        """Return the triggers of a word or a fact."""
        found = self._triggers.get(symbol)
        if found is None:
            found = self.triggers(NUMBER) if is_number(symbol) else 0
            if symbol in self._needed or symbol in self._lists:
                for name in (symbol, *self._lists.get(symbol, ())):
                    found |= as_set(self._needed.get(name, ()))
                self._triggers[symbol] = found
        return found

    def candidates(self, triggers: int) -> int:
        return triggers & triggers >> self._size & triggers >> 2 * self._size


class Chunks(dict[str, Chunk]):
    """Typed text with no spaces, tokenized, respelled and indexed: a cache of bounded size."""

    def __init__(self, index: Index, speller: Speller) -> None:
        self._triggers = index.triggers
        self._mend = speller.mend
        self.spelled = lru_cache(_MAX_CHUNKS)(lambda spelling: self._read([spelling]))

    def __missing__(self, text: str) -> Chunk:
        if len(self) >= _MAX_CHUNKS:
            self.clear()
        words = plain_words(text)
        if len(words) == 1 and is_simple(word := self._mend(words[0])):
            chunk = Chunk(self._triggers(word), (word,), (words[0],))
        else:
            chunk = self._read([(word, self._mend(word)) for word in words])
        self[text] = chunk
        return chunk

    def _read(self, spellings: list[tuple[str, str]]) -> Chunk:
        slots: tuple[str, ...] = ()
        typed: tuple[str, ...] = ()
        others: tuple[tuple[int, str], ...] = ()
        joined = triggers = 0
        for word, repaired in spellings:
            reading = read(repaired)
            for offset, other in reading.others:
                others += ((len(slots) + offset, other),)
                triggers |= self._triggers(other)
            for slot in reading.slots:
                triggers |= self._triggers(slot)
            joined |= reading.joined << len(slots) + 1
            slots += reading.slots
            respelled = repaired != word and len(reading.slots) == 1
            typed += (word,) if respelled else reading.slots
        return Chunk(triggers, slots, typed, others, joined)

"""Finding known names and values in a line."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from offbook.words.tokens import plain_words, tokenize

T = TypeVar("T")


class Hit(NamedTuple, Generic[T]):
    start: int
    end: int
    found: T


@lru_cache(4096)
def _prefixes(text: str) -> tuple[str, ...]:
    return tuple(accumulate(tokenize(text)))


def key_of(text: str) -> str:
    """Return a phrase's words run together, so that `8 pm` is `8PM`."""
    return "".join(_prefixes(text)[-1:])


class Gazetteer(Generic[T]):
    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        """Of two entries with the same words, the later wins."""
        self._entries: dict[str, T] = {}
        self._prefixes: set[str] = set()
        for text, found in entries:
            if prefixes := _prefixes(text):
                self._entries[prefixes[-1]] = found
                self._prefixes.update(prefixes)

    def find(self, words: Sequence[str]) -> Iterator[Hit[T]]:
        """Yield the longest matches from left to right, none overlapping."""
        free = 0
        for start, run in enumerate(words):
            if start < free or run not in self._prefixes:
                continue
            longest, end = None, start + 1
            while run in self._prefixes:
                if run in self._entries:
                    longest = Hit(start, end, self._entries[run])
                run += words[end] if end < len(words) else " "
                end += 1
            if longest:
                free = longest.end
                yield longest


def span_of(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Return where words `start` to `end` of `tokenize(text)` stand in the text, if they do."""
    lower, at, spans = text.lower().replace("’", "'"), 0, []
    if len(lower) != len(text):
        return None
    for word in plain_words(text):
        at = lower.find(word, at)
        if at < 0:
            return None
        spans += [(at, at + len(word))] * len(tokenize(word))
        at += len(word)
    return spans[start][0], spans[end - 1][1]

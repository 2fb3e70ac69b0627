"""Finding known phrases in a line: the cast, things, values and secrets."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.morphology import morphology
from offbook.words.spelling import is_slip
from offbook.words.stems import singulars
from offbook.words.tokens import folded, tokenize

T = TypeVar("T")

_AND = re.compile(r"(?<=\w)(?:\s*&\s*|\s+(?:and|['’]?n['’]?)\s+)(?=\w)", re.IGNORECASE)
_HALF = 3  # letters
_TELLING = 5  # letters: one slip in a shorter word makes too many others


class Hit(NamedTuple, Generic[T]):
    start: int
    end: int
    found: T


@lru_cache(4096)
def key_of(text: str) -> str:
    """Return a phrase's words run together, so that `8 pm` is `8PM`."""
    return "".join(tokenize(text))


class Phrases(Generic[T]):
    """Finds phrases in any case and spacing.

    Unless `exact`, it also finds them with any accents or plural, and with "and" for "&".
    """

    def __init__(self, entries: Iterable[tuple[str, T]], exact: bool = False) -> None:
        entries = (
            entries if exact else [(x, found) for text, found in entries for x in with_and(text)]
        )
        self._forms = _itself if exact else _forms
        self._entries: dict[str, list[T]] = {}
        self._prefixes: set[str] = set()
        forms = [([*map(self._forms, _words(text))], found) for text, found in entries]
        self._pairs: dict[str, list[tuple[str, T]]] = {}  # by their first word
        for words, found in () if exact else forms:
            if len(words) == 2 and len(words[1][0]) >= _TELLING:
                self._pairs.setdefault(words[0][0], []).append((words[1][0], found))
        # A phrase as it was written comes before another's singular, and a later before an earlier.
        for which in (0,) if exact else (-1, 0):
            for words, found in filter(lambda entry: entry[0], forms):
                prefixes = [*accumulate(each[which] for each in words)]
                self._entries.setdefault(prefixes[-1], []).append(found)
                self._prefixes.update(prefixes)
                for before, word in () if exact else zip(["", *prefixes], words, strict=False):
                    self._prefixes.update(before + start for start, _ in halves(word[which]))

    @staticmethod
    def named(phrases: Mapping[str, Iterable[str]]) -> "Phrases[str]":
        """Return a finder of several phrases for each name."""
        return Phrases((text, name) for name, texts in phrases.items() for text in texts)

    def find(self, words: Sequence[str]) -> Iterator[Hit[T]]:
        """Yield the longest matches from left to right, none overlapping."""
        free = 0
        for start in range(len(words) if self._entries else 0):
            if start >= free and (hits := self._starting(words, start)):
                free = hits[-1].end
                yield hits[-1]

    def named_in(self, text: str) -> Iterator[T]:
        """Yield what each phrase in a text stands for, even if it is inside another."""
        words = tokenize(text) if self._entries else []
        hits = (hit for start in range(len(words)) for hit in self._starting(words, start))
        return iter(dict.fromkeys(hit.found for hit in hits))

    def _starting(self, words: Sequence[str], start: int) -> list[Hit[T]]:
        """Return the matches that start at a word, the best last."""
        hits: list[Hit[T]] = []
        runs: Sequence[str] = ("",)
        for at in range(start, len(words)):
            longer = [run + form for run in runs for form in self._forms(words[at])]
            if not (runs := [run for run in longer if run in self._prefixes]):
                break
            for run in reversed(runs):
                hits += [Hit(start, at + 1, found) for found in self._entries.get(run, ())]
        # The speller leaves real words alone, but after "chai", "late" is "latte".
        if words[start] in self._pairs and start + 1 < len(words) and not hits:
            pairs, typed = self._pairs[words[start]], words[start + 1]
            return [Hit(start, start + 2, found) for word, found in pairs if is_slip(word, typed)]
        return hits


@lru_cache(4096)
def halves(word: str) -> list[tuple[str, str]]:
    """Return where a player may put a space in a word: `broad sword`, `ak 47`, not `her ring`."""

    def is_word(half: str) -> bool:
        return len(half) >= _HALF and half not in FUNCTION_WORDS and morphology().is_word(half)

    cuts = ((word[:at], word[at:]) for at in range(1, len(word)))
    return [
        (a, b) for a, b in cuts if a[-1].isdigit() != b[0].isdigit() or (is_word(a) and is_word(b))
    ]


def with_and(text: str) -> list[str]:
    """Return a name with each way to write its "and": `fish & chips`, `fish n chips`."""
    return [_AND.sub(each, text) for each in (" and ", " n ", " ")] if _AND.search(text) else [text]


@lru_cache(4096)
def _words(text: str) -> list[str]:
    return tokenize(text)


def _itself(word: str) -> tuple[str, ...]:
    return (word,)


@lru_cache(50_000)
def _forms(word: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(folded, (word, *singulars(word)))))

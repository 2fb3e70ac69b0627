"""Repair of any single slip, and of stretched letters, toward a story's words."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from enum import IntEnum
from functools import cached_property
from itertools import product, takewhile
from operator import eq

from offbook.words.chat import CHAT
from offbook.words.morphology import morphology
from offbook.words.stems import singulars
from offbook.words.tokens import EXPANSIONS, folded

MIN_LETTERS = 3  # anything shorter is one slip away from too many words
MAX_LETTERS = 60
_MAX_RUNS = 6
_LONG = 7  # letters
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"

_RUN = re.compile(r"((.)\2+)")


class _Slip(IntEnum):
    """What befell a letter, the commonest first."""

    STRETCHED = 1
    SWAPPED = 2
    DROPPED = 3
    ADDED = 4
    WRONG = 5
    DOUBLED = 6  # the wrong letters were, as in "machiatto"


class Speller:
    """Knows a story's words. Where two repairs are as likely, the word given first wins."""

    def __init__(self, words: Iterable[str]) -> None:
        self._is_word = morphology().is_word
        self._lexicons = [_Lexicon(words)]

    def preferring(self, words: Iterable[str]) -> "Speller":
        """Return a speller that also knows these words, and tries them first."""
        wider = copy(self)
        wider._lexicons = [_Lexicon(words), *self._lexicons]
        return wider

    def repair(self, word: str) -> str:
        """Return the story's word that was meant. A real word or a known one is never changed."""
        if word in EXPANSIONS or word in CHAT or self._is_word(word):
            return word
        for known in self._lexicons:
            if found := known.get(word) or (not word.isascii() and known.get(folded(word))):
                return found[1]
        # In another alphabet there is no telling a real word from a slip.
        if not (MIN_LETTERS <= len(word) <= MAX_LETTERS and word.isascii() and word.isalpha()):
            return word
        if any(singular in known for singular in singulars(word) for known in self._lexicons):
            return word
        # "gooood" is nearer to "good" than to "god".
        repairs = [
            (slip, order, -len(near), known[near])
            for order, known in enumerate(self._lexicons)
            for slip, near in known.near(word)
        ]
        if repairs:
            return min(repairs)[-1][1]
        if word.endswith("s") and not word.endswith("ss"):  # a story may list only the singular
            singular = word[:-1]
            if singular != (meant := self.repair(singular)) and len(singular) > MIN_LETTERS:
                return meant + "s"
        return word

    def mend(self, word: str) -> str:
        """Repair one of `plain_words`, keeping the ending of a possessive or a contraction."""
        body, apostrophe, ending = word.partition("'")
        if apostrophe and (ending == "t" or any(word in known for known in self._lexicons)):
            return word
        return self.repair(body) + apostrophe + ending


class _Lexicon(dict[str, tuple[int, str]]):
    """Each word's rank and spelling, under that spelling and under its plainest one."""

    def __init__(self, words: Iterable[str]) -> None:
        self.update((word, (rank, word)) for rank, word in enumerate(dict.fromkeys(words)) if word)
        for word in [word for word in self if not (word.isascii() and word.isalpha())]:
            self.setdefault(folded(word), self[word])
        for short, full in EXPANSIONS.items():
            if all(word in self for word in full):
                self.setdefault(short, (len(self), short))

    @cached_property
    def _index(self) -> tuple[dict[tuple[int, str], list[str]], dict[str, str]]:
        """Words by each half, and with no letter doubled. Most lines have no slip to need it."""
        by_half: dict[tuple[int, str], list[str]] = {}
        undoubled: dict[str, str] = {}
        for word in self:
            if word.isascii() and word.isalpha():
                if len(word) >= _LONG:
                    undoubled.setdefault(_RUN.sub(r"\2", word), word)
                for half in _halves(word, len(word)):
                    by_half.setdefault(half, []).append(word)
        return by_half, undoubled

    def near(self, word: str) -> Iterator[tuple[_Slip, str]]:
        """Yield each known word that one slip turns into this one."""
        by_half, undoubled = self._index
        for known in self.keys() & _unstretched(word):
            yield _Slip.STRETCHED, known
        if known := undoubled.get(_RUN.sub(r"\2", word), ""):
            yield _Slip.DOUBLED, known
        for length in range(len(word) - 1, len(word) + 2):
            for half in _halves(word, length):
                for known in by_half.get(half, ()):
                    if slip := _slip(known, word):
                        yield slip, known


def _halves(word: str, length: int) -> tuple[tuple[int, str], tuple[int, str]]:
    """Return a word's start and its end, of which any one slip leaves one whole."""
    half = (length - 1) // 2
    return (length, word[:half]), (-length, word[len(word) - half :])


def is_slip(meant: str, typed: str) -> bool:
    """Whether one slip turns a word into another."""
    return meant != typed and bool(_slip(meant, typed))


def _slip(meant: str, typed: str) -> _Slip | None:
    at = sum(takewhile(bool, map(eq, meant, typed)))
    is_short = len(typed) == MIN_LETTERS  # says too little about a word to stand every slip
    meant, typed = meant[at:], typed[at:]
    if meant[1:] == typed:
        return _Slip.DROPPED if at or not is_short else None
    if meant == typed[1:]:
        return None if is_short else _Slip.ADDED
    if meant[1:] == typed[1:]:
        return _Slip.WRONG if not is_short or meant[0] in _beside(typed[0]) else None
    return _Slip.SWAPPED if meant[1::-1] + meant[2:] == typed else None


def _beside(letter: str) -> str:
    at = _KEYBOARD.index(letter)
    return _KEYBOARD[max(at - 1, 0) : at + 2]


def _unstretched(word: str) -> list[str]:
    """Return the word with each run of a letter cut to one or two, in every combination."""
    parts = _RUN.split(word)
    if not 0 < len(parts) // 3 <= _MAX_RUNS:
        return []
    options = [
        (before + letter, before + 2 * letter)
        for before, letter in zip(parts[::3], parts[2::3], strict=False)
    ]
    return [*map("".join, product(*options, parts[-1:]))]

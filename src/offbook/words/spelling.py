"""Repair of any single slip, and of stretched letters, toward a story's words."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import product
from string import ascii_lowercase

from offbook.words.chat import CHAT
from offbook.words.morphology import morphology
from offbook.words.stems import singulars
from offbook.words.tokens import EXPANSIONS, folded

MIN_LETTERS = 3  # anything shorter is one slip away from too many words
MAX_LETTERS = 60
_MAX_RUNS = 6
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"

_RUN = re.compile(r"((.)\2+)")


class Speller:
    """Knows a story's words. Where two repairs are as likely, the word given first wins."""

    def __init__(self, words: Iterable[str]) -> None:
        self._is_word = morphology().is_word
        self._lexicons = [_lexicon(words)]

    def preferring(self, words: Iterable[str]) -> "Speller":
        """Return a speller that also knows these words, and tries them first."""
        wider = copy(self)
        wider._lexicons = [_lexicon(words), *self._lexicons]
        return wider

    def repair(self, word: str) -> str:
        """Return the story's word that was meant. A real word or a known one is never changed."""
        if word in EXPANSIONS or word in CHAT or self._is_word(word):
            return word
        for known in self._lexicons:
            if word in known:
                return known[word][1]
        # In another alphabet there is no telling a real word from a slip.
        if not (MIN_LETTERS <= len(word) <= MAX_LETTERS and word.isascii() and word.isalpha()):
            return word
        if any(singular in known for singular in singulars(word) for known in self._lexicons):
            return word
        for slips in _slips(word):
            for known in self._lexicons:
                if near := known.keys() & slips:
                    # "gooood" is nearer to "good" than to "god".
                    return known[min(near, key=lambda each: (-len(each), known[each]))][1]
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


def _lexicon(words: Iterable[str]) -> dict[str, tuple[int, str]]:
    """Return each word's rank and spelling, under that spelling and under its plainest one."""
    known = {word: (rank, word) for rank, word in enumerate(dict.fromkeys(words)) if word}
    for word in [word for word in known if not (word.isascii() and word.isalpha())]:
        known.setdefault(folded(word), known[word])
    for short, full in EXPANSIONS.items():
        if all(word in known for word in full):
            known.setdefault(short, (len(known), short))
    return known


def _slips(word: str) -> Iterator[list[str]]:
    """Yield what may have been meant, a kind of slip at a time, the commonest kind first."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    is_short = len(word) == MIN_LETTERS
    yield _unstretched(word)
    yield [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2]]
    # Three letters without the first say too little about a word.
    yield [head + letter + tail for head, tail in cuts[is_short:] for letter in ascii_lowercase]
    yield [head + tail[1:] for head, tail in cuts[:-1] if not is_short]
    yield [
        head + letter + tail[1:]
        for head, tail in cuts[:-1]
        for letter in (_beside(tail[0]) if is_short else ascii_lowercase)
    ]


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

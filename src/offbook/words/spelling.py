"""Repair of transposed, dropped, doubled and stretched letters, toward a story's words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from string import ascii_lowercase

from offbook.words.morphology import morphology
from offbook.words.tokens import EXPANSIONS

MIN_LETTERS = 3  # anything shorter is one slip away from too many words
MAX_LETTERS = 60
_MAX_RUNS = 6

_RUN = re.compile(r"((.)\2+)")


class Speller:
    """Knows a story's words. Where two repairs are as likely, the word given first wins."""

    def __init__(self, words: Iterable[str]) -> None:
        self._is_word = morphology().is_word
        self._ranks = ranks = {word: rank for rank, word in enumerate(words) if word}
        for short, full in EXPANSIONS.items():
            if all(word in ranks for word in full):
                ranks.setdefault(short, len(ranks))
        self._by_outline: dict[tuple[str, int, str], list[str]] = defaultdict(list)
        for word in ranks:
            self._by_outline[word[0], len(word), word[-1]].append(word)

    def repair(self, word: str) -> str:
        """Return the story's word that was meant. A real word or a known one is never changed."""
        ranks = self._ranks
        if word in ranks or word in EXPANSIONS or self._is_word(word):
            return word
        # In another alphabet there is no telling a real word from a slip.
        if not (MIN_LETTERS <= len(word) <= MAX_LETTERS and word.isascii() and word.isalpha()):
            return word
        if meant := ranks.keys() & _unstretched(word):
            # "gooood" is nearer to "good" than to "god".
            return min(meant, key=lambda known: (-len(known), ranks[known]))
        meant = ranks.keys() & _transposed(word) or ranks.keys() & self._undropped(word)
        return min(meant, key=ranks.__getitem__, default=word)

    def _undropped(self, word: str) -> Iterator[str]:
        for known in self._by_outline.get((word[0], len(word) + 1, word[-1]), ()):
            letters = iter(known)
            if all(letter in letters for letter in word) and known.isalpha():
                yield known
        yield from [word + letter for letter in ascii_lowercase]
        # Three letters without the first say too little about a word.
        if len(word) > MIN_LETTERS:
            yield from [letter + word for letter in ascii_lowercase]


def _unstretched(word: str) -> Iterable[str]:
    """Return the word with each run of a letter cut to one or two, in every combination."""
    parts = _RUN.split(word)
    if not 0 < len(parts) // 3 <= _MAX_RUNS:
        return ()
    options = [
        (before + letter, before + 2 * letter)
        for before, letter in zip(parts[::3], parts[2::3], strict=False)
    ]
    return map("".join, product(*options, parts[-1:]))


def _transposed(word: str) -> list[str]:
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]

"""Repair of transposed, dropped, doubled and stretched letters, toward a story's words."""

import re
from collections.abc import Iterable

from offbook.words.morphology import morphology
from offbook.words.tokens import EXPANSIONS

MIN_LETTERS = 3  # anything shorter is one slip away from too many words
MAX_LETTERS = 60

_REPEAT = re.compile(r"(.)(?=\1)")


class Speller:
    """Knows a story's words. Where two repairs are as likely, the word given first wins."""

    def __init__(self, words: Iterable[str]) -> None:
        self._is_word = morphology().is_word
        self._known = known = dict.fromkeys(words)
        known |= {short: None for short, full in EXPANSIONS.items() if known.keys() >= set(full)}
        targets = [word for word in known if _is_english(word) and len(word) <= MAX_LETTERS]
        self._by_skeleton: dict[str, list[str]] = {}
        for word in targets:
            self._by_skeleton.setdefault(_skeleton(word), []).append(word)
        self._by_dropped = {
            word[:at] + word[at + 1 :]: word
            for word in reversed(targets)
            # People seldom miss a first letter, and "ate" is no way to start "gate".
            for at in range(0 if len(word) > 4 else 1, len(word))
        }

    def repair(self, word: str) -> str:
        """Return the story's word that was meant. A real word or a known one is never changed."""
        if (
            word in self._known
            or word in EXPANSIONS
            or self._is_word(word)
            or not (MIN_LETTERS <= len(word) <= MAX_LETTERS and _is_english(word))
        ):
            return word
        return self._shrink(word) or self._transpose(word) or self._by_dropped.get(word, word)

    def _shrink(self, word: str) -> str | None:
        fits = []
        for known in self._by_skeleton.get(_skeleton(word), ()):
            letters = iter(word)
            if all(letter in letters for letter in known):
                fits.append(known)
        # "gooood" is nearer to "good" than to "god".
        return max(fits, key=len, default=None)

    def _transpose(self, word: str) -> str | None:
        for at in reversed(range(len(word) - 1)):
            if (swapped := word[:at] + word[at + 1] + word[at] + word[at + 2 :]) in self._known:
                return swapped
        return None


def _is_english(word: str) -> bool:
    # In another alphabet there is no telling a real word from a slip.
    return word.isascii() and word.isalpha()


def _skeleton(word: str) -> str:
    return _REPEAT.sub("", word)

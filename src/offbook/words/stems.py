"""The base forms of a word, with no knowledge of its part of speech."""

import re
from collections.abc import Iterable
from functools import lru_cache

from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.morphology import morphology

_WORDY = re.compile(r"[-.]*[^\W_]")
# For words that WordNet lacks, such as a story's own.
_PLURALS = (
    (re.compile(r"(?<=..[^s])s$"), ""),
    (re.compile(r"(?<=..)ies$"), "y"),
    (re.compile(r"(?<=..[sxzho])es$"), ""),
    (re.compile(r"(?<=..)ves$"), "f"),
    (re.compile(r"(?<=..)ves$"), "fe"),
)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return what `stole`, `steals` and `stealing` share. A word that is not English loses an s."""
    word = word.removesuffix("'s")
    for part in ("V", "N", "ADJ"):
        if stems := morphology().stems(word, part):
            return next((other for other in stems if other != word), word)
    return word if morphology().is_word(word) else singulars(word)[:2][-1]


@lru_cache(maxsize=50_000)
def singulars(word: str) -> tuple[str, ...]:
    """Return a word less any possessive, and then each noun whose plural it may be."""
    word = word.removesuffix("'s")
    found = morphology().stems(word, "N")
    if not found and word not in FUNCTION_WORDS:
        found = [ending.sub(plain, word) for ending, plain in _PLURALS]
    return tuple(dict.fromkeys([word, *found]))


def content(words: Iterable[str]) -> list[str]:
    """Return the stems of the words that are not mere grammar."""
    return [stem(word) for word in words if word not in FUNCTION_WORDS and _WORDY.match(word)]

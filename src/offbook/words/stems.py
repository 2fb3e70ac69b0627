"""One base form for a word, with no knowledge of its part of speech."""

from collections.abc import Iterable
from functools import lru_cache

from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.morphology import morphology


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return what `stole`, `steals` and `stealing` share. A word that is not English is kept."""
    word = word.removesuffix("'s")
    for part in ("V", "N", "ADJ"):
        if stems := morphology().stems(word, part):
            return next((other for other in stems if other != word), word)
    return word


def content(words: Iterable[str]) -> list[str]:
    """Return the stems of the words that are not mere grammar."""
    return [stem(word) for word in words if word not in FUNCTION_WORDS and word[0].isalnum()]

"""Words that mean the same, from WordNet: `mend`, `repair` and `fix`."""

from functools import cache, lru_cache

from offbook.words.families import roots
from offbook.words.morphology import read_extract


def synonyms(word: str) -> list[str]:
    """Return the words that share one of a word's commonest senses."""
    return _extract().get(word, "").split()


@lru_cache(maxsize=50_000)
def kin(word: str) -> frozenset[str]:
    """Return a word, those that it is made from, and its synonyms."""
    return roots(word).union([word], synonyms(word))


@cache
def _extract() -> dict[str, str]:
    return read_extract("synonyms", dict[str, str])

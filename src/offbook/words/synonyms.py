"""Words that mean the same or the opposite, from WordNet: `mend`, `repair`, `fix` and `break`."""

import math
from functools import cache, lru_cache

from offbook.words.families import roots
from offbook.words.morphology import read_extract

_BROADER = 0.4  # the weight of "move" beside "walk"


def synonyms(word: str) -> list[str]:
    """Return the words that share one of a word's commonest senses."""
    return _extract("synonyms").get(word, "").split()


@lru_cache(maxsize=50_000)
def kin(word: str) -> frozenset[str]:
    """Return a word, those that it is made from, and its synonyms."""
    return roots(word).union([word], synonyms(word))


def antonyms(word: str) -> set[str]:
    """Return the opposites of a word, in any sense."""
    return {*_extract("antonyms").get(word, "").split()}


def verb_kinship(one: str, other: str) -> float:
    """Return 1 for verbs that share their commonest sense, and less as the link is farther."""
    own, its = _senses(one), _senses(other)
    return math.sqrt(max((own[x] * its[x] for x in own.keys() & its.keys()), default=0))


@lru_cache(4096)
def _senses(verb: str) -> dict[str, float]:
    """Return a verb's senses, and those that they are a way of, each with its weight."""
    found: dict[str, float] = {}
    for rank, chain in enumerate(_extract("verbs").get(verb, "").split(), 2):
        for step, sense in enumerate(chain.split(">")):
            found[sense] = max(found.get(sense, 0), 2 / rank * _BROADER**step)
    return found


@cache
def _extract(name: str) -> dict[str, str]:
    return read_extract(name, dict[str, str])

"""Words that are made from one another: `poison`, `poisoned`, `poisoner` and `unpoisonous`.

Two words are of a family if their `roots` meet. WordNet says which English words are made from
which, so that a corner is no kind of corn. Any other word is taken apart by its spelling.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.morphology import PARTS_OF_SPEECH, morphology, read_extract
from offbook.words.stems import singulars
from offbook.words.tokens import folded

PREFIXES = word_set("un re non dis mis de anti ex over under out pre")
SUFFIXES = word_set(
    """
    ed ing er est or ess ist ism ian ean an ite ese ish ic ical al ial ous ious y ly ful less like
    ness hood ship dom ry ery age ment able ible ive ation ion ance ence ity ise ize ify en let ling
    ette esque ward wards some ee eer craft
    """
)

_DEPTH = 4  # steps from a word to its farthest root
_SHORTEST = 3
_LONGEST = 40
_DOUBLES = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")  # before a vowel: `hop` gives `hopped`
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")


@lru_cache(maxsize=50_000)
def roots(word: str) -> frozenset[str]:
    """Return a lower-case word, its base forms, and all that those are made from."""
    return _with_sources({*base_forms(word)})


def noun_roots(word: str) -> frozenset[str]:
    """Return the roots of a word that is known to be a noun: a rose did not rise."""
    is_listed = morphology().stems(word, "N")
    return _with_sources({*map(folded, singulars(word))}) if is_listed else roots(word)


def _with_sources(forms: set[str]) -> frozenset[str]:
    found = level = forms
    for _ in range(_DEPTH):
        level = {source for each in level for source in _sources(each)} - found
        found = found | level
    return frozenset(found)


def base_forms(word: str) -> list[str]:
    """Return a word, and each that it may be an inflection of."""
    word = word.removesuffix("'s")
    if word.endswith("in") and not morphology().is_word(word) and morphology().is_word(f"{word}g"):
        word += "g"  # smugglin'
    stems = [stem for part in PARTS_OF_SPEECH for stem in morphology().stems(word, part)]
    forms = [word, *singulars(word), *(stem for stem in stems if _is_spelled_so(stem, word))]
    return [*dict.fromkeys(map(folded, forms))]


def without_affix(word: str) -> Iterator[tuple[str, str]]:
    """Yield each affix that a word seems to have, with what it would have been added to."""
    for prefix in sorted(PREFIXES):
        if word.startswith(prefix) and len(word) - len(prefix) >= _SHORTEST:
            yield f"{prefix}-", word.removeprefix(prefix)
    for size in range(1, min(len(word) - _SHORTEST + 1, 6)):
        if (suffix := word[-size:]) not in SUFFIXES:
            continue
        rest, before_vowel = word[:-size], suffix[0] in "aeiouy"
        bases = [] if before_vowel and _DOUBLES.fullmatch(rest) else [rest]
        bases += [f"{rest}e"] * before_vowel + [f"{rest[:-1]}y"] * rest.endswith("i")
        bases += [rest[:-1]] * (before_vowel and rest[-1] == rest[-2] and rest[-1] not in "lsfz")
        bases += [f"{rest}a", f"{rest}ia"] * (suffix in ("an", "ian", "ese"))
        yield from ((f"-{suffix}", base) for base in bases)


def _is_spelled_so(stem: str, word: str) -> bool:
    """Detaching an ending takes `stared` for a form of `star`, and `wines` of `win`."""
    ending = word.removeprefix(stem)
    if ending == "es":
        return stem.endswith(_TAKES_ES)
    return not (ending in ("ed", "ing", "er", "est") and _DOUBLES.fullmatch(stem))


def _sources(word: str) -> Iterator[str]:
    if morphology().is_word(word):
        yield from _derivations().get(word, "").split()
    elif len(word) <= _LONGEST:
        # A name is as likely to end in -y as a coined word is: Milly is no mill.
        bases = (base for affix, base in without_affix(word) if affix != "-y")
        yield from (x for base in bases if base not in FUNCTION_WORDS for x in base_forms(base))


@cache
def _derivations() -> dict[str, str]:
    return read_extract("derivations", dict[str, str])

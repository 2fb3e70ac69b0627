"""The other ways in which players type a list's entry. The speller mends only single words."""

from collections.abc import Iterator
from itertools import product

import regex

from offbook.words.morphology import morphology
from offbook.words.phrases import with_and
from offbook.words.readings import slots
from offbook.words.tokens import folded, plain_words

_LONGEST = 4  # words: a longer entry is a saying, and would have too many spellings
_PART = 3  # letters, at least, in each half of a word that is split
_RUNS = regex.compile(r"\d+|\D+")


def spellings(text: str) -> Iterator[tuple[str, ...]]:
    """Yield the slots of an entry with and without its accents, apostrophes, spaces and "and"."""
    for wording in with_and(text):
        words = plain_words(wording)
        plain = [*map(folded, words)]
        yield from (slots(" ".join(each)) for each in (words, plain))
        if len(words) > _LONGEST:
            continue
        for gaps in product((" ", ""), repeat=len(words) - 1):
            yield slots("".join(map(str.__add__, plain, (*gaps, ""))))
        for at, word in enumerate(plain):
            for other in _taken_apart(word, at < len(plain) - 1):
                yield slots(" ".join([*plain[:at], other, *plain[at + 1 :]]))


def _taken_apart(word: str, may_own: bool) -> Iterator[str]:
    is_word = morphology().is_word
    if may_own and word.endswith("s"):
        yield f"{word[:-1]}'s"
    if not word.isalpha():
        yield " ".join(_RUNS.findall(word))
    for at in range(_PART, len(word) - _PART + 1):
        if is_word(word[:at]) and is_word(word[at:]):
            yield f"{word[:at]} {word[at:]}"

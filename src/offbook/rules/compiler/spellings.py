"""The other ways in which players type a list's entry. The speller mends only single words."""

from collections.abc import Iterator
from itertools import product

from offbook.words.phrases import halves, with_and
from offbook.words.readings import slots
from offbook.words.tokens import folded, plain_words

_LONGEST = 4  # words: a longer entry is a saying, and would have too many spellings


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
            others = [*map(" ".join, halves(word))]
            others += [f"{word[:-1]}'s"] if word.endswith("s") and plain[at + 1 :] else []
            yield from (slots(" ".join([*plain[:at], x, *plain[at + 1 :]])) for x in others)

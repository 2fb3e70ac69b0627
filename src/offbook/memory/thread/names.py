"""Words bound to things."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.syntax.parse import Parse
from offbook.syntax.stances import Mention, mentions_of
from offbook.words.phrases import Phrases
from offbook.words.spelling import Speller
from offbook.words.tokens import tokenize

_SHORT = 3  # letters: a slip in so short a name is not repaired
_SEVERAL = range(2, 6)  # of a thing; a larger number is more often a price or a time


class Named(NamedTuple):
    """What learned play keeps of a mention."""

    thing: str
    start: int
    end: int
    number: int = 1
    is_refused: bool = False


def named(mentions: Sequence[Mention]) -> list[Named]:
    return [
        Named(str(thing), start, end, int(n) if n in _SEVERAL else 1, stance == "declined")
        for thing, stance, n, start, end, *_ in mentions
    ]


@lru_cache(4096)
def own_name(thing: str) -> str:
    """Return a type's name as words: `SinkBasin` and `sink_basin` give `sink basin`."""
    return " ".join(tokenize(regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", thing)))


class Names:
    """Reads lines that no `Hearer` has: recorded ones, and the characters' own."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.phrases: Phrases[str] = Phrases(names.items())
        words = [word for name in names for word in name.split() if len(word) > _SHORT]
        self._mend = lru_cache(16384)(Speller(words).mend) if words else str

    def read(self, text: str) -> tuple[Parse, list[Named]]:
        parse = Parse(text, self._mend)
        return parse, named(mentions_of(parse, list(self.phrases.find(parse.words))))

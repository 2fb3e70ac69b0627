"""What hearing finds in a line, as moves keep it: the things that it names, and its manner."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.hearing.parts import parts_of
from offbook.hearing.utterance import Part
from offbook.syntax.parse import Parse
from offbook.syntax.purposes import purpose_of
from offbook.syntax.stances import Mention, Stance, mentions_of
from offbook.words.phrases import Phrases
from offbook.words.spelling import Speller
from offbook.words.tokens import tokenize

_SHORT = 3  # letters: a slip in so short a name is not repaired
_SEVERAL = range(2, 6)  # of a thing; a larger number is more often a price or a time


class Named(NamedTuple):
    """What moves keep of a mention."""

    thing: str
    start: int
    end: int
    number: int = 1
    stance: Stance = "wanted"

    @property
    def is_refused(self) -> bool:
        return self.stance == "declined"


class Heard(NamedTuple):
    parse: Parse
    things: list[Named]
    manner: list[str]  # what holds in any words, such as "asks". The first is the line's gist

    @classmethod
    def of(cls, parse: Parse, parts: Sequence[Part], mentions: Sequence[Mention]) -> "Heard":
        things = [
            Named(str(thing), start, end, int(n) if n in _SEVERAL else 1, stance)
            for thing, stance, n, start, end, *_ in mentions
        ]
        manner = [_gist(parse, parts, things), *(f"ends {part.mood}" for part in parts[-1:])]
        manner += [each for part in parts for each in (part.mood, f"seeks {part.sought}")]
        manner += [each.stance for each in things] or ["no thing"]
        manner += ["negates"] * bool(parse.negations)
        manner += [] if parse.verdict is None else ["says yes" if parse.verdict else "says no"]
        return cls(parse, things, [*dict.fromkeys(manner)])


def _gist(parse: Parse, parts: Sequence[Part], things: Sequence[Named]) -> str:
    if parse.verdict is False:
        return "a no"
    if any(part.mood == "asks" for part in parts):
        return "a question"
    if parse.verdict:
        return "a yes"
    is_order = any(purpose_of(parse, each, ()) == "order" for each in parse.clauses)
    return "a request" if is_order or any(x.stance == "wanted" for x in things) else "a remark"


@lru_cache(4096)
def own_name(thing: str) -> str:
    """Return a type's name as words: `SinkBasin` and `sink_basin` give `sink basin`."""
    return " ".join(tokenize(regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", thing)))


class Names:
    """Hears lines that no `Hearer` has: recorded ones, and the characters' own."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.phrases: Phrases[str] = Phrases(names.items())
        words = [word for name in names for word in name.split() if len(word) > _SHORT]
        self._mend = lru_cache(16384)(Speller(words).mend) if words else str
        self.hear = lru_cache(1024)(self._hear)

    def _hear(self, text: str) -> Heard:
        parse = Parse(text, self._mend)
        mentions = mentions_of(parse, list(self.phrases.find(parse.words)))
        return Heard.of(parse, parts_of(parse, None), mentions)

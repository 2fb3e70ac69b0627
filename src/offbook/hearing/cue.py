"""A cue: an example, a written choice or a recorded line, as a typed line is compared with it."""

from functools import lru_cache
from typing import NamedTuple

from offbook.arrays import Floats, Ints
from offbook.hearing.parts import whole_of
from offbook.hearing.utterance import Part
from offbook.syntax.parse import Parse
from offbook.words.encoder import unpack

PARSED = 4096  # cues whose parse is kept


class Cue(NamedTuple):
    part: Part
    vector: Floats | None = None
    pieces: Floats | None = None  # a vector for each of its word pieces
    answer: Floats | None = None  # the meaning of what is said to it

    @classmethod
    def of(cls, text: str, packed: Ints | None, answer: Ints | None = None) -> "Cue":
        """`packed` has the vector of `cue_text`, and below that any of its pieces."""
        if packed is None:
            return cls(_whole(text))
        vectors = unpack(packed)
        pieces = vectors[1:] if len(vectors) > 1 else None
        return cls(_whole(text), vectors[0], pieces, None if answer is None else unpack(answer[0]))


def cue_text(text: str) -> str:
    """Return what is encoded of a cue."""
    return _whole(text).text


@lru_cache(PARSED)
def _whole(text: str) -> Part:
    return whole_of(Parse(text), None)

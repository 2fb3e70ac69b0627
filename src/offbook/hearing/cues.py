"""The vectors of a story's cues: its examples, its choices, and what recorded lines answered."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from msgspec import Struct

from offbook.arrays import Ints, ints
from offbook.hearing.likeness import Cue, cue_text
from offbook.words.encoder import WIDTH, Encoder, Packed, packed_by


class CueVectors(Struct, frozen=True):
    """For each text, a row for its meaning and then one for each of its word pieces."""

    texts: list[str]
    starts: Ints  # one more than there are texts
    rows: Ints

    @classmethod
    def of(cls, texts: Iterable[str], packed: Packed) -> "CueVectors":
        texts = [*dict.fromkeys(map(cue_text, texts))]
        rows = [np.zeros((0, WIDTH), np.int8), *(packed(text, True) for text in texts)]
        return cls(texts, ints(np.cumsum([*map(len, rows)])), np.concatenate(rows))


class Cues:
    """A text that was not known when the story was built is encoded when it is first met."""

    def __init__(
        self, stored: CueVectors | None, encoder: Encoder | None, kept: int = 20_000
    ) -> None:
        self._stored, self._packed = stored, packed_by(encoder) if encoder else None
        self._numbers = {text: n for n, text in enumerate(stored.texts)} if stored else {}
        self.cue = lru_cache(kept)(self._cue)

    def _cue(self, text: str, answer: str = "") -> Cue:
        return Cue.of(text, self._vectors(text), self._vectors(answer) if answer else None)

    def _vectors(self, text: str) -> Ints | None:
        if not self._packed:
            return None
        if self._stored and (number := self._numbers.get(cue_text(text))) is not None:
            return self._stored.rows[slice(*self._stored.starts[number : number + 2])]
        return self._packed(cue_text(text), True)

"""Lore indexed for typed questions: plain data, which a built story holds."""

from msgspec import Struct

from offbook.arrays import Ints


class Telling(Struct, frozen=True, array_like=True, gc=False):
    """Something that could answer a question: a whole sentence, or one line made from it."""

    sentence: int
    line: str  # the line's id; empty for the whole sentence
    words: tuple[str, ...]  # stems in order, with `@role` for each way of naming the cast
    implied: tuple[str, ...]  # what its pronouns stand for, and what its questions add
    heading: tuple[str, ...]
    inflected: tuple[str, ...]  # its words that are not stems, to repair spelling toward
    run: int  # tellings of one stretch of running prose share this
    paragraph: int
    tokens: tuple[str, ...] = ()  # all that the whole sentence holds
    me: str = ""  # the role that says "I" in it, and so the only one who can say it whole
    quotable: bool = True  # false if the author has banned or reworded a line of it


class Vectors(Struct, frozen=True):
    """What the encoder makes of each telling, packed. Many share a text, which is kept once."""

    whole: Ints  # a row for each text
    starts: Ints  # where each text's pieces begin, and last their count
    states: Ints
    cue_starts: Ints  # where each telling's cues begin: its heading, and then its questions
    cues: Ints
    # Which text each telling has, and which row each cue. Without these, none is shared.
    texts: Ints | None = None
    cue_rows: Ints | None = None

    def texts_of(self, tellings: Ints) -> Ints:
        return tellings if self.texts is None else self.texts[tellings]

    def rows_of(self, cues: Ints) -> Ints:
        return cues if self.cue_rows is None else self.cue_rows[cues]


class Voice(Struct, frozen=True):
    pronoun: str = ""
    unknown: tuple[str, ...] = ()  # their ways of saying "I don't know"
    unsure: tuple[str, ...] = ()  # and of asking whether {first} or {second} was meant
    remarks: dict[str, tuple[str, ...]] = {}  # their own, in place of testimony's stock lines


class LoreIndex(Struct, frozen=True):
    tellings: tuple[Telling, ...]
    voices: dict[str, Voice]
    synonyms: dict[str, tuple[str, ...]]  # for a stem, those of the lore that can mean the same
    vectors: Vectors | None = None

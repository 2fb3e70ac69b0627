"""The tellings that one character may give now, indexed.

A `Shelf` sees no other tellings: not even to count how rare a word is. So no score, and no reply,
can depend on a secret.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from offbook.arrays import Floats, Ints
from offbook.lore.ask.model import LoreIndex, Telling
from offbook.lore.ask.terms import is_topical
from offbook.lore.ask.traits import Traits, traits_of
from offbook.lore.deixis import answered
from offbook.lore.model import WRITTEN, Line, Lore, Sentence
from offbook.words.encoder import unit, unpack
from offbook.words.tokens import plain_words

_REACH = 6  # sentences either side that lend a sentence their words
_FADING = 0.8  # of a word, with each sentence between
_LEAST = 30  # a shelf with fewer tellings than this says too little of how rare a word is


class Shelf:
    def __init__(
        self,
        lore: Lore,
        index: LoreIndex,
        numbers: Ints,
        lines: Mapping[int, Sequence[Line]],
        made: Mapping[int, Sequence[Line]],
        who: str = "",
    ) -> None:
        """`lines` has each sentence's lines that the menu would answer, and `made` all of them."""
        self.lore, self.numbers, self.lines = lore, numbers, lines
        tellings: list[Telling] = [index.tellings[number] for number in numbers]
        self.tellings = tellings
        self.synonyms, self.vectors = index.synonyms, index.vectors
        self._made, self._who = made, who
        self._texts = index.vectors.texts_of(numbers) if index.vectors else numbers
        self.where: dict[Hashable, list[int]] = defaultdict(list)
        self.under: dict[str, list[int]] = defaultdict(list)
        for at, telling in enumerate(tellings):
            for term in {*telling.words, *telling.implied, *pairwise(telling.words)}:
                self.where[term].append(at)
            for word in telling.heading:
                self.under[word].append(at)
        self.topical = [{*filter(is_topical, each.words)} for each in tellings]
        self.places = {lore.sentences[each.sentence].id: at for at, each in enumerate(tellings)}
        self.topics = np.array([_topic(lore, each.sentence) for each in tellings])
        self.paragraphs = np.array([telling.paragraph for telling in tellings])
        self._openings = np.flatnonzero(np.diff(self.paragraphs, prepend=self.paragraphs[:1] - 1))
        self._sizes = np.diff(self._openings, append=len(tellings))
        runs = np.array([telling.run for telling in tellings])
        steps = np.arange(-_REACH, _REACH + 1)[:, None]
        places = np.arange(len(tellings)) + steps
        self._sources = places.clip(0, len(tellings) - 1)
        joined = (self._sources == places) & (runs[self._sources] == runs)
        self._shares = (joined * _FADING ** np.abs(steps)).astype(np.float32)

    def __len__(self) -> int:
        return len(self.tellings)

    @cached_property
    def spellings(self) -> list[str]:
        """Its words, for a speller to mend toward."""
        told = (x for at, x in enumerate(self.tellings) if not self.is_refusal(at))
        found = {word for each in told for word in (*each.words, *each.inflected)}
        found.update(word for x in self.asks.values() for line in x for word in plain_words(line))
        return sorted(word for word in found if word[0] != "@")

    @cached_property
    def asks(self) -> dict[int, list[str]]:
        """The lines that an author wrote to ask for a telling: its question, and its `@ask`."""
        found = {}
        # Of a sentence that is open only by its lines, the one that gives the most is asked for.
        by_gifts = sorted(
            range(len(self)), key=lambda at: len(x.gives) if (x := self._line(at)) else 0
        )
        for number, at in {self.tellings[at].sentence: at for at in by_gifts}.items():
            own = [x.question for x in self.lines.get(number, ()) if x.kind == WRITTEN]
            is_own = self.lore.is_own(number, self._who)
            if own := own + [*self.lore.sentences[number].testimony.asks] * is_own:
                found[at] = own
        return found

    @cached_property
    def wholes(self) -> Floats:
        """The meaning of each telling."""
        assert self.vectors
        return unpack(self.vectors.whole[self._texts])

    @cached_property
    def gists(self) -> Floats:
        """The meaning of each telling's paragraph."""
        return unit(np.add.reduceat(self.wholes, self._openings)).repeat(self._sizes, axis=0)

    @cached_property
    def cues(self) -> tuple[Floats, Ints]:
        """The meanings of each telling's heading and then its questions, and where each's start."""
        assert self.vectors
        first = self.vectors.cue_starts[self.numbers]
        sizes = self.vectors.cue_starts[self.numbers + 1] - first
        starts = np.cumsum([0, *sizes])
        cues = np.arange(starts[-1]) + (first - starts[:-1]).repeat(sizes)
        return unpack(self.vectors.cues[self.vectors.rows_of(cues)]), starts

    def pieces(self, at: int) -> Floats:
        """Return a vector for each word piece of a telling."""
        assert self.vectors
        start, end = self.vectors.starts[self._texts[at] : self._texts[at] + 2]
        return unpack(self.vectors.states[start:end])

    def text(self, at: int) -> str:
        """Return all that a telling may say: its sentence, or only one line of the menu."""
        line = self._line(at)
        subject = self.lore.subject(self.tellings[at].sentence)
        return answered(line.full) if line else self.lore.sentences[subject].text

    def is_refusal(self, at: int) -> bool:
        """Whether a telling's words are those of a sentence that it refuses to tell."""
        return self.lore.subject(self.tellings[at].sentence) != self.tellings[at].sentence

    def traits(self, at: int) -> Traits:
        line = self._line(at)
        made = [line] if line else self._made.get(self.lore.subject(self.tellings[at].sentence), ())
        return traits_of(self.text(at), tuple(answered(each.question) for each in made))

    def having(self, terms: Sequence[Hashable], index: Mapping[Any, list[int]]) -> Floats:
        """Return a row for each term, with 1 for each telling that an index lists under it."""
        found = np.zeros((len(terms), len(self)), np.float32)
        for row, term in zip(found, terms, strict=True):
            row[index.get(term, [])] = 1
        return found

    def rarity(self, found: Floats) -> Floats:
        rarity: Floats = np.log((max(len(self), _LEAST) + 1) / (found.sum(1) + 0.5))
        return rarity

    def nearby(self, found: Floats) -> Floats:
        """Let each telling take from its neighbours, the less the farther they are."""
        spread: Floats = (found.take(self._sources, axis=1) * self._shares).max(1)
        return spread

    def by_paragraph(self, found: Floats) -> Floats:
        return np.maximum.reduceat(found, self._openings, axis=1).repeat(self._sizes, axis=1)

    def before(self, at: int) -> int | None:
        """Return the telling before one in its topic."""
        return at - 1 if at and self.topics[at - 1] == self.topics[at] else None

    def beside(self, at: int) -> list[int]:
        """Return a telling and the nearest others of its paragraph."""
        near = range(max(at - 2, 0), min(at + 3, len(self)))
        return [each for each in near if self.paragraphs[each] == self.paragraphs[at]]

    def _line(self, at: int) -> Line | None:
        telling = self.tellings[at]
        made = self._made.get(telling.sentence, ()) if telling.line else ()
        return next((each for each in made if each.id == telling.line), None)


def _topic(lore: Lore, sentence: int) -> str:
    return lore.topics[lore.sentences[sentence].topic].name


class Fact(NamedTuple):
    """A telling that one character could give."""

    who: str
    shelf: Shelf
    at: int
    verdict: str = ""  # "yes" or "no", if it was a question that takes one
    certainty: float = 0  # that it bears that verdict out

    @property
    def sentence(self) -> Sentence:
        return self.shelf.lore.sentences[self.shelf.tellings[self.at].sentence]

"""Hearing taught acts in a line that no written rule has settled."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import regex

from offbook.arrays import Flags, Floats
from offbook.hearing.taught.features import Mention, Vocabulary, mentions, replaced, terms_of
from offbook.hearing.taught.model import VOTE, Taught
from offbook.rules.line import NUMBER, Line
from offbook.rules.memory import Firing
from offbook.rules.understander import Understander
from offbook.rules.understanding import Act, Guess
from offbook.rules.why import Likeness, Neighbour
from offbook.words.encoder import Encoder, unpack
from offbook.words.negation import denial
from offbook.words.readings import slots, spell_out
from offbook.words.stems import content, stem

_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+")
_MAX_SENTENCES = 3  # that are each heard for an act of their own
_MAX_SPLIT = 160  # characters: a longer line is heard only whole, to bound the cost of a turn
_CLEARLY = 0.5  # above the threshold, for a second act in one line
_OFTEN = 0.25  # an act with this share of negated examples is itself a kind of denial
_NEAREST = 3


class Reading(NamedTuple):
    """How well some words fit each act."""

    line: Line
    found: list[Mention]
    vector: Floats | None
    firings: Sequence[Firing]
    scores: Floats


class Verdict(NamedTuple):
    reading: Reading
    best: int
    accepted: bool
    note: str = ""


class Listener:
    """Holds nothing of any scene."""

    def __init__(self, taught: Taught, encoder: Encoder | None) -> None:
        if taught.weights.meaning is not None and encoder is None:
            raise ValueError("the examples were learned with an encoder that is not there")
        self.taught = taught
        self._encoder = encoder if taught.weights.meaning is not None else None
        self._templates = Understander(taught.templates)
        self._vocabulary = Vocabulary(taught.terms, taught.rarity)
        self._known = frozenset(taught.terms)
        self._off_topic = {slots(each.text) for each in taught.samples if not each.act}
        self._numbers = {act.name: number for number, act in enumerate(taught.acts)}
        self._negative = np.array([act.negative for act in taught.acts])
        beats = {None, *(beat for act in taught.acts for beat in act.beats)}
        self._active = {
            beat: np.array([not act.beats or beat in act.beats for act in taught.acts])
            for beat in beats
        }

    def hear(self, text: str, beat: str | None) -> Guess:
        """Return the act of the whole line, and then any other that one sentence clearly is."""
        active = self._active.get(beat, self._active[None])
        verdicts = [self._judge(text, active)]
        sentences = _SENTENCE_END.split(text.strip())
        if 1 < len(sentences) <= _MAX_SENTENCES and len(text) <= _MAX_SPLIT and not denial(text):
            parts = [self._judge(each, active, _CLEARLY) for each in sentences if slots(each)]
            verdicts += [part for part in parts if part.accepted]
        acts: dict[int, Act] = {}
        for verdict in verdicts:
            if verdict.accepted:
                acts.setdefault(verdict.best, self._act(verdict))
        return Guess(list(acts.values()), partial(self._explain, verdicts))

    def read(self, text: str) -> Reading:
        """Score a text for every act, with no regard to beats or negation."""
        weights = self.taught.weights
        line = self._templates.lay_out(text)
        found = mentions(line)
        numbers, values = self._vocabulary.vector(terms_of(line, found))
        scores = weights.bias + values @ weights.terms[numbers]
        vector = None
        if self._encoder and weights.meaning is not None:
            vector = self._encoder.encode(self._familiar(line, found)).vector
            scores += vector @ weights.meaning
        matched = self._templates.understand(text)
        scores[[self._numbers[act.act] for act in matched.acts]] += VOTE
        return Reading(line, found, vector, matched.firings, scores)

    def is_marked_off_topic(self, text: str) -> bool:
        """Return whether these very words are an example with no act."""
        return slots(text) in self._off_topic

    def _familiar(self, line: Line, found: Sequence[Mention]) -> str:
        """Return a line's words, with entries that no example has swapped for one that many do.

        The encoder cannot know that "Old Peculier" is a drink, but the story's list does.
        """
        words, stand_ins = line.slots, self.taught.stand_ins
        changes = [
            (span, stand_ins[name])
            for name, span in found
            if name != NUMBER
            and name in stand_ins
            and not self._known.issuperset(content(words[span.start : span.end]))
        ]
        return spell_out(replaced(words, changes))

    def _judge(self, text: str, active: Flags, margin: float = 0) -> Verdict:
        reading, denied = self.read(text), denial(text)
        if not denied:
            return self._best(reading, active & (self._negative < 1), margin)
        plain = self._best(reading, active, margin)
        fitting = np.array([not denied.heads.isdisjoint(act.denies) for act in self.taught.acts])
        fitting |= self._negative >= _OFTEN
        if fitting[plain.best]:
            return plain
        note = f"the line is negated, and no example of {self.taught.acts[plain.best].name} is so"
        if content(denied.rest.split()):
            rest = self._judge(denied.rest, active, margin)
            if rest.accepted:
                return rest._replace(note=f'only "{denied.rest}" is not negated')
        # What is denied often sounds most like the very act that it is not.
        other = self._best(reading, active & fitting, margin)
        return other if other.accepted else plain._replace(accepted=False, note=note)

    def _best(self, reading: Reading, allowed: Flags, margin: float) -> Verdict:
        best = int(np.where(allowed, reading.scores, -np.inf).argmax())
        accepted = bool(allowed[best] and reading.scores[best] >= self.taught.threshold + margin)
        top = int(reading.scores.argmax())
        if top == best or reading.scores[top] < self.taught.threshold:
            return Verdict(reading, best, accepted)
        # The runner-up to an act that cannot be heard must be a good fit in its own right.
        accepted &= bool(reading.scores[best] >= reading.scores[top] - _CLEARLY)
        note = f"{self.taught.acts[top].name} fits better, but not in this beat or this sense"
        return Verdict(reading, best, accepted, note)

    def _act(self, verdict: Verdict) -> Act:
        act, found = self.taught.acts[verdict.best], list(verdict.reading.found)
        args = []
        for name in act.lists:
            mention = next((each for each in found if each.list == name), None)
            found = [each for each in found if not mention or each.span != mention.span]
            args.append(mention.span.args[0] if mention else "")
        return Act(act.name, tuple(args))

    def _explain(self, verdicts: Sequence[Verdict]) -> tuple[Likeness, ...]:
        likenesses: dict[int, Likeness] = {}
        for verdict in sorted(verdicts, key=lambda each: not each.accepted):
            reading, name = verdict.reading, self.taught.acts[verdict.best].name
            rules = [f.rule for f in reading.firings if any(n == name for n, _ in f.asserted)]
            likeness = Likeness(
                str(self._act(verdict)),
                verdict.accepted,
                round(float(reading.scores[verdict.best]), 2),
                round(self.taught.threshold, 2),
                self._nearest(reading),
                tuple(dict.fromkeys(f"{rule.written[0]} ({rule.place})" for rule in rules)),
                verdict.note,
            )
            likenesses.setdefault(verdict.best, likeness)
        return tuple(likenesses.values())

    def _nearest(self, reading: Reading) -> tuple[Neighbour, ...]:
        if reading.vector is not None and self.taught.vectors is not None:
            likeness = unpack(self.taught.vectors) @ reading.vector
        else:
            said = set(map(stem, reading.line.slots))
            likeness = np.array([len(said & own) / len(said | own) for own in self._stems])
        nearest = [(self.taught.samples[at], likeness[at]) for at in _top(likeness)]
        return tuple(Neighbour(s.text, s.act, s.line, round(float(x), 2)) for s, x in nearest if x)

    @cached_property
    def _stems(self) -> list[set[str]]:
        return [set(map(stem, slots(sample.text))) for sample in self.taught.samples]


def _top(scores: Floats) -> list[int]:
    return [int(at) for at in np.argsort(-scores, kind="stable")[:_NEAREST]]

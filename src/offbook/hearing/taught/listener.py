"""Hearing taught acts in a line that no written rule has settled."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from offbook.arrays import Flags, Floats
from offbook.facts.store import Atom
from offbook.hearing.taught.features import Entry, Vocabulary, entries, replaced, terms_of
from offbook.hearing.taught.model import VOTE, Taught
from offbook.hearing.taught.orders import only_remarks, wares_of
from offbook.rules.line import NUMBER, Line
from offbook.rules.memory import Firing
from offbook.rules.understander import Understander
from offbook.rules.understanding import Act, Guess
from offbook.rules.why import Likeness, Neighbour
from offbook.syntax.parse import Parse
from offbook.syntax.stances import mentions_of
from offbook.words.chat import in_full
from offbook.words.encoder import Encoder, unpack
from offbook.words.phrases import Hit
from offbook.words.readings import slots, spell_out
from offbook.words.stems import content, stem

_MAX_SENTENCES = 3  # that are each heard for an act of their own
_MAX_SPLIT = 35  # words: a longer line is heard only whole, to bound the cost of a turn
_CLEARLY = 0.5  # above the threshold, for a second act in one line
_OFTEN = 0.25  # an act with this share of negated examples is itself a kind of denial
_NEAREST = 3


class Scores(NamedTuple):
    """How well some words fit each act."""

    line: Line
    found: list[Entry]
    vector: Floats | None
    firings: Sequence[Firing]
    by_act: Floats


class Verdict(NamedTuple):
    scores: Scores
    positions: Sequence[int]  # of the words that were scored
    allowed: Flags  # the acts that these words could be, in this beat and this sense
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
        self._examples = {_wording(each.text): each.act for each in taught.samples}
        self._numbers = {act.name: number for number, act in enumerate(taught.acts)}
        self._wares = cache(self._find_wares)
        self._negative = np.array([act.negative for act in taught.acts])
        beats = {None, *(beat for act in taught.acts for beat in act.beats)}
        self._active = {
            beat: np.array([not act.beats or beat in act.beats for act in taught.acts])
            for beat in beats
        }

    def hear(self, parse: Parse, beat: str | None) -> Guess:
        """Return the act of the whole line, and then any other that one sentence clearly is."""
        verdicts = [self.judge(parse, range(len(parse)), beat)]
        stops = [at + 1 for at, mark in enumerate(parse.marks[:-1]) if mark in (".", "?")]
        if 0 < len(stops) < _MAX_SENTENCES and len(parse) <= _MAX_SPLIT and not parse.negations:
            sentences = (range(*each) for each in pairwise([0, *stops, len(parse)]))
            judged = (self.judge(parse, each, beat, _CLEARLY) for each in sentences)
            verdicts += [each for each in judged if each.accepted]
        acts: dict[int, Act] = {}
        for verdict in verdicts:
            if verdict.accepted:
                acts.setdefault(verdict.best, self.act(parse, verdict))
        return Guess(list(acts.values()), partial(self.explain, parse, verdicts))

    def score(self, text: str) -> Scores:
        """Score a text for every act, with no regard to beats or negation."""
        weights = self.taught.weights
        line = self._templates.lay_out(text)
        found = entries(line)
        numbers, values = self._vocabulary.vector(terms_of(line, found))
        scores = weights.bias + values @ weights.terms[numbers]
        vector = None
        if self._encoder and weights.meaning is not None:
            vector = self._encoder.encode(self._familiar(line, found)).vector
            scores += vector @ weights.meaning
        matched = self._templates.understand(text)
        scores[[self._numbers[act.act] for act in matched.acts]] += VOTE
        return Scores(line, found, vector, matched.firings, scores)

    def example_act(self, text: str) -> str | None:
        """Return the act of the example with these very words, which is "" if it is off topic."""
        return self._examples.get(_wording(text))

    def judge(
        self, parse: Parse, positions: Sequence[int], beat: str | None, margin: float = 0
    ) -> Verdict:
        """Return the act that some of a line's words fit best."""
        active = self._active.get(beat, self._active[None])
        scores = self.score(" ".join(parse.words[at] for at in positions))
        if not (denied := parse.denial(positions)):
            verdict = self._best(scores, positions, active & (self._negative < 1), margin)
            if not only_remarks(parse, positions, self._wares(verdict.best)):
                return verdict
            allowed = verdict.allowed & (np.arange(len(active)) != verdict.best)
            note = "the line only remarks on what the act's examples ask for"
            return verdict._replace(allowed=allowed, accepted=False, note=note)
        plain = self._best(scores, positions, active, margin)
        fitting = np.array([not denied.heads.isdisjoint(act.denies) for act in self.taught.acts])
        fitting |= self._negative >= _OFTEN
        if fitting[plain.best]:
            return plain._replace(allowed=active & fitting)
        note = f"the line is negated, and no example of {self.taught.acts[plain.best].name} is so"
        if content(affirmed := [parse.words[at] for at in denied.rest]):
            rest = self.judge(parse, denied.rest, beat, margin)
            if rest.accepted:
                return rest._replace(note=f'only "{" ".join(affirmed)}" is not negated')
        # What is denied often sounds most like the very act that it is not.
        other = self._best(scores, positions, active & fitting, margin)
        declined = plain._replace(allowed=active & fitting, accepted=False, note=note)
        return other if other.accepted else declined

    def act(self, parse: Parse, verdict: Verdict) -> Act:
        """Return a verdict's act. Its arguments are the things wanted, before any only named."""
        act, line = self.taught.acts[verdict.best], verdict.scores.line
        if not act.lists:
            return Act(act.name)

        def position(slot: int) -> int:
            return verdict.positions[min(line.position(slot), len(verdict.positions)) - 1]

        things = {
            (position(span.start), position(span.end - 1) + 1): span
            for name, span in verdict.scores.found
            if name != NUMBER
        }
        hits = [Hit(*place, span.args[0]) for place, span in things.items()]
        stances = dict(
            zip(things.values(), (m.stance for m in mentions_of(parse, hits)), strict=True)
        )
        first = "declined" if act.negative >= _OFTEN else "wanted"
        found = [
            e
            for e in verdict.scores.found
            if stances.get(e.span) != "declined" or first != "wanted"
        ]
        found.sort(key=lambda entry: stances.get(entry.span, first) != first)
        args = []
        for name in act.lists:
            entry = next((each for each in found if each.list == name), None)
            found = [each for each in found if not entry or each.span != entry.span]
            args.append(entry.span.args[0] if entry else "")
        return Act(act.name, tuple(args))

    def order_of(self, thing: Atom, beat: str | None) -> Act | None:
        """Return the act whose examples order such a thing, if there is one."""
        active, line = (
            self._active.get(beat, self._active[None]),
            self._templates.lay_out(str(thing)),
        )
        lists = {entry.list for entry in entries(line)}
        for number, act in enumerate(self.taught.acts):
            if active[number] and lists.intersection(act.lists) and self._wares(number):
                return Act(act.name, tuple(thing if each in lists else "" for each in act.lists))
        return None

    def explain(self, parse: Parse, verdicts: Sequence[Verdict]) -> tuple[Likeness, ...]:
        likenesses: dict[int, Likeness] = {}
        for verdict in sorted(verdicts, key=lambda each: not each.accepted):
            scores, name = verdict.scores, self.taught.acts[verdict.best].name
            rules = [f.rule for f in scores.firings if any(n == name for n, _ in f.asserted)]
            likeness = Likeness(
                str(self.act(parse, verdict)),
                verdict.accepted,
                round(float(scores.by_act[verdict.best]), 2),
                round(self.taught.threshold, 2),
                self._nearest(scores),
                tuple(dict.fromkeys(f"{rule.written[0]} ({rule.place})" for rule in rules)),
                verdict.note,
            )
            likenesses.setdefault(verdict.best, likeness)
        return tuple(likenesses.values())

    def _find_wares(self, number: int) -> frozenset[str]:
        name = self.taught.acts[number].name
        return wares_of([each.text for each in self.taught.samples if each.act == name])

    def _familiar(self, line: Line, found: Sequence[Entry]) -> str:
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

    def _best(
        self, scores: Scores, positions: Sequence[int], allowed: Flags, margin: float
    ) -> Verdict:
        by_act, threshold = scores.by_act, self.taught.threshold
        best, top = int(np.where(allowed, by_act, -np.inf).argmax()), int(by_act.argmax())
        accepted = bool(allowed[best] and by_act[best] >= threshold + margin)
        if top == best or by_act[top] < threshold:
            return Verdict(scores, positions, allowed, best, accepted)
        # The runner-up to an act that cannot be heard must be a good fit in its own right.
        accepted &= bool(by_act[best] >= by_act[top] - _CLEARLY)
        note = f"{self.taught.acts[top].name} fits better, but not in this beat or this sense"
        return Verdict(scores, positions, allowed, best, accepted, note)

    def _nearest(self, scores: Scores) -> tuple[Neighbour, ...]:
        if scores.vector is not None and self.taught.vectors is not None:
            likeness = unpack(self.taught.vectors) @ scores.vector
        else:
            said = set(map(stem, scores.line.slots))
            likeness = np.array([len(said & own) / len(said | own) for own in self._stems])
        best = np.argsort(-likeness, kind="stable")[:_NEAREST]
        nearest = [(self.taught.samples[at], likeness[at]) for at in best]
        return tuple(Neighbour(s.text, s.act, s.line, round(float(x), 2)) for s, x in nearest if x)

    @cached_property
    def _stems(self) -> list[set[str]]:
        return [set(map(stem, slots(sample.text))) for sample in self.taught.samples]


def _wording(text: str) -> tuple[str, ...]:
    return tuple(in_full(slots(text)))

"""Reading a line: its things, its values, its speech act, and whether it asks for something."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from offbook.memory.phrases import END, START, UNKNOWN
from offbook.memory.thread.model import Binding, Language, RoleKinds
from offbook.memory.thread.moves import Move
from offbook.memory.thread.names import Named, Names
from offbook.memory.thread.slots import THING, frames
from offbook.syntax.parse import Parse
from offbook.syntax.stances import corrects
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.phrases import Hit, Phrases, key_of

_NUMBER = "{number}"
_BY_SCRAPS = 0.92  # so that half of the content words is just enough
_ASKS = -1.0  # log odds; a request that is missed does more harm than a remark taken for one
_TIE = 0.8  # of the likeliest variable: a value is given to each that comes this near
_ELICITS = 0.5
_LONGEST_ANSWER = 3  # words

Values = Callable[[str], Mapping[str, str]]  # for a thing or none, each variable's value now


class Bound(NamedTuple):
    """A line with its things and values found."""

    parse: Parse
    words: list[str]
    wording: list[str]  # the words, with a slot in the place of each thing and value
    things: list[Named]
    slots: list[Hit[str]]  # where it gives a variable's current value
    others: list[Hit[tuple[str, list[str]]]]  # other known values, with their variables
    thing: str  # what it is about: the first that could have been another, and is not refused


class Reading(NamedTuple):
    move: Move
    wording: list[str]
    topic: list[str]
    things: list[Named]
    asked: list[str]  # the things that it asks for
    corrects: bool = False
    told: Sequence[tuple[str, str]] = ()  # variable, value
    verdict: bool | None = None


class Binder:
    def __init__(self, binding: Binding) -> None:
        self.binding = binding
        self.names = Names(binding.names)
        self._values = Phrases(
            ((each.text, (each.text, each.variables)) for each in binding.values), exact=True
        )
        self._fixtures = frozenset(binding.fixtures)
        self._frames = frozenset(binding.frames)
        self._slotted = {frame.partition(": ")[0] for frame in binding.frames}

    def bind(self, role: str, parse: Parse, things: Sequence[Named], values: Values) -> Bound:
        words = [*map(parse.as_typed, range(len(parse)))]
        slots = []
        if role in self._slotted:
            slots = list(self._slots(role, words, values(self._subject(things))))
        taken = {at for hit in slots for at in range(hit.start, hit.end)}
        things = [each for each in things if taken.isdisjoint(range(each.start, each.end))]
        taken.update(at for each in things for at in range(each.start, each.end))
        others = [hit for hit in self._values.find(words) if taken.isdisjoint(range(*hit[:2]))]
        spans = [
            *slots,
            *((each.start, each.end, THING) for each in things if each.thing not in self._fixtures),
            *(
                (start, end, found[1][0])
                for start, end, found in others
                if self._is_slot(role, words, start, end, found[1])
            ),
        ]
        wording = words.copy()
        for start, end, slot in sorted(spans, reverse=True):
            wording[start:end] = [f"{{{slot}}}"]
        return Bound(parse, words, wording, things, slots, others, self._subject(things))

    def stale(self, role: str, bound: Bound) -> bool:
        """Whether a line has, where a slot would be, a value that is not the scene's."""
        return any(
            self._is_framed(role, variable, bound.words, start, end)
            for start, end, (_, variables) in bound.others
            for variable in variables
        )

    def _subject(self, things: Sequence[Named]) -> str:
        wanted = (each.thing for each in things if not each.is_refused)
        return next((thing for thing in wanted if thing not in self._fixtures), "")

    def _is_slot(
        self, role: str, words: list[str], start: int, end: int, variables: list[str]
    ) -> bool:
        return variables[0] in self.binding.spoken or any(
            self._is_framed(role, variable, words, start, end) for variable in variables
        )

    def _is_framed(self, role: str, variable: str, words: list[str], start: int, end: int) -> bool:
        return not self._frames.isdisjoint(frames(role, variable, words, start, end))

    def _slots(self, role: str, words: list[str], values: Mapping[str, str]) -> Iterator[Hit[str]]:
        for start, end, variables in held_values(words, values):
            fits = [
                (
                    len(self._frames.intersection(frames(role, each, words, start, end))),
                    n,
                    each,
                )
                for n, each in enumerate(variables)
            ]
            if (best := max(fits))[0]:
                yield Hit(start, end, best[2])


def held_values(words: Sequence[str], values: Mapping[str, str]) -> Iterator[Hit[list[str]]]:
    """Yield where a line gives a current value, with the variables that hold it."""
    line = "".join(words)
    holders: dict[str, tuple[str, list[str]]] = {}
    for variable, value in values.items():
        if (key := key_of(value)) in line:
            holders.setdefault(key, (value, []))[1].append(variable)
    return Phrases(holders.values(), exact=True).find(words) if holders else iter(())


def known_wording(bound: Bound, vocabulary: Mapping[str, int]) -> list[str]:
    known = [word if word in vocabulary or word[0] == "{" else UNKNOWN for word in bound.wording]
    numbers = (
        _NUMBER if typed[0].isdigit() else word
        for typed, word in zip(bound.wording, known, strict=True)
    )
    return list(numbers) or [UNKNOWN]


def terms_of(wording: Sequence[str]) -> list[str]:
    """Return a line's words and pairs of words."""
    return [*wording, *map(" ".join, pairwise([START, *wording, END]))]


def kind_of(kinds: RoleKinds | None, terms: Sequence[str]) -> str:
    rows = sorted(map(kinds.terms.__getitem__, kinds.terms.keys() & terms)) if kinds else []
    if not kinds or not rows:
        return UNKNOWN
    return kinds.kinds[int(kinds.centroids.take(rows, axis=0).sum(axis=0).argmax())]


def asking_cues(role: str, wording: Sequence[str], fixture: str) -> list[str]:
    """A fixture is judged apart: "your sword, for 5 coins" asks for coins and not for a sword."""
    asker = f"{role} {fixture}" if fixture else role
    return [asker, *(f"{asker}: {term}" for term in dict.fromkeys(terms_of(wording)))]


def value_cues(prompt: str, words: Sequence[str], start: int) -> list[str]:
    """What hints at the variable that a value is for: the question, and the words before it."""
    return [prompt, " ".join(words[max(start - 2, 0) : start]), *words[max(start - 1, 0) : start]]


class Reader:
    def __init__(self, language: Language, vocabulary: Mapping[str, int]) -> None:
        self._language = language
        self._vocabulary = vocabulary
        self.binder = Binder(language.binding)
        # Half precision is for storage: sums of it are many times slower.
        self._kinds = {
            role: replace(kinds, centroids=kinds.centroids.astype("float32"))
            for role, kinds in language.kinds.items()
        }

    def interpret(self, role: str, bound: Bound, prompt: str, acts: Sequence[str] = ()) -> Reading:
        """`prompt` is the general name of the move before; `acts` are what written rules found."""
        wording = known_wording(bound, self._vocabulary)
        kind = kind_of(self._kinds.get(role), [*terms_of(wording), *acts])
        asked = [each.thing for each in bound.things if self.asks(role, wording, each.thing)]
        topic = [
            word for word in bound.words if word in self._vocabulary and word not in FUNCTION_WORDS
        ]
        move = Move(role, kind=kind, thing=bound.thing)
        told, parse = list(self._told(bound, prompt)), bound.parse
        takes_back = bool(bound.things) and corrects(parse)
        return Reading(
            move, [*wording, *acts], topic, bound.things, asked, takes_back, told, parse.verdict
        )

    def familiarity(self, role: str, bound: Bound, worded: Container[str]) -> float:
        """Return how much of a line the players of its role put together, in any one kind of line.

        It is the share of its words and pairs that they used, times that of its content words.
        Of a kind that is not `worded`, privacy has left only scraps, so content words alone count.
        """
        kinds, wording = self._kinds.get(role), known_wording(bound, self._vocabulary)
        terms = [*dict.fromkeys(terms_of(wording))]
        known = [term for term in terms if kinds and term in kinds.terms and UNKNOWN not in term]
        if not kinds or not known:
            return 0
        used = kinds.centroids[[kinds.terms[term] for term in known]] > 0
        topical = {word for word in wording if word not in FUNCTION_WORDS}
        is_topical = [term in topical for term in known]
        content = used[is_topical].sum(0) / len(topical) if topical else 1
        is_scraps = [bool(topical) and kind not in worded for kind in kinds.kinds]
        return float((np.where(is_scraps, _BY_SCRAPS, used.sum(0) / len(terms)) * content).max())

    def asks(self, role: str, wording: Sequence[str], thing: str) -> bool:
        weights = self._language.asking
        cues = asking_cues(role, wording, thing if thing in self._language.binding.fixtures else "")
        return cues[0] in weights and sum(weights.get(cue, 0) for cue in cues) > _ASKS

    def _told(self, bound: Bound, prompt: str) -> Iterator[tuple[str, str]]:
        """Yield the values that a line gives: known ones, and new ones such as a player's name."""
        cues, spoken, words = self._language.cues, self._language.binding.spoken, bound.words

        def likelihoods(start: int, variables: Sequence[str]) -> dict[str, float]:
            hints = [cues[cue] for cue in value_cues(prompt, words, start) if cue in cues]
            return {each: sum(hint.get(each, 0) for hint in hints) for each in variables}

        given = set()
        for start, _, (value, variables) in bound.others:
            likely = likelihoods(start, [each for each in variables if each in spoken])
            for variable, likelihood in likely.items():
                if likelihood >= _TIE * max(likely.values()):
                    given.add(variable)
                    yield variable, value
        new = [at for at, word in enumerate(words) if word not in self._vocabulary]
        if 0 < len(new) <= _LONGEST_ANSWER and new[-1] - new[0] < _LONGEST_ANSWER:
            span = bound.parse.span(new[0], new[-1] + 1)
            hinted = {
                each for cue in value_cues(prompt, words, new[0]) for each in cues.get(cue, ())
            }
            for variable, likelihood in likelihoods(new[0], sorted(hinted - given)).items():
                if span and likelihood >= _ELICITS:
                    yield variable, bound.parse.text[slice(*span)]

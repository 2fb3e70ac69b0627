"""Reading a line: its kind, the values that it gives, and whether it asks for something."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from offbook.moves.binding import NUMBER, Binder, Bound
from offbook.moves.model import Language, RoleKinds
from offbook.moves.move import Move
from offbook.moves.names import Named
from offbook.syntax.stances import corrects, withdraws
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.markers import END, START, UNKNOWN

_BY_SCRAPS = 0.92  # so that half of the content words is just enough
_ASKS = -1.0  # log odds; a request that is missed does more harm than a remark taken for one
_TIE = 0.8  # of the likeliest variable: a value is given to each that comes this near
_ELICITS = 0.5
_LONGEST_ANSWER = 3  # words


class Reading(NamedTuple):
    move: Move
    wording: list[str]
    manner: list[str]
    topic: list[str]
    things: list[Named]
    asked: list[str]  # the things that it asks for
    corrects: bool = False
    told: Sequence[tuple[str, str]] = ()  # variable, value
    amount: float | None = None
    is_aside: bool = False  # it is like nothing that was recorded, and leaves the thread as it was


def known_wording(bound: Bound, vocabulary: Container[str]) -> list[str]:
    known = [word if word in vocabulary or word[0] == "{" else UNKNOWN for word in bound.wording]
    numbers = (
        f"{{{NUMBER}}}" if typed.lstrip("-.")[:1].isdigit() else word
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


def asking_cues(
    role: str, wording: Sequence[str], named: Named, fixtures: Container[str]
) -> list[str]:
    """A fixture is judged apart: "your sword, for 5 coins" asks for coins and not for a sword."""
    asker = f"{role} {named.thing}" if named.thing in fixtures else role
    terms = [f"{{{named.stance}}}", *dict.fromkeys(terms_of(wording))]
    return [asker, *(f"{asker}: {term}" for term in terms)]


def value_cues(prompt: str, words: Sequence[str], start: int) -> list[str]:
    """What hints at the variable that a value is for: the question, and the words before it."""
    return [prompt, " ".join(words[max(start - 2, 0) : start]), *words[max(start - 1, 0) : start]]


class Reader:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._vocabulary = frozenset(language.words)
        self.binder = Binder(language.binding)
        # Half precision is for storage: sums of it are many times slower.
        self._kinds = {
            role: replace(kinds, centroids=kinds.centroids.astype("float32"))
            for role, kinds in language.kinds.items()
        }

    def interpret(self, role: str, bound: Bound, prompt: str) -> Reading:
        """`prompt` is the general name of the move before."""
        wording = known_wording(bound, self._vocabulary)
        kind = kind_of(self._kinds.get(role), terms_of(wording))
        asked = [each.thing for each in bound.things if self.asks(role, wording, each)]
        topic = [
            word for word in bound.words if word in self._vocabulary and word not in FUNCTION_WORDS
        ]
        move = Move(role, kind=kind, thing=bound.thing)
        told = [*self._told(bound, prompt)]
        takes_back = corrects(bound.parse) if bound.things else withdraws(bound.parse)
        return Reading(
            move, wording, bound.manner, topic, bound.things, asked, takes_back, told, bound.amount
        )

    def familiarity(
        self, role: str, bound: Bound, worded: Container[str] | None
    ) -> tuple[float, str]:
        """Return how much of a line the players of its role put together in one kind, and which.

        It is the share of its words and pairs that they used, times that of its content words.
        Of a kind that is not `worded`, privacy has left only scraps, so content words alone count.
        """
        kinds, wording = self._kinds.get(role), known_wording(bound, self._vocabulary)
        terms = [*dict.fromkeys(terms_of(wording))]
        known = [term for term in terms if kinds and term in kinds.terms and UNKNOWN not in term]
        if not kinds or not known:
            return 0, UNKNOWN
        used = kinds.centroids[[kinds.terms[term] for term in known]] > 0
        topical = {word for word in wording if word not in FUNCTION_WORDS}
        is_topical = [term in topical for term in known]
        content = used[is_topical].sum(0) / len(topical) if topical else 1
        is_scraps = [
            bool(topical) and worded is not None and kind not in worded for kind in kinds.kinds
        ]
        shares = np.where(is_scraps, _BY_SCRAPS, used.sum(0) / len(terms)) * content
        return float(shares.max()), kinds.kinds[int(shares.argmax())]

    def asks(self, role: str, wording: Sequence[str], named: Named) -> bool:
        if named.is_refused:
            return False
        weights = self._language.asking
        cues = asking_cues(role, wording, named, self._language.binding.fixtures)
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

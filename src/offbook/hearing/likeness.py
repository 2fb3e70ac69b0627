"""Whether a typed line means the same as a cue: an example, a written choice or a recorded line."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats, Ints
from offbook.hearing import regression
from offbook.hearing.action_evidence import is_opposite, is_same_action
from offbook.hearing.cue import Cue
from offbook.hearing.cue_evidence import are_contrary, compared
from offbook.hearing.evidence import NO_MEANING, Evidence, of_part, overlap, scale
from offbook.hearing.utterance import Part
from offbook.syntax.grammar import FILLERS

_SHORTLIST = 3
SURELY = 6.0  # the odds of a line that has a cue's very words

_IDLE = FILLERS - {"right", "fine"} | {"a", "an", "the", "exactly", "mate", "friend", "sir"}
_SEVERAL, _ENOUGH = 2.5, 12  # cues for a regression: of each meaning on average, and in all
_NEAR = 0.4  # cosine: a second cue that is this near bears the first out


class Compared(NamedTuple):
    number: int  # of a meaning
    cue: Cue  # the nearest of its cues
    evidence: Evidence


class Meanings:
    """What a line may mean, each with its cues. They are searched all at once."""

    def __init__(self, cues: Sequence[Sequence[Cue]]) -> None:
        self.cues = cues
        self._every = [cue for own in cues for cue in own]
        self._starts = np.cumsum([0, *map(len, cues)])
        self._vectors = np.array([cue.vector for cue in self._every if cue.vector is not None])

    @cached_property
    def _by_stems(self) -> tuple[Ints, dict[str, list[int]]]:
        """With no encoder: how many stems each cue has, and the cues that have each stem."""
        with_stem: dict[str, list[int]] = {}
        for number, cue in enumerate(self._every):
            for stem in dict.fromkeys(cue.part.stems):
                with_stem.setdefault(stem, []).append(number)
        return np.array([len({*cue.part.stems}) for cue in self._every]), with_stem

    def nearest(self, part: Part, most: int) -> dict[int, list[float]]:
        """Return the nearest few meanings in order, each with the nearness of its cues."""
        if not self.cues:
            return {}
        if self._vectors.size and part.meaning:
            near = self._vectors @ part.meaning.vector
        else:
            sizes, with_stem = self._by_stems
            stems, shared = {*part.stems}, np.zeros(len(sizes))
            for stem in stems:
                shared[with_stem.get(stem, [])] += 1
            near = shared / np.maximum(sizes + len(stems) - shared, 1)
        order = np.argsort(-np.maximum.reduceat(near, self._starts[:-1]), kind="stable")
        return {n: near[slice(*self._starts[n : n + 2])].tolist() for n in order[:most].tolist()}

    def fits(self, part: Part) -> Floats | None:
        """Return how well a part fits each meaning, if they have cues enough for a regression."""
        if not part.meaning or len(self._vectors) < max(_SEVERAL * len(self.cues), _ENOUGH):
            return None
        owners = np.repeat(np.arange(len(self.cues)), np.diff(self._starts))
        return regression.fits(part.meaning.vector, self._vectors, owners)


def likeness(one: Cue, other: Cue) -> float:
    if one.vector is None or other.vector is None:
        return overlap({*one.part.stems}, {*other.part.stems})
    return float(one.vector @ other.vector)


def evidence(part: Part, meanings: Meanings, most: int = _SHORTLIST) -> list[Compared]:
    """Return the evidence that a part has each of the nearest few meanings, in their own order."""
    near, shared, found = meanings.nearest(part, most), of_part(part), []
    for number, own in sorted(near.items()):
        cues, best = meanings.cues[number], max(own)
        cue = cues[own.index(best)]
        rival = next((max(each) for other, each in near.items() if other != number), 0.15)
        known = {stem for each in cues for stem in each.part.stems}
        among: Evidence = {
            "nearest": best,
            "lead": best - rival,
            "leads": best > rival,
            "next nearest": max(sorted([0, *own])[-2] - _NEAR, 0),
            "stems added": len({*part.stems} - known) / max(len(part.stems), 1),
        }
        found.append(Compared(number, cue, shared | among | compared(part, cue)))
    return found


def odds_of(part: Part, meanings: Meanings) -> list[tuple[int, Cue, float]]:
    """Return the number, the nearest cue and the log odds of each of the likeliest meanings."""
    if (fits := meanings.fits(part)) is None:
        return _by_scale(part, meanings)
    best, found = np.argsort(-fits, kind="stable")[:_SHORTLIST].tolist(), []
    for at, cue, odds in _by_scale(part, Meanings([meanings.cues[number] for number in best])):
        cues = meanings.cues[number := best[at]]
        mood = fmean((each.part.mood == "asks") == (part.mood == "asks") for each in cues)
        total = regression.combined(float(fits[number]), odds, mood)
        total = max(total, odds) if odds == SURELY else total
        found.append((number, cue, odds if odds == -SURELY else total))
    return found


def _by_scale(part: Part, meanings: Meanings) -> list[tuple[int, Cue, float]]:
    found = evidence(part, meanings)
    odds = weighed("cues", part, found)
    return [(each.number, each.cue, own) for each, own in zip(found, odds, strict=True)]


def weighed(name: str, part: Part, found: Sequence[Compared]) -> list[float]:
    if not found:
        return []
    meanings = meanings_of(part, found)
    odds = scale(name, meanings.size > 0).weigh_each([x.evidence for x in found], meanings)[:, 0]
    return [
        SURELY if _is_same(part, cue.part) else -SURELY if _denies(part, cue.part) else own
        for (_, cue, _), own in zip(found, odds.tolist(), strict=True)
    ]


def meanings_of(part: Part, found: Sequence[Compared]) -> Floats:
    """Return the line's meaning beside each cue's, or nothing if there is no encoder."""
    cues = [each.cue.vector for each in found if each.cue.vector is not None]
    return (
        np.array([np.hstack([part.meaning.vector, x]) for x in cues])
        if cues and part.meaning
        else NO_MEANING
    )


def _is_same(part: Part, cue: Part) -> bool:
    """Whether they differ only by such words as "ok, … please"."""
    typed, written = ("".join(x for x in y.words if x not in _IDLE) or y.text for y in (part, cue))
    is_echo = part.mood == "asks" != cue.mood and "?" in part.parse.text  # "pay?"
    return (
        (typed == written or is_same_action(part, cue))
        and not is_echo
        and (part.parse.verdict is False) == (cue.parse.verdict is False)
    )


def _denies(part: Part, cue: Part) -> bool:
    """Meaning cannot tell "I'll pay" from "I won't pay", nor "go up" from "go down"."""
    is_question = "asks" in (part.mood, cue.mood)
    return not is_question and (are_contrary(part, cue) or is_opposite(part, cue))

"""Tuning typicality to people's ratings on one part of them, and testing it on the rest."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from offbook.arrays import Floats
from offbook.errors import OffbookError
from offbook.events import Session
from offbook.norms.baseline import Tallies, mixed
from offbook.norms.model import Norms
from offbook.norms.ratings import Agreement, Ratings, agreement
from offbook.norms.settings import MAX_ORDER, Method, Recipe
from offbook.norms.typicality import NormScorer

FEWEST = 8  # rated sessions
TUNING = 0.25  # the share that is tuned on, as in the paper
LEAST_TUNING = 30  # or half, if that is fewer
ORDERS = range(1, MAX_ORDER + 1)
MIXES = [step / 20 for step in range(21)]


class Confusion(Struct, frozen=True):
    """Table 1. Sessions rated in the middle of the scale are left out."""

    typical_passed: int
    typical_flagged: int
    atypical_passed: int
    atypical_flagged: int


class Trial(Struct, frozen=True):
    """How one method did."""

    threshold: float
    tuning_r: float
    r: float  # Pearson's, on the sessions that were not tuned on, as is all that follows
    confusion: Confusion
    scatter: list[tuple[float, float]]  # rating, score


class Calibration(Struct, frozen=True):
    tuned_on: int
    tested_on: int
    unmatched: int  # rated sessions that the logs lack
    neutral: float  # the rating that is neither typical nor atypical
    method: Method  # the better one where it was tuned
    recipe: Recipe
    trials: dict[Method, Trial]
    mix_curve: list[tuple[float, float]]  # the weight of acts, and r
    agreement: Agreement | None

    def toml(self) -> str:
        """Return the table for offbook.toml that puts the result to use."""
        recipe = self.recipe
        return (
            f'[norms]\nmethod = "{self.method}"\n'
            f"threshold = {self.trials[self.method].threshold:.6g}\n"
            f"act_order = {recipe.act_order}\nword_order = {recipe.word_order}\n"
            f"mix = {recipe.mix}\ninterleaved = {str(recipe.interleaved).lower()}\n"
        )


class _Lenses(NamedTuple):
    """Each session's likelihood by its acts alone, and by its words alone."""

    acts: Floats
    words: Floats


def calibrate(
    norms: Norms, sessions: Sequence[Session], ratings: Ratings, neutral: float | None = None
) -> Calibration:
    """Return how well scores agree with ratings. `neutral` is by default halfway along them."""
    rated = [session for session in sessions if session.id in ratings]
    rated.sort(key=lambda session: sha256(session.id.encode()).digest())
    if len(rated) < FEWEST:
        cause = f"only {len(rated)} of the {len(ratings)} rated sessions are in the logs"
        repair = f"Rate at least {FEWEST}, naming them as the logs do."
        raise OffbookError("too-few-ratings", cause, repair)
    people = np.array([fmean(ratings[session.id].values()) for session in rated])
    if people.min() == people.max():
        repair = "Rate some typical sessions and some odd ones."
        raise OffbookError("same-ratings", "every session has the same rating", repair)
    if neutral is None:
        given = [rating for each in ratings.values() for rating in each.values()]
        neutral = (min(given) + max(given)) / 2
    # A threshold needs a session on each side of it, however few are rated low.
    leaders = [int(side.argmax()) for side in (people < neutral, people > neutral)]
    order = list(dict.fromkeys([*leaders, *range(len(rated))]))
    rated, people = [rated[each] for each in order], people[order]
    part = max(round(TUNING * len(rated)), min(LEAST_TUNING, len(rated) // 2))

    judge = NormScorer(norms, "structure")
    lenses = {key: _lenses(judge, rated, *key) for key in product(ORDERS, (False, True))}
    recipes = [Recipe(*each) for each in product(ORDERS, ORDERS, MIXES, (False, True))]
    # The paper's recipe is first, so that it wins a tie.
    best = max([Recipe(), *recipes], key=lambda r: pearson(_mix(lenses, r)[:part], people[:part]))
    scores: dict[Method, Floats] = {
        "structure": np.array([judge.score(session.events).typicality for session in rated]),
        "ngrams": _mix(lenses, best),
    }
    trials = {method: _trial(each, people, part, neutral) for method, each in scores.items()}
    curve = (Recipe(best.act_order, best.word_order, mix, best.interleaved) for mix in MIXES)
    return Calibration(
        tuned_on=part,
        tested_on=len(rated) - part,
        unmatched=len(ratings) - len(rated),
        neutral=neutral,
        method=max(trials, key=lambda method: trials[method].tuning_r),
        recipe=best,
        trials=trials,
        mix_curve=[(each.mix, pearson(_mix(lenses, each)[part:], people[part:])) for each in curve],
        agreement=agreement(ratings),
    )


def pearson(a: Floats, b: Floats) -> float:
    """Return Pearson's r, or 0 if either side never varies."""
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) > 1e-12 and np.ptp(b) > 1e-12 else 0.0


def _lenses(
    judge: NormScorer, sessions: Sequence[Session], order: int, interleaved: bool
) -> _Lenses:
    recipe = Recipe(order, order, interleaved=interleaved)
    pairs = []
    for session in sessions:
        tallies = Tallies()
        judge.likelihood.extend(tallies, session.events, recipe, ended=True)
        pairs.append((mixed(tallies, 1), mixed(tallies, 0)))
    return _Lenses(*np.array(pairs).T)


def _mix(lenses: Mapping[tuple[int, bool], _Lenses], recipe: Recipe) -> Floats:
    acts = lenses[recipe.act_order, recipe.interleaved].acts
    words = lenses[recipe.word_order, recipe.interleaved].words
    return recipe.mix * acts + (1 - recipe.mix) * words


def _trial(scores: Floats, people: Floats, part: int, neutral: float) -> Trial:
    threshold = _threshold(scores[:part], people[:part], neutral)
    tuning_r = pearson(scores[:part], people[:part])
    scores, people = scores[part:], people[part:]
    cells = product((people > neutral, people < neutral), (scores >= threshold, scores < threshold))
    confusion = Confusion(*[int(np.sum(rated & judged)) for rated, judged in cells])
    scatter = list(zip(people.tolist(), scores.tolist(), strict=True))
    return Trial(threshold, tuning_r, pearson(scores, people), confusion, scatter)


def _threshold(scores: Floats, people: Floats, neutral: float) -> float:
    """Return the cut that best parts typical from atypical, with the two weighted equally."""
    distinct = np.unique(scores)
    cuts = np.append(0, (distinct[1:] + distinct[:-1]) / 2)
    typical, atypical = (
        np.searchsorted(np.sort(scores[side]), cuts) / max(side.sum(), 1)
        for side in (people > neutral, people < neutral)
    )
    return float(cuts[np.argmax(atypical - typical)])

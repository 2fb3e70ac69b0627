"""Tuning typicality to people's ratings on one part of them, and testing it on the rest."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import cycle, islice, product
from statistics import fmean
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from offbook.arrays import Floats
from offbook.errors import OffbookError
from offbook.events import Session
from offbook.norms.baseline import Likelihood, Tallies, mixed, streams
from offbook.norms.learn.baseline import fit_baseline
from offbook.norms.model import Norms
from offbook.norms.ratings import Agreement, Ratings, agreement
from offbook.norms.settings import MAX_ORDER, Method, Recipe
from offbook.norms.steps import digest_of
from offbook.norms.typicality import NormScorer
from offbook.words.privacy import Privacy, Usage

FEWEST = 8  # rated sessions
TUNING = 0.25  # the share that is tuned on, as in the paper
LEAST_TUNING = 30  # or half, if that is fewer
ORDERS = range(1, MAX_ORDER + 1)
ENOUGH, ON_EACH_SIDE = 30, 5  # rated sessions, to trust the result
WEAK = 0.3  # Pearson's r
FOLDS = 5
UNRATED = 200  # sessions that are scored as well, to tell how many a threshold would flag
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
    flagged: int  # of all the sessions that were scored, rated or not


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
    scored: int
    doubts: list[str]  # why the result is not to be trusted

    @property
    def effect(self) -> str:
        flagged = self.trials[self.method].flagged
        return f"These settings would put {flagged} of {self.scored} sessions off script."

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
    norms: Norms, sessions: Iterable[Session], ratings: Ratings, neutral: float | None = None
) -> Calibration:
    """Return how well scores agree with ratings. `neutral` is by default halfway along them.

    A session that the norms learned from is scored without it, given the rest of those sessions.
    """
    kept = [x for x in sessions if x.id in ratings or digest_of(x.events) in norms.trials]
    kept.sort(key=lambda session: sha256(session.id.encode()).digest())
    rated = [session for session in kept if session.id in ratings]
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
    scored = [*rated, *islice((each for each in kept if each.id not in ratings), UNRATED)]
    learned = [each for each in kept if digest_of(each.events) in norms.trials]
    is_blind = not learned or len(learned) > len(norms.trials) / 2
    models = _blind(judge, scored, learned) if learned and is_blind else [judge.likelihood]
    lenses = {key: _lenses(models, scored, *key) for key in product(ORDERS, (False, True))}
    recipes = [Recipe(*each) for each in product(ORDERS, ORDERS, MIXES, (False, True))]
    # The paper's recipe is first, so that it wins a tie.
    best = max([Recipe(), *recipes], key=lambda r: pearson(_mix(lenses, r)[:part], people[:part]))
    scores: dict[Method, Floats] = {
        "structure": np.array([judge.score(session.events).typicality for session in scored]),
        "ngrams": _mix(lenses, best),
    }
    trials = {method: _trial(each, people, part, neutral) for method, each in scores.items()}
    curve = (Recipe(best.act_order, best.word_order, mix, best.interleaved) for mix in MIXES)
    # Scores from models that saw the sessions would set the threshold too high for new ones.
    method = max(trials, key=lambda each: trials[each].tuning_r) if is_blind else "structure"
    tested = slice(part, len(rated))
    return Calibration(
        tuned_on=part,
        tested_on=len(rated) - part,
        unmatched=len(ratings) - len(rated),
        neutral=neutral,
        method=method,
        recipe=best,
        trials=trials,
        mix_curve=[
            (each.mix, pearson(_mix(lenses, each)[tested], people[tested])) for each in curve
        ],
        agreement=agreement(ratings),
        scored=len(scored),
        doubts=[*_doubts(people, neutral, trials[method])],
    )


def pearson(a: Floats, b: Floats) -> float:
    """Return Pearson's r, or 0 if either side never varies."""
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) > 1e-12 and np.ptp(b) > 1e-12 else 0.0


def _doubts(people: Floats, neutral: float, trial: Trial) -> Iterator[str]:
    if len(people) < ENOUGH:
        yield f"{len(people)} ratings are too few to trust. Rate at least {ENOUGH} sessions."
    typical, odd = int((people > neutral).sum()), int((people < neutral).sum())
    if min(typical, odd) < ON_EACH_SIDE:
        yield (
            f"The ratings are too alike to trust: {typical} are over {neutral:g}, and {odd} under. "
            f"Rate at least {ON_EACH_SIDE} sessions on each side."
        )
    elif trial.r < WEAK:
        yield "Typicality hardly follows these ratings, so keep the settings as they are."


def _blind(
    judge: NormScorer, scored: Sequence[Session], learned: Sequence[Session]
) -> list[Likelihood]:
    """Return n-gram models that are each fitted without a fold of the sessions to be scored."""
    norms, usage, cluster_of = judge.norms, Usage(), judge.steps.cluster_of
    for session in learned:
        usage.count(session)
    privacy = Privacy(None if norms.trusted else usage)
    games = [(digest_of(each.events), streams(each.events, cluster_of)) for each in learned]
    models = []
    for fold in range(FOLDS):
        hidden = {digest_of(each.events) for each in scored[fold::FOLDS]}
        rest = [game for digest, game in games if digest not in hidden]
        baseline = fit_baseline(rest, privacy, norms.settings, MAX_ORDER, MAX_ORDER)
        models.append(Likelihood(baseline, cluster_of))
    return models


def _lenses(
    models: Sequence[Likelihood], sessions: Sequence[Session], order: int, interleaved: bool
) -> _Lenses:
    recipe = Recipe(order, order, interleaved=interleaved)
    pairs = []
    for model, session in zip(cycle(models), sessions):
        tallies = Tallies()
        model.extend(tallies, session.events, recipe, ended=True)
        pairs.append((mixed(tallies, 1), mixed(tallies, 0)))
    return _Lenses(*np.array(pairs).T)


def _mix(lenses: Mapping[tuple[int, bool], _Lenses], recipe: Recipe) -> Floats:
    acts = lenses[recipe.act_order, recipe.interleaved].acts
    words = lenses[recipe.word_order, recipe.interleaved].words
    return recipe.mix * acts + (1 - recipe.mix) * words


def _trial(scores: Floats, people: Floats, part: int, neutral: float) -> Trial:
    threshold = _threshold(scores[:part], people[:part], neutral)
    tuning_r = pearson(scores[:part], people[:part])
    flagged = int((scores < threshold).sum())
    scores, people = scores[part : len(people)], people[part:]
    cells = product((people > neutral, people < neutral), (scores >= threshold, scores < threshold))
    confusion = Confusion(*[int(np.sum(rated & judged)) for rated, judged in cells])
    scatter = list(zip(people.tolist(), scores.tolist(), strict=True))
    return Trial(threshold, tuning_r, pearson(scores, people), confusion, scatter, flagged)


def _threshold(scores: Floats, people: Floats, neutral: float) -> float:
    """Return the cut that best parts typical from atypical, with the two weighted equally."""
    distinct = np.unique(scores)
    cuts = np.append(0, (distinct[1:] + distinct[:-1]) / 2)
    typical, atypical = (
        np.searchsorted(np.sort(scores[side]), cuts) / max(side.sum(), 1)
        for side in (people > neutral, people < neutral)
    )
    return float(cuts[np.argmax(atypical - typical)])

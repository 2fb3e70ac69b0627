"""Learning the larger shape of sessions: milestones, their order, usual counts and usual talk."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from math import log
from statistics import fmean

import numpy as np

from offbook.arrays import Floats, Ints
from offbook.norms.checks import LONGEST_LOOP, NEARLY_ALL, line_rarity, strangeness
from offbook.norms.model import Repertoire, Rule, Structure
from offbook.norms.steps import UNKNOWN, Taken

USUAL = 0.8  # the quantile of a step's count
EXCESSIVE = 4  # times the middle count: those who go beyond it have no say in what is usual
USUAL_TALK = 0.9
RAREST = 0.01  # of sessions: a term used by fewer is as good as new
MAX_RULES = 8  # for one step


def fit_structure(
    sessions: Sequence[Sequence[Taken]], repertoire: Repertoire, allowed: Callable[[str], bool]
) -> Structure:
    size = len(repertoire.steps)
    counts = np.zeros((len(sessions), size), np.int32)
    before = np.zeros((size, size), np.int32)  # sessions that reach the column, then the row
    places = np.zeros(size)
    repeats = [0] * size
    used: Counter[str] = Counter()
    for number, takings in enumerate(sessions):
        exact = [taken.step for taken in takings if taken.step != UNKNOWN]
        both = [(at, s) for at, step in enumerate(exact) for s in {step, repertoire.general[step]}]
        firsts = {step: at for at, step in reversed(both)}
        steps, first = np.array(list(firsts), int), np.array(list(firsts.values()))
        counts[number] = np.bincount([step for _, step in both], minlength=size) if both else 0
        before[steps[:, None], steps] += first[:, None] > first
        places[steps] += first / max(len(exact), 1)
        digests = [taken.digest for taken in takings]
        for at, taken in enumerate(takings):
            if taken.step != UNKNOWN and taken.digest in digests[max(at - LONGEST_LOOP, 0) : at]:
                repeats[taken.step] += 1
                wider = repertoire.general[taken.step]
                repeats[wider] += wider != taken.step
        used.update(set(chain.from_iterable(taken.terms or () for taken in takings)))

    holds = (counts > 0).astype(np.float32)
    together = (holds.T @ holds).astype(np.int32)
    reached = together.diagonal().copy()
    places /= reached.clip(min=1)
    common = _rules(reached, len(sessions), places, size)
    # To sit on a stool is not to miss sitting on a chair.
    milestones = [rule for rule in common if repertoire.general[rule.step] == rule.step]
    np.fill_diagonal(together, 0)
    together[:, [rule.step for rule in common]] = 0

    shares = {term: n / len(sessions) for term, n in used.items()}
    rarity = {
        term: round(log(share) / log(RAREST), 3)
        for term, share in sorted(shares.items())
        if share > RAREST and allowed(term)
    }
    said = (each.terms for each in chain.from_iterable(sessions) if each.terms is not None)
    lines = [line_rarity(terms, rarity) for terms in said]
    usual_rarity = min(float(np.quantile(lines or [0], USUAL_TALK)), USUAL_TALK)
    return Structure(
        sessions=len(sessions),
        reached=reached.tolist(),
        usual=[_usual(column) for column in counts.T],
        repeats=((np.array(repeats) + 0.5) / (counts.sum(0) + 2)).tolist(),
        length=int(np.median([len(takings) for takings in sessions] or [1])),
        milestones=milestones,
        brings=[_rules(together[step], reached[step], places, MAX_RULES) for step in range(size)],
        needs=[_rules(before[step], reached[step], places, MAX_RULES) for step in range(size)],
        rarity=rarity,
        usual_rarity=usual_rarity,
        usual_strangeness=fmean(strangeness(line, usual_rarity) for line in lines or [0]),
    )


def _rules(holding: Ints, total: int, places: Floats, most: int) -> list[Rule]:
    """Return the steps that nearly all of `total` sessions hold: the latest, in their order."""
    # Laplace's rule, so that what three sessions out of three did is not yet a law.
    steps = np.flatnonzero((holding + 1) / (total + 2) >= NEARLY_ALL)
    steps = steps[np.argsort(places[steps], stable=True)][-most:]
    return [Rule(step, round(float(holding[step] / total), 4)) for step in steps.tolist()]


def _usual(counts: Ints) -> int:
    taken = np.sort(counts[counts > 0])
    if not len(taken):
        return 1
    taken = taken[taken <= EXCESSIVE * taken[len(taken) // 2]]
    return int(taken[int(USUAL * len(taken))])

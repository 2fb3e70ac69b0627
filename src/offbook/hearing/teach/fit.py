"""Fitting the linear model, trying it on examples that it has not seen, and where to decline."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import expit
from sklearn.svm import LinearSVC

from offbook.arrays import Flags, Floats, Ints, positions_by
from offbook.hearing.taught.model import VOTE, Weights
from offbook.hearing.teach.lessons import Lessons
from offbook.rules.index import as_set
from offbook.rules.line import bits
from offbook.words.encoder import unit

_WORDS = 0.7  # the weight of a line's terms, beside 1 for its vector
_CENTRE = 1.5  # and of its likeness to the middle of an act's examples
_RIVALS = 2000
_SAMPLED = 20
_MANY = 500  # examples, beyond which four folds do as well as more
_BLUR = 0.08  # of a score, so that the threshold does not hang on one example
_BREADTH = 6  # acts, at which one line is off topic for each that is on it


def fit(lessons: Lessons, seen: Flags) -> Weights:
    """Separate each act from all else, on the `seen` rows.

    A margin ranks acts well, but says little of lines that are like none. Likeness to the act's
    centre does, and is linear too, so the two are folded into one matrix.
    """
    words, labels = lessons.words[seen], lessons.labels[seen]
    vectors = None if lessons.vectors is None else lessons.vectors[seen]
    members = csr_array(labels == np.arange(len(lessons.acts))[:, None], dtype=np.float32)
    if vectors is None:
        centres = unit((members @ words).toarray()).T
        margins = _margins(words, labels, words @ centres)
        return Weights(margins[:-1] + _CENTRE * centres, None, margins[-1])
    centres = unit(members @ vectors).T
    rows = hstack([words * _WORDS, csr_array(vectors)], format="csr")
    terms, meaning, bias = np.split(_margins(rows, labels, vectors @ centres), [words.shape[1], -1])
    return Weights(terms * _WORDS, meaning + _CENTRE * centres, bias[0])


def _margins(rows: csr_array, labels: Ints, likeness: Floats) -> Floats:
    """Return a support vector machine for each act, as a column whose last number is its bias."""
    weights = np.zeros((rows.shape[1] + 1, likeness.shape[1]), np.float32)
    for act, column in enumerate(weights.T):
        # Rows that are nothing like an act do not move its margin, so a few stand for them all.
        used = (labels == act) | (labels < 0)
        used[np.argsort(-likeness[:, act], kind="stable")[:_RIVALS]] = used[::_SAMPLED] = True
        own = labels[used] == act
        if own.any() and not own.all():
            model = LinearSVC(dual=True, tol=0.2, random_state=0).fit(rows[used], own)
            column[:] = np.append(model.coef_, model.intercept_)
        elif not own.any():
            column[-1] = -1
    return weights


def cross_validate(lessons: Lessons, progress: Callable[[str], None]) -> Floats:
    """Return each tested row's score for each act, from a model and templates blind to it."""
    labels = lessons.labels[: lessons.tested]
    count = 4 if len(labels) > _MANY else 10
    folds = np.full(len(lessons.labels), -1)
    for label, rows in positions_by(labels).items():
        # In runs, since neighbouring rows are often rewordings of each other.
        folds[rows] = (np.arange(len(rows)) * count // len(rows) + label) % count
    scores = np.zeros((len(folds), len(lessons.acts)), np.float32)
    numbers = {act.name: number for number, act in enumerate(lessons.acts)}
    for fold in range(count):
        progress(f"Testing on unseen examples, {fold + 1} of {count}")
        held = folds == fold
        weights = fit(lessons, ~held)
        scores[held] = lessons.words[held] @ weights.terms + weights.bias
        if lessons.vectors is not None and weights.meaning is not None:
            scores[held] += lessons.vectors[held] @ weights.meaning
        seen, votes = as_set(np.flatnonzero(~held).tolist()), np.zeros_like(scores)
        for template in lessons.miner.mine(seen):
            votes[list(bits(template.matches & ~seen)), numbers[template.act]] = VOTE
        scores += votes
    return scores[: len(labels)]


def threshold(scores: Floats, labels: Ints, marked: bool) -> float:
    """Return the score under which to decline: the one that makes the fewest mistakes.

    The fewer acts a story has, the more of what players type is taken to be none of them; and
    half as much again if the author has `marked` some lines off topic.
    """
    best = scores.max(1)
    right, stray = best[scores.argmax(1) == labels], best[labels < 0]
    if not len(right) or not len(stray):  # one example an act, say: go by the side that there is
        return float(stray.max() + _BLUR if len(stray) else best.min())
    odds = min(_BREADTH * (1 + marked / 2) / scores.shape[1], 1)
    trials = np.linspace(best.min(), best.max(), 200)[:, None]
    lost = expit((trials - right) / _BLUR).mean(1)
    admitted = expit((stray - trials) / _BLUR).mean(1)
    return float(trials[(lost + odds * admitted).argmin(), 0])

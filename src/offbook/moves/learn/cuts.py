"""Learning at which amounts the answer changes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from offbook.arrays import Floats
from offbook.moves.amounts import Cut, measures
from offbook.moves.learn.games import Game
from offbook.moves.thread import Thread

_LEAVES = 5
_SUPPORT = 3  # lines on each side of a cut
_GAIN = 0.08  # bits, for each of the role's amounts


def fit_cuts(games: Sequence[Game]) -> list[Cut]:
    named: dict[str, list[tuple[dict[str, float], str]]] = defaultdict(list)
    for game in games:
        thread = Thread()
        for reading, answer in zip(game.readings, game.moves[1:], strict=False):
            if reading and reading.amount is not None:
                thread.add_amount(reading.move.role, reading.amount)
                named[reading.move.role].append((measures(thread.amounts), answer.general))
    return sorted({cut for role, seen in named.items() for cut in _cuts(role, seen)})


def _cuts(role: str, seen: Sequence[tuple[dict[str, float], str]]) -> Iterator[Cut]:
    # Of measures that part the answers equally well, the plainest is the likeliest rule.
    names = [*dict.fromkeys(name for found, _ in seen for name in found)]
    table = np.array([[found.get(name, np.nan) for name in names] for found, _ in seen], np.float32)
    uses = Counter(answer for _, answer in seen)
    answers = [answer if uses[answer] >= _SUPPORT else "" for _, answer in seen]
    classes = np.unique(answers, return_inverse=True)[1]
    for column, name in enumerate(names):
        known = ~np.isnan(values := table[:, column])
        size, answered = int(known.sum()), len({*classes[known]})
        if size < 2 * max(_SUPPORT, answered):
            continue
        # By the Bayesian information criterion, a cut must save more bits than it takes to state.
        cost = (answered + 1) / 2 * math.log2(size)
        tree = (
            DecisionTreeClassifier(
                criterion="entropy",
                max_leaf_nodes=_LEAVES,
                min_samples_leaf=_SUPPORT,
                min_impurity_decrease=max(cost, _GAIN * len(seen)) / size,
            )
            .fit(values[known, None], classes[known])
            .tree_
        )
        for threshold in tree.threshold[tree.feature == 0]:
            yield Cut(role, name, _roundest(values[known], threshold))


def _roundest(values: Floats, threshold: float) -> float:
    """People's limits are round: return the roundest that parts the values as a threshold does."""
    low, high = float(values[values <= threshold].max()), float(values[values > threshold].min())
    steps = (each * 10.0**power for power in range(6, -4, -1) for each in (5, 1))
    found = (round(math.floor(high / step + 1e-6) * step, 3) for step in steps)
    return next((each for each in found if each > low), high)

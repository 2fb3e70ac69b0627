"""Fitting the reranker, on forecasts from networks that never saw the sessions."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from offbook.arrays import floats, ints
from offbook.learned.ranker import MEASURES, Outcomes
from offbook.learned.standing import Standing
from offbook.moves.cues import states_of
from offbook.moves.learn.forecast import HeldOut
from offbook.moves.learn.games import Game
from offbook.moves.learn.networks import Examples, Learner, epochs_for, merged, noise_of
from offbook.moves.learn.wording import allows_cue
from offbook.moves.network import Network
from offbook.words.privacy import Privacy

RERANKED = 400_000  # candidates that it learns from


def fit_reranker(
    games: Sequence[Game],
    weights: Sequence[float],
    held_out: HeldOut,
    outcomes: Outcomes,
    privacy: Privacy,
) -> Network:
    examples, weighted = Examples(), []
    for number, game in enumerate(games):
        for (walk, move), odds in zip(game.replay(), held_out(number), strict=True):
            if not move.role or move.outcome not in outcomes.numbers:
                continue
            standing = Standing(walk.thread, walk.facts, states_of(walk.facts), outcomes.wants)
            for each in outcomes.candidates(odds, move.role, walk.thread):
                examples.add(standing.cues(each.move), each.move == move.choice, each.measures)
                weighted.append(weights[number])
        if len(weighted) > RERANKED:
            break
    names, rows = examples.matrix(partial(allows_cue, privacy=privacy))
    learner = Learner(2, 64, len(weighted), noise_of(names, 0.002, MEASURES), seed=0)
    for _ in range(epochs_for(len(weighted), 4)):
        learner.train(rows, ints(examples.outcomes), floats(weighted), np.arange(len(weighted)))
    return merged(names, [learner])

"""Fit what the judge makes of its model's state, to the talks that the contest was fitted to.

Usage: uv run --group fit python scripts/fit_judge.py [--folds 4] [--built FOLDER] [--states FILE]

The model reads some ten thousand prompts, which takes ten minutes; --states keeps the readings.
Each bid starts from odds that were fitted without its story, as a new story's are.
"""

import argparse
import json
import shelve
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory

import fit_contest as contest
import jax
import jax.numpy as jnp
import numpy as np
from fit_linear import SCALES
from jax.scipy.optimize import minimize

from offbook.character.contest import SURE
from offbook.character.judge import DOUBTFUL, MOST, Judge, prompt
from offbook.words.language_model import WIDTH, language_model

AXES = {"lore": 200, "acts": 60}  # along which states differ most; the others are left out
DECAY = 7
BATCH = 12


class Stenographer(Judge):
    """Takes down each bid's prompt, by the identity of its evidence, and judges nothing."""

    def __init__(self):
        self.prompts = {}

    def reconsider(self, bids, utterance, state):
        for bid in bids:
            self.prompts[id(bid.evidence)] = bid.evidence, prompt(bid, utterance, state)


def doubtful(cases, chances, prompts):
    """Yield the case, column, scale and prompt of each bid that the judge would read."""
    for row, (case, own) in enumerate(zip(cases, chances, strict=True)):
        starts = {"lore": 1, "acts": 1 + contest.WIDTHS["lore"]}
        bids = [
            (row, starts[name] + at, name, prompts[id(evidence)][1])
            for name in starts
            for at, (evidence, _) in enumerate(case.bids[name])
            if id(evidence) in prompts and DOUBTFUL[0] < own[starts[name] + at] < DOUBTFUL[1]
        ]
        yield from sorted(bids, key=lambda bid: -own[bid[1]])[:MOST]


def states_of(prompts, path):
    with shelve.open(path) as known:
        new = sorted({each for each in prompts if each not in known}, key=len)
        for at in range(0, len(new), BATCH):
            batch = new[at : at + BATCH]
            known.update(zip(batch, language_model().read(batch), strict=True))
        return np.array([known[each] for each in prompts])


def judged(odds, read, heads):
    for name, (rows, columns, states) in read.items():
        before = odds[rows, columns]
        odds = odds.at[rows, columns].set(
            states @ heads[name][:WIDTH] + before * heads[name][WIDTH] + heads[name][WIDTH + 1]
        )
    return odds


def fit(odds, worth, read, is_used):
    """Return the weights for each scale. They are fitted along the states' main axes."""
    bases = {}
    for name, (_, _, states) in read.items():
        _, spreads, axes = np.linalg.svd(states - states.mean(0), full_matrices=False)
        # Halfway to equal spreads, so that a slight axis counts, but not as much as a main one.
        widths = np.sqrt(spreads[: AXES[name]] / np.sqrt(len(states)))
        bases[name] = axes[: AXES[name]].T / widths, states.mean(0)

    def unpacked(flat):
        heads, cost = {}, 0
        for name, own in zip(AXES, jnp.split(flat, [AXES["lore"] + 2]), strict=True):
            basis, mean = bases[name]
            weights = basis @ own[2:] / 30
            heads[name] = jnp.hstack([weights, 1 + own[0] / 10, own[1] / 10 - mean @ weights])
            cost += DECAY * ((own[2:] / 30) ** 2).sum()
        return heads, cost

    def loss(flat):
        heads, cost = unpacked(flat)
        right = (jax.nn.softmax(judged(odds, read, heads)) * worth).sum(1)
        return cost - jnp.log(right + 1e-6) @ is_used

    start = jnp.zeros(sum(AXES.values()) + 2 * len(AXES))
    return unpacked(minimize(loss, start, method="BFGS").x)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int)
    parser.add_argument("--built", type=Path, help="a folder of the stories, built already")
    parser.add_argument("--states", type=Path, help="a file in which to keep the readings")
    options = parser.parse_args()
    stenographer = Stenographer()
    cases, sets = contest.played("meaning", options.built, stenographer)
    scored = sets == "talks"
    names = {name: contest.names_of(cases, name) for name in contest.WIDTHS}
    data = contest.arrays_of(cases, names)
    chances, verdicts = contest.cross_validated(cases, data, options.folds or 4)
    odds = jnp.log(np.maximum(chances, 1e-20) / chances[:, :1])
    bids, read = [*doubtful(cases, chances, stenographer.prompts)], {}
    with TemporaryDirectory() as scratch:
        for name in AXES:
            rows, columns, _, prompts = zip(*(bid for bid in bids if bid[2] == name), strict=True)
            states = states_of(prompts, options.states or Path(scratch, "states"))
            read[name] = np.array(rows), np.array(columns), states
    if not options.folds:
        heads = fit(odds, data["worth"], read, np.ones(len(cases)))
        stored = {name: np.round(np.float64(each), 4).tolist() for name, each in heads.items()}
        text = json.dumps(stored, separators=(",", ":"))
        (SCALES / "judge.json").write_text(text + "\n")
        return
    for fold in range(options.folds):
        held = np.array([case.story % options.folds == fold for case in cases])
        heads = fit(odds, data["worth"], read, 1.0 * ~held)
        chances[held] = jax.nn.softmax(judged(odds, read, heads))[held]
    for bar in (0.3, 0.4, SURE, 0.6):
        contest.report([*compress(cases, scored)], chances[scored], verdicts[scored], bar)


if __name__ == "__main__":
    main()

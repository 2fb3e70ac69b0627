"""Fit the contest's scales to the labelled talks in benchmarks/talks/fit and prose.

Usage: uv run --group fit python scripts/fit_contest.py meaning|words [--folds 5] [--built FOLDER]

The talks are played with the scales as they stand, so that each line has the context that play
would give it. After a change to the evidence, run it twice. With --folds, each story is scored by
scales that were fitted without it, and nothing is written.
"""

import argparse
from collections import Counter
from itertools import compress
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from fit_linear import store
from talk_cases import WIDTHS, played, talks

from offbook.character.contest import SURE
from offbook.character.sources.lore import bears_out, is_polar, settles
from offbook.hearing.evidence import Layers, forward, table

OUTPUTS = {"lore": 3, "acts": 1}  # the odds; and for lore, those of a yes and of a no
HIDDEN, PROBES, MEMBERS = 32, 6, 4
STEPS, BATCH, RATE, DECAY, DROPOUT = 1500, 256, 6e-3, 0.8, 0.15
TOLERATED = 0.1  # the worth of a reply that is acceptable but not enough
RARE = 8  # evidence that fewer bids have is left out


def names_of(cases, name):
    used = Counter(key for case in cases for row, _ in case.bids[name] for key in row if row[key])
    return sorted(key for key, count in used.items() if count >= RARE)


def arrays_of(cases, names):
    """Return the evidence, and the worth of each bid after that of "none of these"."""
    size = len(cases)
    data = {"meaning": np.array([case.meaning for case in cases])}
    worths, present = [np.zeros((size, 1), np.float32)], [np.ones((size, 1), bool)]
    for name, width in WIDTHS.items():
        columns = {key: at for at, key in enumerate(names[name])}
        data[name] = np.zeros((size, width, len(columns)), np.float32)
        worths.append(np.zeros((size, width), np.float32))
        present.append(np.zeros((size, width), bool))
        for at, case in enumerate(cases):
            rows = [row for row, _ in case.bids[name]]
            data[name][at, : len(rows)], present[-1][at, : len(rows)] = table(rows, columns), True
            fair = {*case.step.get("also", ()), *"|".join(case.step["right"]).split("|")}
            for number, (_, gives) in enumerate(case.bids[name]):
                is_fair = bool(gives & fair) or not gives
                worths[-1][at, number] = 1 if gives & case.right else TOLERATED * is_fair
    data["worth"], data["present"] = np.hstack(worths), np.hstack(present)
    data["worth"][:, 0] = data["worth"].max(1) < 1
    data["polarity"] = np.array([(None, "yes", "no").index(c.step.get("polarity")) for c in cases])
    # Labellers often give no polarity outside the yes/no kind, so its absence says little.
    asks = [any(is_polar(row) for row, _ in case.bids["lore"]) for case in cases]
    data["polar"] = np.where(data["polarity"] > 0, 1, 0.3) * np.array(asks)
    return data


def outputs_of(layers, data):
    found = {name: forward(layers[name], data[name], data["meaning"][:, None]) for name in WIDTHS}
    odds = jnp.hstack(
        [jnp.zeros((len(data["meaning"]), 1)), *(each[..., 0] for each in found.values())]
    )
    return jnp.where(data["present"], odds, -30), found["lore"] * np.array([0, 1, 1])


def loss(layers, data):
    odds, verdicts = outputs_of(layers, data)
    choosing = -jnp.log((jax.nn.softmax(odds) * data["worth"]).sum(1) + 1e-6).mean()
    is_right = data["worth"][:, 1 : 1 + WIDTHS["lore"]] == 1
    said = jnp.take_along_axis(jax.nn.log_softmax(verdicts), data["polarity"][:, None, None], 2)
    return choosing - (said[..., 0] * is_right * data["polar"][:, None]).sum(1).mean() * 2


@jax.jit
def fit_one(key, data):
    keys = iter(jax.random.split(key, 20))

    def drawn(*shape):
        return jax.random.normal(next(keys), shape) * 0.1

    width = data["meaning"].shape[1]
    layers = {
        name: Layers(
            drawn(data[name].shape[2], HIDDEN),
            drawn(width, PROBES),
            drawn(PROBES, HIDDEN),
            jnp.zeros(HIDDEN),
            drawn(HIDDEN, OUTPUTS[name]),
        )
        for name in WIDTHS
    }
    optimiser = optax.adamw(optax.cosine_decay_schedule(RATE, STEPS), weight_decay=DECAY)

    def step(state, key):
        layers, moments = state
        pick, drop = jax.random.split(key)
        rows = jax.random.randint(pick, (BATCH,), 0, len(data["worth"]))
        batch = {name: each[rows] for name, each in data.items()}
        kept = jax.random.bernoulli(drop, 1 - 3 * DROPOUT, batch["meaning"].shape)
        batch["meaning"] *= kept / (1 - 3 * DROPOUT)
        updates, moments = optimiser.update(jax.grad(loss)(layers, batch), moments, layers)
        return (optax.apply_updates(layers, updates), moments), None

    start = (layers, optimiser.init(layers))
    return jax.lax.scan(step, start, jax.random.split(next(keys), STEPS))[0][0]


def fit(data):
    scaled, spreads = dict(data), {}
    for name in WIDTHS:
        rows = data[name][data[name].any(2)]
        spreads[name] = rows.mean(0), np.maximum(rows.std(0), 0.15)
        scaled[name] = (data[name] - spreads[name][0]) / spreads[name][1]
    members = [fit_one(jax.random.key(seed), scaled) for seed in range(MEMBERS)]
    return {name: merged([x[name] for x in members], *spreads[name]) for name in WIDTHS}


def merged(members, mean, spread):
    """Return one wide network that gives the mean of several, on evidence as it comes."""
    measures = np.hstack([each.measures for each in members]) / spread[:, None]
    return Layers(
        measures,
        np.hstack([each.probes for each in members]),
        np.array(jax.scipy.linalg.block_diag(*(each.probed for each in members))),
        np.hstack([each.bias for each in members]) - mean @ measures,
        np.vstack([each.outputs for each in members]) / len(members),
    )


def cross_validated(cases, data, folds):
    odds, verdicts = np.zeros(data["worth"].shape), np.zeros((len(cases), WIDTHS["lore"], 3))
    for fold in range(folds):
        held = np.array([case.story % folds == fold for case in cases])
        layers = fit({name: each[~held] for name, each in data.items()})
        odds[held], verdicts[held] = outputs_of(layers, {n: each[held] for n, each in data.items()})
    return np.array(jax.nn.softmax(odds)), verdicts


def report(cases, chances, verdicts, bar):
    lines = {}
    for case, own, leads in zip(cases, chances, verdicts, strict=True):
        _, found, said = lines.setdefault((case.story, case.line), (case.step, set(), []))
        if own[1 + (best := int(own[1:].argmax()))] < bar:
            continue
        if best >= WIDTHS["lore"]:
            found |= case.bids["acts"][best - WIDTHS["lore"]][1]
            continue
        found |= case.bids["lore"][best][1]
        certainty = np.exp(leads[best].max()) / np.exp(leads[best]).sum()
        word = (None, "yes", "no")[leads[best].argmax()]
        is_borne_out = bears_out(case.bids["lore"][best][0], word)
        said.append(word if is_borne_out and settles(certainty, own[1 + best]) else None)
    counts = {}
    for step, found, (said, *_) in ((s, f, [*said, None]) for s, f, said in lines.values()):
        marks = [talks.verdict(step, found, said), *["answerable"] * bool(step["right"])]
        if "polarity" in step and marks[0] == "right":
            marks += ["polar", *["plain"] * bool(said)]
        for key in (step["kind"], "all"):
            counts.setdefault(key, Counter()).update(marks)
    for key in sorted(counts) if bar == SURE else ["all"]:
        print(f"{bar:.2f} {key:13}{talks.summary(counts[key])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant", choices=["meaning", "words"])
    parser.add_argument("--folds", type=int)
    parser.add_argument("--built", type=Path, help="a folder of the stories, built already")
    options = parser.parse_args()
    cases, sets = played(options.variant, options.built)
    names = {name: names_of(cases, name) for name in WIDTHS}
    data = arrays_of(cases, names)
    if options.folds:
        chances, verdicts = cross_validated(cases, data, options.folds)
        for name in ("talks", "blind"):
            print(name)
            own = sets == name
            for bar in (0.3, SURE, 0.5, 0.6):
                report([*compress(cases, own)], chances[own], verdicts[own], bar)
        return
    for name, layers in fit(data).items():
        store(f"{name}-{options.variant}", names[name], layers)


if __name__ == "__main__":
    main()

"""Fit the scales for dealings and counts to the model-labelled lines of benchmarks/dealings/fit.

Usage: uv run --group fit python scripts/fit_dealings.py [--folds 4]

With --folds, each setting is scored by a scale for dealings that was fitted without it, and that
scale is not written.
"""

import argparse
import sys
from collections import Counter
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from fit_linear import ROOT, write, write_network
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from offbook.character.conversation import Conversation
from offbook.drama.compiler.declarations import Declarations
from offbook.drama.script import names_of
from offbook.hearing import dealings, sites
from offbook.hearing.counting import readings
from offbook.hearing.parts import parts_of
from offbook.hearing.site_evidence import evidence
from offbook.hearing.utterance import Dealt, OfferedSum, Utterance
from offbook.syntax.introductions import name_given
from offbook.syntax.parse import Parse
from offbook.syntax.stances import Mention, mentions_of, settled
from offbook.words.encoder import shared_encoder
from offbook.words.hub import fetch_encoder
from offbook.words.phrases import Phrases
from offbook.words.spelling import Speller
from offbook.words.tokens import plain_words

sys.path.append(str(ROOT / "benchmarks"))
from dealings import script_of, settings, summary, verdict

STANCES = {
    **{"want": "wanted", "decline": "declined", "ask": "asked", "show": "shown"},
    **{"give": "given", "sell": "sold", "return": "returned"},
}
COUNTED = ("want", "give", "sell", "return")
HIDDEN, STEPS, BATCH, RATE, DECAY, DROPOUT = 32, 5000, 256, 3e-3, 0.3, 0.4
RARE = 25  # evidence that fewer sites have is left out
WIDEST = 176  # pieces of evidence at one site
MEANING = 6  # the weight of a unit vector, beside evidence of 0 or 1


class Case(NamedTuple):
    setting: int
    step: dict
    parse: Parse
    counter: sites.Counter
    sites: list
    rows: list
    meanings: list
    outcomes: list


def labelled(step):
    """Return what a line does, as if it had been heard rightly."""
    acts = [each.split() for each in step["acts"]]
    done = [Mention(x[1], STANCES[x[0]], float([*x, 1][2])) for x in acts if x[0] in STANCES]
    offers = [OfferedSum(float(x[1]), None, 0, 1) for x in acts if x[0] == "offer"]
    return Dealt(done, offers)


def outcome(site, truth):
    mention = site.mention
    if site.kind == "number":
        if any(each.amount == mention.count for each in truth.offers):
            return sites.OFFERED
        counts = [each.count for each in truth.mentions if each.stance != "declined"]
        return "wanted" if mention.count in counts else "named"
    stances = [each.stance for each in truth.mentions if each.thing == mention.thing] or ["named"]
    return sites.RECOUNTED if stances == ["declined", "wanted"] else stances[-1]


def cases(encoder):
    for number, setting in enumerate(settings("fit")):
        names = names_of(Declarations.of({"": script_of(setting["things"])}).things.values())
        things = Phrases(names.items())
        speller = Speller(plain_words(" ".join([*names, dealings.VOCABULARY])))
        for steps in setting["scenes"] * setting.get("weight", 1):
            talk = Conversation()
            for step in steps:
                parse, truth = Parse(step["say"], speller.mend), labelled(step)
                parts = parts_of(parse, encoder)
                mentions = mentions_of(parse, [*things.find(parse.words)])
                found = [*sites.sites(parts, mentions, counter := talk.counter)]
                rows, meanings = evidence(found, mentions, counter)
                outcomes = [outcome(site, truth) for site in found]
                yield Case(number, step, parse, counter, found, rows, [*meanings], outcomes)
                active = {each.thing for each in truth.mentions}
                idle = [x._replace(stance="named") for x in mentions if x.thing not in active]
                truth = truth._replace(mentions=[*idle, *truth.mentions])
                talk.hear(Utterance(parse, None, parts, settled(truth.mentions), None, truth))


def count_examples(found):
    """Yield the evidence for a right count, and for a wrong one that was its rival."""
    for case in found:
        acts = [x.split() for x in case.step["acts"] if x.split()[0] in COUNTED]
        counts = {thing: float(count) for _, thing, count in acts}
        judged = [*zip(case.sites, case.outcomes, strict=True)]
        countable = [site for site, own in judged if own != sites.OFFERED]
        for site, own in (each for each in judged if each[0].mention.thing in counts):
            rows = readings(site, own, countable, case.counter)
            if right := rows.pop(counts[site.mention.thing], None):
                yield from ((right, wrong) for wrong in rows.values())


def common(rows, least):
    used = Counter(name for row in rows for name in row if row[name])
    return [{k: float(v) for k, v in row.items() if v and used[k] >= least} for row in rows]


def fit_counts(found):
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform(common([x for pair in count_examples(found) for x in pair], 3))
    leads = rows[::2] - rows[1::2]
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=1000)
    model.fit(sparse.vstack([leads, -leads]), np.repeat([True, False], leads.shape[0]))
    write("counts-words", vectoriser.feature_names_, model.coef_.T, np.zeros((0, 1)), np.zeros(1))


def table(found):
    """Return the names of the evidence, and arrays with a row for each site."""
    rows = common([row for case in found for row in case.rows], RARE)
    columns = {name: n for n, name in enumerate(sorted({name for row in rows for name in row}))}
    data = {"at": np.zeros((len(rows), WIDEST), int), "value": np.zeros((len(rows), WIDEST), "f4")}
    for number, row in enumerate(rows):
        names = [*row][:WIDEST]
        data["at"][number, : len(names)] = [columns[name] for name in names]
        data["value"][number, : len(names)] = [row[name] for name in names]
    data["meaning"] = np.array([each for case in found for each in case.meanings]) * MEANING
    data["truth"] = np.array([dealings.OUTCOMES.index(x) for case in found for x in case.outcomes])
    return [*columns], data


def odds_of(layers, data):
    """The network of `Scale`, on the few pieces of evidence that each site has."""
    measures, probes, bias, outputs, shift = layers
    hidden = (measures[data["at"]] * data["value"][..., None]).sum(1) + data["meaning"] @ probes
    return (hidden + bias).clip(0) @ outputs + shift


def fitted(data, size):
    shapes = [(size, HIDDEN), (data["meaning"].shape[1], HIDDEN), (HIDDEN,)]
    shapes += [(HIDDEN, len(dealings.OUTCOMES) - 1), (len(dealings.OUTCOMES) - 1,)]
    chance = np.random.default_rng(0)
    layers = [chance.normal(0, 0.02, shape).astype("f4") for shape in shapes]
    optimiser = optax.adamw(optax.cosine_decay_schedule(RATE, STEPS), weight_decay=DECAY)

    def loss(layers, batch):
        odds = jnp.pad(odds_of(layers, batch), ((0, 0), (1, 0)))
        return optax.softmax_cross_entropy_with_integer_labels(odds, batch["truth"]).mean()

    @jax.jit
    def step(layers, moments, batch):
        updates, moments = optimiser.update(jax.grad(loss)(layers, batch), moments, layers)
        return optax.apply_updates(layers, updates), moments

    moments = optimiser.init(layers)
    for rows in chance.integers(0, len(data["truth"]), (STEPS, BATCH)):
        batch = {name: each[rows] for name, each in data.items()}
        for name in ("value", "meaning"):
            batch[name] *= (chance.random(batch[name].shape, "f4") > DROPOUT) / np.float32(
                1 - DROPOUT
            )
        layers, moments = step(layers, moments, batch)
    return [np.array(each) for each in layers]


def heard(case, odds):
    """Return the signals that benchmarks/dealings.py would get."""
    done = dealings.decided(case.sites, odds, case.counter)
    acts = {stance: name for name, stance in STANCES.items()}
    found = [
        (name, each.thing, *[each.count] * (name in COUNTED))
        for each in done.mentions
        if (name := acts.get(each.stance))
    ]
    for offer in done.offers:
        thing = offer.thing or Mention("", "named")
        found.append(("offer", offer.amount, thing.thing, thing.count))
    return found + [("name", x) for x in filter(None, [name_given(case.parse, False)])]


def cross_validated(found, names, data, folds):
    fold_of = np.array([case.setting % folds for case in found for _ in case.sites])
    odds = np.zeros((len(fold_of), len(dealings.OUTCOMES) - 1))
    for held in (fold_of == fold for fold in range(folds)):
        layers = fitted({name: each[~held] for name, each in data.items()}, len(names))
        odds[held] = odds_of(layers, {name: each[held] for name, each in data.items()})
    counts, ends = Counter(), np.cumsum([len(case.sites) for case in found])
    for case, own in zip(found, np.split(odds, ends[:-1]), strict=True):
        labels = [each for each in case.step["acts"] if each != "wares"]
        counts.update([verdict(heard(case, own), labels), *["answerable"] * bool(labels)])
    return summary(counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int)
    folds = parser.parse_args().folds
    for variant, encoder in (("words", None), ("meaning", shared_encoder(fetch_encoder()))):
        names, data = table(found := [*cases(encoder)])
        if not encoder:
            fit_counts(found)
        if folds:
            print(variant, cross_validated(found, names, data, folds))
        else:
            measures, probes, *rest = fitted(data, len(names))
            weights = np.vstack([measures, probes * MEANING])
            write_network(f"dealings-{variant}", names, weights, *rest)


if __name__ == "__main__":
    main()

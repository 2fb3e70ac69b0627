"""Fit the scale for dealings to the model-labelled lines of benchmarks/dealings/fit.

Usage: python scripts/fit_dealings.py [--folds 4]

With --folds, each setting is scored by a scale that was fitted without it, and nothing is written.
"""

import argparse
import sys
import warnings
from collections import Counter
from typing import NamedTuple

import numpy as np
from fit_linear import ROOT, write_network
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.neural_network import MLPClassifier

from offbook.character.conversation import Conversation
from offbook.drama.compiler.declarations import Declarations
from offbook.drama.script import names_of
from offbook.hearing import dealings, sites
from offbook.hearing.parts import parts_of
from offbook.hearing.site_evidence import evidence
from offbook.hearing.utterance import Dealt, Utterance
from offbook.syntax.introductions import name_given
from offbook.syntax.parse import Parse
from offbook.syntax.stances import Mention, mentions_of, settled
from offbook.words.encoder import shared_encoder
from offbook.words.hub import fetch_encoder
from offbook.words.phrases import Phrases
from offbook.words.spelling import Speller
from offbook.words.tokens import plain_words

sys.path.append(str(ROOT / "benchmarks"))
from dealings import act_of, script_of, settings, summary, verdict

STANCES = {
    **{"want": "wanted", "decline": "declined", "ask": "asked", "show": "shown"},
    **{"give": "given", "sell": "sold", "return": "returned"},
}
COUNTED = ("want", "give", "sell", "return")
HIDDEN = 32
RARE = 10  # evidence that fewer sites have is left out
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
    offers = [Mention("", "named", float(x[1])) for x in acts if x[0] == "offer"]
    return Dealt(done, next(iter(offers), None))


def outcome(site, found, truth):
    mention = site.mention
    stances = [each.stance for each in truth.mentions if each.thing == mention.thing] or ["named"]
    if site.kind == "number":
        if truth.offer and truth.offer.count == mention.count:
            return dealings.OFFERED
        counts = [each.count for each in truth.mentions if each.stance != "declined"]
        return "wanted" if mention.count in counts else "named"
    if site.kind == "replacement":
        return "declined" if "declined" in stances else "named"
    same = [each for each in found if each.mention.thing == mention.thing]
    later = [each for each in same if each.kind == "name"] or [same[-1]]
    if site.kind == "reference" and later[0].kind != "replacement" and later[0] is not site:
        return "named"
    return dealings.RECOUNTED if stances == ["declined", "wanted"] else stances[-1]


def cases(encoder):
    for number, setting in enumerate(settings("fit")):
        names = names_of(Declarations.of({"": script_of(setting["things"])}).things.values())
        things = Phrases(names.items())
        speller = Speller(word for name in names for word in plain_words(name))
        for steps in setting["scenes"]:
            talk = Conversation()
            for step in steps:
                parse, truth = Parse(step["say"], speller.mend), labelled(step)
                parts = parts_of(parse, encoder)
                mentions = mentions_of(parse, [*things.find(parse.words)])
                found = [*sites.sites(parts, mentions, counter := talk.counter)]
                rows, meanings = evidence(found, mentions, counter)
                outcomes = [outcome(site, found, truth) for site in found]
                yield Case(number, step, parse, counter, found, rows, [*meanings], outcomes)
                idle = [each._replace(stance="named") for each in mentions]
                truth = truth._replace(mentions=truth.mentions or idle)
                talk.hear(Utterance(parse, None, parts, settled(truth.mentions), None, truth))


def table(found):
    """Return the names of the evidence, a row for each site, and each one's outcome."""
    rows = [row for case in found for row in case.rows]
    used = Counter(name for row in rows for name in row if row[name])
    vectoriser = DictVectorizer()
    kept = [{k: float(v) for k, v in row.items() if used[k] >= RARE} for row in rows]
    meanings = np.array([each for case in found for each in case.meanings]) * MEANING
    inputs = sparse.hstack([vectoriser.fit_transform(kept), meanings]).tocsr()
    truths = [dealings.OUTCOMES.index(each) for case in found for each in case.outcomes]
    return vectoriser.feature_names_, inputs, np.array(truths)


def fitted(inputs, truths):
    model = MLPClassifier(
        (HIDDEN,), alpha=0.02, batch_size=256, learning_rate_init=0.003, max_iter=8, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(inputs.astype(np.float32), truths)


def against_first(columns):
    return columns[..., 1:] - columns[..., :1]


def heard(case, odds):
    done = dealings.decided(case.sites, odds, case.counter)
    acts = {stance: name for name, stance in STANCES.items()}
    found = {
        act_of(name, each.thing, *[each.count] * (name in COUNTED))
        for each in done.mentions
        if (name := acts.get(each.stance))
    }
    found |= {act_of("offer", done.offer.count)} if done.offer else set()
    return found | {act_of("name", x) for x in filter(None, [name_given(case.parse, False)])}


def cross_validated(found, inputs, truths, folds):
    fold_of = np.array([case.setting % folds for case in found for _ in case.sites])
    odds = np.zeros((len(truths), len(dealings.OUTCOMES) - 1))
    for fold in range(folds):
        model = fitted(inputs[fold_of != fold], truths[fold_of != fold])
        odds[fold_of == fold] = against_first(model.predict_log_proba(inputs[fold_of == fold]))
    return np.split(odds, np.cumsum([len(case.sites) for case in found])[:-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int)
    folds = parser.parse_args().folds
    for variant, encoder in (("meaning", shared_encoder(fetch_encoder())), ("words", None)):
        names, inputs, truths = table(found := [*cases(encoder)])
        if folds:
            counts = Counter(answerable=sum(bool(case.step["acts"]) for case in found))
            odds = cross_validated(found, inputs, truths, folds)
            counts.update(
                verdict(heard(x, own), x.step["acts"]) for x, own in zip(found, odds, strict=True)
            )
            print(variant, summary(counts))
        else:
            model = fitted(inputs, truths)
            (weights, outputs), (biases, shift) = model.coefs_, model.intercepts_
            weights[len(names) :] *= MEANING
            last = against_first(outputs), against_first(shift)
            write_network(f"dealings-{variant}", names, weights, biases, *last)


if __name__ == "__main__":
    main()

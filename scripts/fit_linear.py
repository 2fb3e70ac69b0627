"""Fit the linear scales in hearing/scales to the model-labelled lines of benchmarks/.

Usage: python scripts/fit_linear.py
"""

import json
import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from offbook.hearing.evidence import of_part, table
from offbook.hearing.parts import parts_of
from offbook.hearing.utterance import Utterance
from offbook.hearing.wishes import AGAIN, THAT, mention_evidence
from offbook.syntax.parse import Parse
from offbook.syntax.stances import mentions_of, settled
from offbook.words.encoder import shared_encoder
from offbook.words.hub import fetch_encoder
from offbook.words.phrases import Phrases

ROOT = Path(__file__).parents[1]
SCALES = ROOT / "src/offbook/hearing/scales"
MARK = re.compile(r"\[([+-])(.*?)\]")
MEANING = 5  # the weight of a unit vector, beside evidence of 0 or 1


def write(name, names, measures, probes, bias):
    """Write linear weights as a network: each output is the difference of two hidden units."""
    outputs = np.eye(len(bias))
    mirror = np.hstack([outputs, -outputs])
    store(name, names, [measures @ mirror, probes, mirror, bias @ mirror, mirror.T])


def write_network(name, names, weights, biases, outputs, shift):
    """Write one hidden layer. `weights` has a row for each name, and then any for meaning."""
    measures, probes = np.split(weights, [len(names)])
    width = len(biases)
    # A last hidden unit is always 1, and carries the outputs' own bias.
    measures, probed = np.pad(measures, ((0, 0), (0, 1))), np.eye(width, width + 1)
    store(
        name, names, [measures, probes, probed, np.append(biases, 1), np.vstack([outputs, shift])]
    )


def store(name, names, layers):
    stored = {
        "names": names,
        "layers": [(np.round(each.astype(float), 3) + 0.0).tolist() for each in layers],
    }
    (SCALES / f"{name}.json").write_text(json.dumps(stored, separators=(",", ":")) + "\n")


def heard(text, names, encoder):
    parse = Parse(text)
    mentions = settled(mentions_of(parse, [*Phrases(names).find(parse.words)]))
    return Utterance(parse, None, parts_of(parse, encoder), mentions, None)


def wishes():
    """Yield each labelled line's kind, its text, its things' names, and those that it wants."""
    for path in sorted(ROOT.glob("benchmarks/wishes/*.tsv")):
        for kind, marked in (row.split("\t") for row in path.read_text("utf-8").splitlines()):
            found = MARK.findall(marked)
            wanted = {name.lower() for sign, name in found if sign == "+"}
            yield kind, MARK.sub(r"\2", marked), [(x, x.lower()) for _, x in found], wanted
    for path in sorted(ROOT.glob("benchmarks/orders/fit/*.json")):
        shop = json.loads(path.read_text("utf-8"))
        names = [(name, thing) for thing, own in shop["menu"].items() for name in own]
        yield from (("order", line["say"], names, line.get("want", ())) for line in shop["lines"])


def fit_with_meaning(rows, meanings, truths):
    """Return weights as `write` takes them, for log odds against the first class."""
    names = sorted({name for row in rows for name in row})
    measures = table(rows, {name: number for number, name in enumerate(names)})
    inputs = np.hstack([measures, np.array(meanings) * MEANING])
    model = LogisticRegression(C=0.5, max_iter=1000).fit(inputs, truths)
    weights = np.vstack([model.coef_.T, model.intercept_])
    weights = weights[:, 1:] - weights[:, :1] if len(model.classes_) > 2 else weights
    return names, weights[: len(names)], weights[len(names) : -1] * MEANING, weights[-1]


def fit_wishes(encoder):
    examples = []
    for _, text, names, wanted in wishes():
        if (utterance := heard(text, names, encoder)).mentions:
            found = zip(utterance.mentions, *mention_evidence(utterance, encoder), strict=True)
            examples += [(*own, x.thing in wanted) for x, *own in found if x.stance != "declined"]
    write("wishes-meaning", *fit_with_meaning(*zip(*examples, strict=True)))


def fit_references(encoder):
    """To order a thing that the story does not know is no reference, and nor is other talk."""
    lines = [(text, kind) for kind, text, _, _ in wishes()]
    for path in sorted(ROOT.glob("benchmarks/talks/fit/*/lore")):
        scenes = map(json.loads, path.with_name("talks.jsonl").read_text("utf-8").splitlines())
        lines += [(x["say"], "") for each in scenes for x in each["steps"] if "say" in x]
    parts = [parts_of(Parse(text), encoder)[-1] for text, _ in lines]
    truths = [{AGAIN: 1, THAT: 2}.get(kind, 0) for _, kind in lines]
    meanings = [part.meaning.vector for part in parts]
    write("references-meaning", *fit_with_meaning([*map(of_part, parts)], meanings, truths))


if __name__ == "__main__":
    meaning = shared_encoder(fetch_encoder())
    fit_wishes(meaning)
    fit_references(meaning)

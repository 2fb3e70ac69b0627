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
from offbook.learned.exchanges import Exchanges, main_part, texts_of
from offbook.learned.model import Exchange
from offbook.lore.ask.vectors import packed_by
from offbook.syntax.parse import Parse
from offbook.syntax.stances import mentions_of, settled
from offbook.words.encoder import WIDTH, shared_encoder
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
    layers = [measures @ mirror, probes, mirror, bias @ mirror, mirror.T]
    stored = {"names": names, "layers": [(np.round(each, 3) + 0.0).tolist() for each in layers]}
    (SCALES / f"{name}.json").write_text(json.dumps(stored, separators=(",", ":")) + "\n")


def cue_examples(encoder):
    """Yield the evidence for each near cue of each line, and whether the line rewords that cue."""
    for path in sorted(ROOT.glob("benchmarks/exchanges/fit/*.json")):
        game = json.loads(path.read_text("utf-8"))
        recorded, vectors = game["exchanges"], None
        if encoder:
            texts = (x for each in recorded for x in texts_of(each["cue"], each["answer"]))
            vectors = np.concatenate([packed_by(encoder)(text, False) for text in texts])
        exchanges = Exchanges([Exchange("", each["cue"], 0) for each in recorded], vectors)
        lines = [
            (x, n) for n, each in enumerate(recorded) for x in (each["cue"], *each["rewordings"])
        ]
        for text, right in [*lines, *((x, None) for x in (*game["unrelated"], *game["near"]))]:
            part = main_part(parts_of(Parse(text), encoder))
            for number, evidence in exchanges.evidence("", part).items():
                yield evidence, number == right


def fit_cues(encoder):
    rows, truths = zip(*cue_examples(encoder), strict=True)
    names = sorted({name for row in rows for name in row})
    columns = {name: number for number, name in enumerate(names)}
    model = LogisticRegression(C=10, max_iter=1000).fit(table(rows, columns), truths)
    name, probes = ("cues-meaning", WIDTH) if encoder else ("cues-words", 0)
    write(name, names, model.coef_.T, np.zeros((probes, 1)), model.intercept_)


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
    fit_cues(meaning)
    fit_cues(None)
    fit_wishes(meaning)
    fit_references(meaning)

"""Fit lore/build/ranker.json to the model-labelled pairs of benchmarks/lore_labels.csv.

Usage: python scripts/fit_ranker.py [DATA]

Run it after any change to the ranker's traits. It prints how the fit does on files left out of it.
"""

import json
import sys
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from offbook.errors import Place
from offbook.files import read_text
from offbook.lore.build.candidates import Candidate, generate
from offbook.lore.build.forms import logical_forms
from offbook.lore.build.knowledge import with_names
from offbook.lore.build.names import Gazetteer
from offbook.lore.build.patterns import patterns
from offbook.lore.build.pronouns import Context
from offbook.lore.build.reading import carried, resolved
from offbook.lore.build.source import sections
from offbook.lore.build.traits import traits
from offbook.lore.build.tree import Referent
from offbook.lore.doubts import RANKED
from offbook.lore.model import NARRATOR

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "benchmarks"))
from corpora import data_folder  # noqa: E402
from lore_pairs import fitted, key, labels  # noqa: E402

WEIGHTS = ROOT / "src/offbook/lore/build/ranker.json"
STRENGTH = 0.2  # the inverse of the penalty on weights, chosen by the files left out
PLAIN = 2  # how many times a short clause counts, since most lore is plainer than this prose
RAREST = 4  # a trait of fewer pairs than this gets no weight


class Case(NamedTuple):
    file: str
    sentence: str
    pair: Candidate
    traits: list[str]


def cases_in(path):
    """Yield each pair of a file that passes the guards."""
    parts, used = sections(read_text(path), path.name), patterns({}, Place)
    gazetteer, owner = Gazetteer(parts, {}), Referent("Narrator", "person", NARRATOR)
    for section in parts:
        passages, context = with_names(section, gazetteer, {}), Context()
        for passage, root in zip(passages, logical_forms(passages, {}), strict=True):
            before = carried(context, passage) if context.begun else context
            context = resolved(root, passage, before, owner, is_note=False)
            for trees, pair in chain.from_iterable(generate(root, used)):
                if not pair.doubts:
                    yield Case(str(path), passage.text, pair, traits(trees))


def all_cases(data):
    """Return the cases of the prose to fit to, and of QA-SRL's even sentences, ten to a file."""
    rows = (data / "qasrl/dev.jsonl").read_text().splitlines()[::2]
    texts = [json.loads(row)["sentence"] for row in rows]
    with TemporaryDirectory() as folder:
        for at in range(0, len(texts), 10):
            Path(folder, f"qasrl-{at:03}.md").write_text("\n\n".join(texts[at : at + 10]))
        paths = [*fitted(data), *sorted(Path(folder).iterdir())]
        cases = (case for path in paths for case in cases_in(path))
        return [*{key(case.sentence, case.pair): case for case in cases}.values()]


def main(data):
    known = labels("lore_labels.csv")
    cases = [case for case in all_cases(data) if key(case.sentence, case.pair) in known]
    good = np.array([known[key(case.sentence, case.pair)] for case in cases])
    counter = CountVectorizer(analyzer=lambda case: case.traits, min_df=RAREST)
    table, model = counter.fit_transform(cases), LogisticRegression(C=STRENGTH, max_iter=1000)
    files = [case.file for case in cases]
    counts = np.array([PLAIN if "parse plain True" in case.traits else 1 for case in cases])
    chances = cross_val_predict(
        *(model, table, good),
        groups=files,
        cv=GroupKFold(10),
        params={"sample_weight": counts},
        method="predict_proba",
    )[:, 1]
    print(f"{len(cases)} pairs, {good.mean():.1%} good; AUC {roc_auc_score(good, chances):.3f}")
    for bar in (0.5, 0.6, 0.7, 0.8, 0.9):
        print(f"over {bar}: {np.mean(chances >= bar):.1%}, {good[chances >= bar].mean():.1%} good")
    model.fit(table, good, counts)
    weights = zip(counter.get_feature_names_out(), model.coef_[0].round(2), strict=True)
    kept = {"bias": model.intercept_[0].round(2)} | {t: w for t, w in weights if abs(w) >= 0.02}
    for code in RANKED:
        own = [trait.startswith(code) for trait in counter.get_feature_names_out()]
        kept[code] = round(np.mean(table[good] @ (model.coef_[0] * own)), 2)
    WEIGHTS.write_text(json.dumps(kept, indent=0) + "\n")


if __name__ == "__main__":
    main(data_folder(__doc__))

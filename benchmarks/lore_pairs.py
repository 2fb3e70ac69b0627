"""The share of shown pairs that are good, and of sentences that give one.

A pair is good if it is grammatical, makes sense alone and is answered rightly.

    lore_pairs.py DATA                                  the prose that the ranker was not fitted to
    lore_pairs.py --draw N --files A.md B.md > S.csv    N random shown pairs, to be labelled
    lore_pairs.py --score S.csv                         once its column `good` holds 1 or 0

Each file is a story by itself. The labels in lore_labels.csv, for fitting, and lore_sample.csv,
for measuring, are a model's. Each is kept by a digest of its sentence, question and answer.
"""

import csv
import random
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from corpora import arguments
from scipy.stats import binomtest

from offbook.loading import EXAMPLES
from offbook.lore.build import build_lore
from offbook.lore.build.lock import digest
from offbook.lore.deixis import PLAYER, SLOT, answered, asked
from offbook.lore.model import OPENER

HERE = Path(__file__).parent


class Shown(NamedTuple):
    pair: str
    file: str
    before: str
    sentence: str
    question: str
    answer: str


def prose(data):
    """Return the files of each kind of prose."""
    return {
        "lore": sorted(HERE.glob("talks/prose/en*/lore/*.md")),
        "testimony": sorted(HERE.glob("talks/fit/*/lore/*.md")),
        "followups": sorted(data.glob("followups/dev/*.md")),
    }


def unseen(data):
    """Return the files of each kind that are kept for measuring. A story goes to one side whole."""
    found, stories = prose(data), sorted(HERE.glob("talks/fit/*/lore"))[1::3]
    testimony = [path for path in found["testimony"] if path.parent in stories]
    return {kind: paths[1::2] for kind, paths in found.items()} | {"testimony": testimony}


def fitted(data):
    """Return the files to fit the ranker to: lore_prose, the village, and part of the rest."""
    kept = unseen(data)
    others = (x for kind, paths in prose(data).items() for x in paths if x not in kept[kind])
    bundled = sorted(EXAMPLES.glob("village/lore/*.md"))
    return [*sorted(HERE.glob("lore_prose/*.md")), *bundled, *others]


def key(sentence, pair):
    return digest(f"{sentence}\n{pair.question}\n{pair.answer}", 6)


def spoken(pair):
    """Return a question and answer as put to the only role in them that is not the player."""
    roles = (slot[1] for slot in SLOT.finditer(pair.question + pair.answer))
    to = next((role for role in roles if role != PLAYER), "")
    return asked(pair.question, to), answered(pair.answer, to)


def labels(name):
    with (HERE / name).open(newline="") as file:
        return {row["pair"]: row["good"] == "1" for row in csv.DictReader(file)}


def shown_in(paths):
    """Return every shown pair, and a line that says how many sentences give one."""
    shown, sentences, asking, specific = [], 0, 0, 0
    for path in paths:
        lore = build_lore(path.parent, [path])
        texts = ["", *(each.text for each in lore.sentences)]
        lines = [line for line in lore.lines if line.shown]
        for line in lines:
            before, text = texts[line.sentence : line.sentence + 2]
            shown.append(Shown(key(text, line), path.name, before, text, *spoken(line)))
        sentences += len(lore.sentences)
        asking += len({line.sentence for line in lines})
        specific += len({line.sentence for line in lines if line.kind != OPENER})
    return shown, (
        f"{len(shown)} pairs shown; {asking / max(sentences, 1):.1%} of {sentences} sentences "
        f"give one ({specific / max(sentences, 1):.1%} without openers)"
    )


def share(verdicts):
    if not verdicts:
        return "none labelled"
    low, high = binomtest(sum(verdicts), len(verdicts)).proportion_ci(method="wilson")
    good = f"{sum(verdicts)} of {len(verdicts)} good, {sum(verdicts) / len(verdicts):.1%}"
    return f"{good} (95% interval {low:.0%} to {high:.0%})"


def draw(count, paths, seed):
    """The sheet has no chances, so that they cannot sway whoever labels it."""
    shown, summary = shown_in(paths)
    print(summary, file=sys.stderr)
    sheet = csv.writer(sys.stdout, lineterminator="\n")
    sheet.writerow([*Shown._fields, "good"])
    for row in random.Random(seed).sample(shown, min(count, len(shown))):
        # A spreadsheet would take such a cell for a formula.
        sheet.writerow([*("'" * cell.startswith((*"=+-@",)) + cell for cell in row), ""])


def score(path):
    by_file = defaultdict(list)
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = csv.DictReader(file)
        for row in rows:
            if (good := (row.get("good") or "").strip()) not in ("0", "1"):
                sys.exit(f'{path}:{rows.line_num}: "good" is "{good}". Write 1 or 0.')
            by_file[row.get("file", "")].append(good == "1")
    for name, verdicts in sorted(by_file.items()):
        print(f"{name}: {sum(verdicts)} of {len(verdicts)}")
    print(share([verdict for verdicts in by_file.values() for verdict in verdicts]))


def measure(data):
    """The labelled pairs were drawn at random. One that is no longer shown is left out."""
    known, held = labels("lore_sample.csv"), HERE / "lore_prose/held"
    kinds = {
        "lore and testimony": sorted(held.glob("*-*.md")),
        "followups": unseen(data)["followups"],
        "one statement a line": [held / "statements.md"],
    }
    for kind, paths in kinds.items():
        shown, summary = shown_in(paths)
        labelled = known.keys() & {row.pair for row in shown}
        print(f"{kind}: {summary}; {share([known[pair] for pair in labelled])}")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--draw", type=int, metavar="N")
    parser.add_argument("--files", type=Path, nargs="+", default=[])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--score", type=Path, metavar="CSV")
    options = parser.parse_args()
    if bool(options.draw) != bool(options.files):
        parser.error("--draw and --files go together")
    if options.draw:
        draw(options.draw, options.files, options.seed)
    elif options.score:
        score(options.score)
    else:
        measure(options.data)


if __name__ == "__main__":
    main()

"""Coverage and precision of generated answers against people's, on QA-SRL `dev`.

The generator was developed on the even sentences, counting from 0, and not on the odd ones.
"""

import json
import re
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import data_folder

from offbook.lore.build import build_lore
from offbook.lore.build.candidates import GOOD
from offbook.lore.listing import list_lines

PARTS = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def agree(one, other):
    return bool(one) and 2 * len(one & other) >= len(one | other)


def measure(items, rows, part):
    """Return our pairs' number, the share of people's covered, and the share of ours that agree."""
    ours = defaultdict(list)
    for row in rows:
        ours[row.line // 2].append(words(row.answer))
    covered, precise = [], []
    for number, item in list(enumerate(items))[part]:
        pairs = [[words(answer) for answer in pair["answers"]] for pair in item["pairs"]]
        covered += [any(agree(a, b) for a in ours[number] for b in pair) for pair in pairs]
        precise += [any(agree(a, b) for pair in pairs for b in pair) for a in ours[number]]
    return len(precise), sum(covered) / len(covered), sum(precise) / len(precise)


def main(data):
    items = [json.loads(line) for line in (data / "qasrl/dev.jsonl").read_text().splitlines()]
    with TemporaryDirectory() as folder:
        path = Path(folder, "qasrl.md")
        path.write_text("\n\n".join(item["sentence"] for item in items))
        rows = [
            row for row in list_lines(build_lore(path.parent, [path])) if row.kind == "argument"
        ]
    shown = [row for row in rows if not row.doubtful]
    # Each sentence stands by itself. In running prose, a pair needs a higher chance.
    surer = {f"shown, from {x}": [r for r in shown if r.chance >= x] for x in (0.6, GOOD)}
    for name, chosen in {"shown": shown, **surer, "with doubtful": rows}.items():
        for label, part in PARTS.items():
            count, coverage, precision = measure(items, chosen, part)
            print(f"{name}, {label}: {count} pairs, {coverage=:.1%}, {precision=:.1%}")


if __name__ == "__main__":
    main(data_folder(__doc__))

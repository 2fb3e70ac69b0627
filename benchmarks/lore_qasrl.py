"""Coverage and precision of generated answers against people's, on QA-SRL `dev`.

Usage: python benchmarks/lore_qasrl.py [DATA]
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from offbook.lore.build import build_lore
from offbook.lore.listing import list_lines


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def agree(one, other):
    return bool(one) and 2 * len(one & other) >= len(one | other)


def measure(items, rows):
    """Return the share of people's pairs covered, and the share of our answers that agree."""
    ours = defaultdict(list)
    for row in rows:
        ours[row.line // 2].append(words(row.answer))
    covered, precise = [], []
    for number, item in enumerate(items):
        pairs = [[words(answer) for answer in pair["answers"]] for pair in item["pairs"]]
        covered += [any(agree(a, b) for a in ours[number] for b in pair) for pair in pairs]
        precise += [any(agree(a, b) for pair in pairs for b in pair) for a in ours[number]]
    return sum(covered) / len(covered), sum(precise) / len(precise)


def main(data):
    items = [json.loads(line) for line in (data / "qasrl/dev.jsonl").read_text().splitlines()]
    with TemporaryDirectory() as folder:
        path = Path(folder, "qasrl.md")
        path.write_text("\n\n".join(item["sentence"] for item in items))
        rows = [
            row for row in list_lines(build_lore(path.parent, [path])) if row.kind == "argument"
        ]
    for name, chosen in [("shown", [r for r in rows if not r.doubtful]), ("with doubtful", rows)]:
        coverage, precision = measure(items, chosen)
        print(f"{name}: {len(chosen)} pairs, coverage {coverage:.1%}, precision {precision:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "../shared/data"))

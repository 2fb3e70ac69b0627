"""The share of shown pairs that are good, and of sentences that give one, on prose not fitted to.

A pair is good if it is grammatical, makes sense alone and is answered rightly. The labels, in
lore_labels.csv, are a model's. Each is kept by a digest of its sentence, question and answer.
"""

import csv
import random
from collections import Counter
from pathlib import Path

from corpora import arguments

from offbook.loading import EXAMPLES
from offbook.lore.build import build_lore
from offbook.lore.build.lock import digest
from offbook.lore.deixis import PLAYER, SLOT, answered, asked
from offbook.lore.model import OPENER

HERE = Path(__file__).parent
SAMPLE = 200


def prose(data):
    """Return the files of each kind of prose. Each file is a story by itself."""
    return {
        "lore": sorted(HERE.glob("talks/prose/en*/lore/*.md")),
        "testimony": sorted(HERE.glob("talks/fit/*/lore/*.md")),
        "followups": sorted(data.glob("followups/dev/*.md")),
    }


def fitted(data):
    """Return the files to fit the ranker to: lore_prose, the village, and part of the rest."""
    others = (path for paths in prose(data).values() for path in paths if not is_unseen(path, data))
    bundled = sorted(EXAMPLES.glob("village/lore/*.md"))
    return [*sorted(HERE.glob("lore_prose/*.md")), *bundled, *others]


def is_unseen(path, data):
    """A story with several files goes to one side whole."""
    for kind, paths in prose(data).items():
        if path in paths and kind == "testimony":
            return sorted(HERE.glob("talks/fit/*/lore")).index(path.parent) % 3 == 1
        if path in paths:
            return paths.index(path) % 2 == 1
    return False


def key(sentence, pair):
    return digest(f"{sentence}\n{pair.question}\n{pair.answer}", 6)


def spoken(pair):
    """Return a pair as put to the file's one character, who is the only role but the player."""
    roles = (slot[1] for slot in SLOT.finditer(pair.question + pair.answer))
    to = next((role for role in roles if role != PLAYER), "")
    return f"{asked(pair.question, to)} {answered(pair.answer, to)}"


def labels():
    with (HERE / "lore_labels.csv").open(newline="") as file:
        return {row["pair"]: row["good"] == "1" for row in csv.DictReader(file)}


def shown_in(paths):
    """Return each shown line with its sentence and the two before, and counts of sentences."""
    shown, counts = [], Counter()
    for path in paths:
        lore = build_lore(path.parent, [path])
        texts, lines = [each.text for each in lore.sentences], [x for x in lore.lines if x.shown]
        shown += [(x, texts[x.sentence], texts[max(x.sentence - 2, 0) : x.sentence]) for x in lines]
        counts["all"] += len(texts)
        counts["any"] += len({line.sentence for line in lines})
        counts["specific"] += len({line.sentence for line in lines if line.kind != OPENER})
    return shown, counts


def main():
    parser = arguments(__doc__)
    parser.add_argument("--show", action="store_true", help="print the sample, to label it")
    options = parser.parse_args()
    known, kinds, verdicts = labels(), prose(options.data), []
    for number, (kind, paths) in enumerate(kinds.items()):
        shown, counts = shown_in(path for path in paths if is_unseen(path, options.data))
        sample = random.Random(1).sample(shown, (SAMPLE + number) // len(kinds))
        for line, text, before in sample if options.show else ():
            print(f"{key(text, line)} {spoken(line)}\n    [{' '.join(before)}] {text}")
        own = Counter(known.get(key(text, line)) for line, text, _ in sample)
        verdicts += own.elements()
        print(
            f"{kind}: {counts['any'] / counts['all']:.1%} of {counts['all']} sentences give a pair "
            f"({counts['specific'] / counts['all']:.1%} without openers); "
            f"{own[True]} good, {own[False]} bad, {own[None]} unlabelled, of {len(shown)} shown"
        )
    print(f"good: {verdicts.count(True)} of {len(verdicts)}")


if __name__ == "__main__":
    main()

"""What ten times the rules, examples or lore cost: to build, and for a whole turn.

Rules and examples come from CLINC150's train lines, and lore from FairytaleQA's stories. What is
typed comes from their dev sets. Times are process CPU time. A little of each kind is built
beforehand, so that loading libraries and models does not hide in the smaller figure.
"""

import csv
import os
import random
import re
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import dealings
from corpora import arguments
from rules_speed import as_rules, make_templates, read_rows, timed
from sized import write
from threadpoolctl import threadpool_limits

import offbook
from offbook.lore.build.model import model_folder

ACTS, SCENES, SCENE = 30, 60, 20


def rules(data, folder, count, chained):
    templates = make_templates(read_rows(data / "clinc/train.csv"), count)
    written = as_rules([(shape, words, "i" * chained + act) for shape, words, act in templates])
    acts = sorted({act for _, _, act in templates})
    written += [f"(defrule {act} (i{act}) => (assert ({act})))" for act in acts if chained]
    write(folder / "rules/story.rules", "\n".join(written))
    write(folder / "beats/story.beats", "".join(f"on {act}\n    Ada: {act}\n" for act in acts))
    lines = [row["text"] for row in read_rows(data / "clinc/dev.csv")]
    return partial(offbook.load, folder), lines


def examples(data, folder, count, encoder):
    rows = read_rows(data / "clinc/train.csv")
    acts = random.Random(0).sample(sorted({row["act"] for row in rows if row["act"]}), ACTS)
    write(folder / "offbook.toml", 'player = "you"\ncast.you = {}\ncast.ada = {}\n')
    with (folder / "examples.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "act"])
        for act in acts:
            writer.writerows([(r["text"], act) for r in rows if r["act"] == act][: count // ACTS])

    def build():
        offbook.teach(folder / "examples.csv", folder, encoder=encoder)
        return offbook.load(folder)

    return build, [row["text"] for row in read_rows(data / "clinc/dev.csv") if row["act"] in acts]


def headings(data, folder, count):
    """Reactions with two examples each."""
    rows = [row for row in read_rows(data / "clinc/train.csv") if row["act"]]
    texts = [
        re.sub(r"[^\w ']", "", row["text"]) for row in random.Random(count).sample(rows, count)
    ]
    pairs = zip(texts[::2], texts[1::2], strict=False)
    script = (f'on "{a}" or "{b}"\n    Ada: Reply {n}.\n' for n, (a, b) in enumerate(pairs))
    write(folder / "beats/story.beats", "".join(script))
    return partial(offbook.load, folder), [x["text"] for x in read_rows(data / "clinc/dev.csv")]


def things(data, folder, count):
    shops = dealings.settings("fit")
    wares = [*{name: [] for shop in shops for name in shop["things"]}.items()][:count]
    write(folder / "beats/story.beats", dealings.script_of(dict(wares)))
    lines = [step["say"] for shop in shops[:6] for scene in shop["scenes"] for step in scene]
    return partial(offbook.load, folder), lines


def lore(data, folder, count, encoder):
    """The same share of each story. The count is of words, as openings have shorter sentences."""
    paths = sorted((data / "fairytale/dev").iterdir())
    stories = [re.findall(r"\S+\s*", path.read_text(encoding="utf-8")) for path in paths]
    share = count / sum(map(len, stories))
    parts = [f"# Tale\n\n{''.join(each[: round(share * len(each))])}\n\n" for each in stories]
    write(folder / "lore/ada.md", "".join(parts))
    write(folder / "offbook.toml", f"encoder = {str(encoder).lower()}")
    lines = [row["question"] for row in read_rows(data / "fairytale/dev.csv")]
    return partial(offbook.load, folder), lines


KINDS = {
    "rules": (partial(rules, chained=False), 500),
    "rules, chained": (partial(rules, chained=True), 500),
    "examples": (partial(examples, encoder=False), 300),
    "examples, with the encoder": (partial(examples, encoder=True), 300),
    "headings": (headings, 100),
    "things": (things, 50),
    "lore": (partial(lore, encoder=False), 5000),
    "lore, with the encoder": (partial(lore, encoder=True), 5000),
}


class Built(NamedTuple):
    seconds: float
    story: offbook.Story
    lines: list[str]


def built(make, data, count):
    with TemporaryDirectory() as folder:
        os.environ["OFFBOOK_CACHE"] = str(Path(folder, "cache"))
        build, lines = make(data, Path(folder, "story"), count)
        seconds, story = timed(build)
    random.Random(0).shuffle(lines)
    return Built(seconds, story, lines)


def turns(sizes):
    """Return the mean time of `say` in the median scene, at each size.

    The sizes play a scene each in turn, so that a slow spell of the machine falls on both. They
    are given different lines, or one would find the other's in the caches.
    """
    times = [[] for _ in sizes]
    for number in range(SCENES):
        _, story, lines = sizes[which := number % len(sizes)]
        scene, typed = story.start(), lines[number::SCENES][:SCENE]
        times[which].append(mean(timed(scene.say, line)[0] for line in typed))
    return map(median, times)


def acts_heard(size):
    return mean(len(size.story.understand(line).acts) for line in size.lines[:200])


def main():
    parser = arguments(__doc__)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    options = parser.parse_args()
    os.environ["OFFBOOK_SPACY_MODEL"] = str(model_folder())
    for name in options.kinds:
        make, count = KINDS[name]
        built(make, options.data, max(count // 10, ACTS))
        small, big = sizes = [built(make, options.data, size) for size in (count, 10 * count)]
        say, big_say = turns(sizes)
        print(
            f"{name}, {count:,} to {10 * count:,}:"
            f" build {small.seconds:.2f} to {big.seconds:.2f} s"
            f" ({big.seconds / small.seconds:.1f}×);"
            f" turn {say * 1000:.2f} to {big_say * 1000:.2f} ms ({big_say / say:.1f}×);"
            f" acts heard in a line {acts_heard(small):.1f} to {acts_heard(big):.1f}",
            flush=True,
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

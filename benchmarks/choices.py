"""Typed lines that mean a written choice or a reaction's one example, and those that mean none.

Usage: python benchmarks/choices.py [DATA]

The menus and games are model-written and model-labelled, and the scales were not fitted to them.
CLINC150's lines are people's, from the half of its intents that nothing was fitted to.
"""

import csv
import json
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from corpora import data_folder

import offbook

HERE = Path(__file__).parent
OPTIONS = 5
ACTIONS = "choices/actions"


def held(kind):
    return [json.loads(x.read_text("utf-8")) for x in sorted(HERE.glob(f"{kind}/held/*.json"))]


def plain(text):
    return "".join(f"\\{sign}" if sign in "|{}[]#" else sign for sign in text)


def signalled(script, lines):
    """Yield what each line should give, and the number in the signal that it gets."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "a.beats")).write_text(script, "utf-8")
        story = offbook.load(path)
    for text, right in lines:
        yield right, next((each.args[0] for each in story.start().say(text).signals), None)


def menus(kind):
    for menu in (menu for game in held(kind) for menu in game["menus"]):
        rows = [f"* {plain(x['text'])}\n    ! took({n})" for n, x in enumerate(menu["choices"])]
        yield from signalled("\n".join([f"== a\nAda: {plain(menu['prompt'])}", *rows]), typed(menu))


def typed(menu):
    lines = [(x, n) for n, each in enumerate(menu["choices"]) for x in each["typed"]]
    return lines + [(text, None) for text in menu["none"]]


def actions_as_examples():
    for menu in (menu for game in held(ACTIONS) for menu in game["menus"]):
        rows = [
            f"on “{each['text']}”\n    Ada: So be it.\n    ! took({number})"
            for number, each in enumerate(menu["choices"])
        ]
        yield from signalled("\n".join(rows), typed(menu))


def reactions():
    for game in held("exchanges"):
        rows = [
            f"on “{each['cue']}”\n    Ada: {plain(each['answer'])}\n    ! took({number})"
            for number, each in enumerate(game["exchanges"])
        ]
        lines = [(x, n) for n, each in enumerate(game["exchanges"]) for x in each["rewordings"]]
        lines += [(text, None) for text in (*game["unrelated"], *game["near"])]
        yield from signalled("\n".join(rows), lines)


def intents(data, split, is_held):
    """Return the lines of every other intent."""
    found = defaultdict(list)
    for row in csv.DictReader((data / f"clinc/{split}.csv").open(encoding="utf-8")):
        found[row["act"]].append(row["text"])
    return {act: found[act] for act in sorted(filter(None, found))[is_held::2]}


def clinc(data):
    """Each line is tried on five of `train`'s that have its own intent, and on five without."""
    chance, by_act = Random(0), intents(data, "train", is_held=True)
    dev = [(act, x) for act, own in intents(data, "dev", is_held=True).items() for x in own]
    for own, text in chance.sample(dev, min(len(dev), 1000)):
        acts = chance.sample(sorted(by_act.keys() - {own}), OPTIONS)
        options = [chance.choice(by_act[act]) for act in acts]
        yield None, offbook.match(text, options)
        options[right := chance.randrange(OPTIONS)] = chance.choice(by_act[own])
        yield right, offbook.match(text, options)


def show(label, results):
    counts = Counter((right is None, found is None, found == right) for right, found in results)
    strays = sum(n for (is_stray, *_), n in counts.items() if is_stray)
    meant = counts.total() - strays
    print(
        f"{label}: of {meant} lines that mean one, {counts[False, False, True] / meant:.1%} get it "
        f"and {counts[False, False, False] / meant:.1%} another; "
        f"of {strays} that mean none, {counts[True, True, True] / strays:.1%} are declined"
    )


if __name__ == "__main__":
    show("written choices", menus("choices"))
    show("written choices that are actions", menus(ACTIONS))
    show("the same actions as examples", actions_as_examples())
    show("reactions with one example", reactions())
    show("match on CLINC150", clinc(data_folder(__doc__)))

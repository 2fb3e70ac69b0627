"""Lines typed at a script's things: those whose acts are all heard, and those that get a wrong one.

Usage: python benchmarks/dealings.py [fit] [--words] [--show]

The lines are model-written and model-labelled. The scale was fitted to dealings/fit alone.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import offbook

DEALINGS = Path(__file__).with_name("dealings")
REACTIONS = {
    "want": "Want(?thing, ?n)",
    "decline": "Decline(?thing)",
    "ask": "AskAbout(?thing)",
    "show": "Show(?thing)",
    "give": "Give(?thing, ?n)",
    "sell": "Sell(?thing, ?n)",
    "return": "Return(?thing, ?n)",
    "offer": "OfferAmount(?n, ?thing, ?count)",
    "name": "Introduce(?name)",
}
WARES = ["what do you sell?", "show me your wares", "what have you got?"]


def settings(group):
    return [json.loads(x.read_text("utf-8")) for x in sorted(DEALINGS.glob(f"{group}/*.json"))]


def script_of(things):
    """Return a script that answers each act with a signal."""
    lines = [f"thing {name}: {', '.join(others)}" for name, others in things.items()]
    for name, heading in REACTIONS.items():
        lines += [
            f"on {heading}",
            "    Keeper: Right.",
            f"    ! {name}{heading[heading.index('(') :]}",
        ]
    examples = " or ".join(map(json.dumps, WARES))
    return "\n".join([*lines, f"on {examples}", "    Keeper: Have a look.", "    ! wares"])


def story_of(things, by_words=False):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "keeper.beats")).write_text(script_of(things), "utf-8")
        story = offbook.load(path)
    return offbook.Story(story.built.by_words()) if by_words else story


def act_of(name, *args):
    """Labellers differ on titles, so a name goes by its last word."""
    if name == "name":
        return name, str(args[-1]).split()[-1]
    return (name, float(args[0])) if name == "offer" else (name, *args[:1], *map(float, args[1:]))


def verdict(signals, labels):
    """An offer for three lamps says that they are wanted, and no order goes with it."""
    right, found = {act_of(*x.split()) for x in labels}, {act_of(*x) for x in signals}
    found |= right & {act_of("want", *rest[1:]) for name, *rest in signals if name == "offer"}
    if found - right:
        return "wrong"
    return "passed" if not right else "right" if found == right else "missed"


def summary(counts):
    answered = counts["right"] / counts["answerable"]
    lines = counts.total() - counts["answerable"]
    return f"{answered:.1%} answered, {counts['wrong'] / lines:.1%} wrong, of {lines} lines"


def plain_shops(group, by_words):
    return [(story_of(each["things"], by_words), each["scenes"]) for each in settings(group)]


def written_shops(by_words):
    for path in sorted(DEALINGS.glob("shops/*/lines.json")):
        story = offbook.load(path.parent)
        story = offbook.Story(story.built.by_words()) if by_words else story
        yield story, json.loads(path.read_text("utf-8"))["scenes"]


def measure(shops, is_shown):
    counts, seconds = Counter(), []
    for story, scenes in shops:
        for steps in scenes:
            scene = story.start()
            for step in steps:
                start = time.process_time()
                signals = scene.say(step["say"]).signals
                seconds.append(time.process_time() - start)
                found = [(x.name, *x.args) for x in signals if x.name in (*REACTIONS, "wares")]
                counts[own := verdict(found, step["acts"])] += 1
                counts["answerable"] += bool(step["acts"])
                if is_shown and own in ("wrong", "missed"):
                    print(own, step, found)
    median, worst = np.percentile(seconds, [50, 99]) * 1000
    return f"{summary(counts)}; {median:.1f} ms, and {worst:.1f} ms at the 99th percentile"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", nargs="?", default="held")
    parser.add_argument("--words", action="store_true")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    group = "fit" if options.group == "fit" else "held"
    print(f"{group}:", measure(plain_shops(group, options.words), options.show))
    if group == "held":
        print("written from the manual:", measure(written_shops(options.words), options.show))


if __name__ == "__main__":
    main()

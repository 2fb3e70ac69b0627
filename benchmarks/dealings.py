"""Lines typed at a script's things: those whose acts are all heard, and those that get a wrong one.

Usage: python benchmarks/dealings.py [fit|held] [--words] [--show]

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
    "offer": "OfferAmount(?n)",
    "name": "Introduce(?name)",
}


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
    return "\n".join(lines)


def story_of(things, by_words=False):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "keeper.beats")).write_text(script_of(things), "utf-8")
        story = offbook.load(path)
    return offbook.Story(story.built.by_words()) if by_words else story


def act_of(name, *args):
    """Labellers differ on titles, so a name goes by its last word."""
    if name == "name":
        return name, str(args[-1]).split()[-1]
    return (name, float(args[0])) if name == "offer" else (name, args[0], *map(float, args[1:]))


def verdict(found, labels):
    right = {act_of(*each.split()) for each in labels}
    if found - right:
        return "wrong"
    return "passed" if not right else "right" if found == right else "missed"


def summary(counts):
    answered = counts["right"] / counts["answerable"]
    lines = counts.total() - counts["answerable"]
    return f"{answered:.1%} answered, {counts['wrong'] / lines:.1%} wrong, of {lines} lines"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", nargs="?", default="held")
    parser.add_argument("--words", action="store_true")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    counts, seconds = Counter(), []
    for setting in settings(options.group if options.group == "fit" else "held"):
        story = story_of(setting["things"], options.words)
        for steps in setting["scenes"]:
            scene = story.start()
            for step in steps:
                start = time.process_time()
                signals = scene.say(step["say"]).signals
                seconds.append(time.process_time() - start)
                found = {act_of(each.name, *each.args) for each in signals}
                counts[own := verdict(found, step["acts"])] += 1
                counts["answerable"] += bool(step["acts"])
                if options.show and own in ("wrong", "missed"):
                    print(own, step, found)
    median, worst = np.percentile(seconds, [50, 99]) * 1000
    print(f"{summary(counts)}; {median:.1f} ms, and {worst:.1f} ms at the 99th percentile")


if __name__ == "__main__":
    main()

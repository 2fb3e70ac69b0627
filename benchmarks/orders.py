"""Whether orders in players' words give exactly the right DAWant and DADecline.

Usage: python benchmarks/orders.py [fit|held] [--show]

The lines and their labels are model-written. The rules were worked out on `fit`.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import offbook

MENUS = Path(__file__).with_name("orders")


def story_of(menu):
    quoted = {thing: " ".join(f'"{name}"' for name in names) for thing, names in menu.items()}
    groups = (f"({thing} {names})" for thing, names in quoted.items())
    with TemporaryDirectory() as folder:
        path = Path(folder, "menu.rules")
        text = f"(include standard) (deflist thing {' '.join(groups)})"
        path.write_text(text, encoding="utf-8")
        return offbook.load(path)


def main():
    right = []
    for path in sorted((MENUS / ("fit" if "fit" in sys.argv else "held")).glob("*.json")):
        labelled = json.loads(path.read_text("utf-8"))
        story = story_of(labelled["menu"])
        for line in labelled["lines"]:
            acts = story.understand(line["say"]).acts
            wanted = dict(act.args for act in acts if act.act == "DAWant")
            declined = {act.args[0] for act in acts if act.act == "DADecline"}
            right.append((wanted, declined) == (line.get("want", {}), {*line.get("decline", ())}))
            if "--show" in sys.argv and not right[-1]:
                print(line, "gave", wanted, declined or "")
    print(f"{sum(right) / len(right):.1%} of {len(right)} lines are exactly right")


if __name__ == "__main__":
    main()

"""Are self-played restaurant games coherent? The checker knows the world, and not the critics."""

import re
from collections import Counter

import offbook

FOOD = {
    "Soup": "soup",
    "Salad": "salad",
    "Steak": "steak|filet",
    "Salmon": "salmon|fish",
    "Lobster": "lobster",
    "Spaghetti": "spaghetti|pasta",
    "Pie": "pie",
    "Cheesecake": "cheesecake|cake",
}
DRINKS = {"Water": "water", "Beer": "beer|pint", "Wine": "wine", "Coffee": "coffee", "Tea": "tea"}


def fault(events):
    """Return the first thing wrong with a game, or None."""
    ordered, served, made = Counter(), Counter(), Counter()
    on_table, eaten, bills, paid = set(), set(), 0, False
    for row in events:
        did = (row.role, row.verb, row.object)
        if row.role == "customer" and row.kind == "say":
            for dish, names in (FOOD | DRINKS).items():
                ordered[dish] += bool(re.search(rf"\b({names})\b", row.text.lower()))
        elif row.verb in ("cook", "pour"):
            made[row.object] += 1
            if made[row.object] > ordered[row.object]:
                return "made what was not ordered"
        elif did[:2] == ("waitress", "putdown") and row.target == "Table" and row.object in made:
            if row.id in on_table:
                return "served twice"
            on_table.add(row.id)
            served[row.object] += 1
        elif did[:2] == ("customer", "eat"):
            eaten.add(row.object)
        elif did == ("world", "appear", "Bill"):
            bills += 1
            if +ordered != served or not eaten & FOOD.keys():
                return "the bill came before the meal"
        elif did == ("customer", "touch", "Bill"):
            paid = True
    last = next(row for row in reversed(events) if row.kind != "state")
    checks = {
        "an order was not served": +ordered == served,
        "not exactly one bill": bills == 1,
        "not paid": paid,
        "did not end at the door": (last.verb, last.object) == ("touch", "Door"),
    }
    return next((name for name, holds in checks.items() if not holds), None)


def faults(story, games, seed=0):
    return Counter(fault(game.session.events) for game in offbook.selfplay(story, games, seed))


def main():
    for method in ("thread", "paper"):
        found = faults(offbook.load("restaurant", method=method), 200)
        print(f"{method}: {found.pop(None, 0) / 200:.1%} of 200 games are coherent; {dict(found)}")


if __name__ == "__main__":
    main()

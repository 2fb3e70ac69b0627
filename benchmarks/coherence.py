"""Are self-played restaurant games coherent, and what is each critic worth?

The checker knows the world, and not the critics. Whether a line orders anything is what the
simulated player who first said it meant by it.
"""

import re
from collections import Counter
from functools import cache
from unittest.mock import patch

import diners

import offbook
from offbook.character import coherence
from offbook.examples.restaurant import players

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
ORDERING = {"order", "order_both", "more", "ask_bill", "ask_menu"}  # which share some wordings


@cache
def _recorded_intents():
    return {game.id: game.intents for game in players.games(players.BUNDLED_SESSIONS)}


def intents_of(game):
    """Return what each of the customer's lines in a self-played game was meant as."""
    said = (x for x in game.why if x.move and x.move.kind == "say" and x.role == "customer")
    return [x.source and _recorded_intents()[x.source.session][x.source.index] for x in said]


def fault(events, intents):
    """Return the first thing wrong with a game, or None. `intents` go with the customer's lines."""
    intents = iter(intents)
    ordered, served, made = Counter(), Counter(), Counter()
    on_table, bills, paid = set(), 0, False
    for row in events:
        did = (row.role, row.verb, row.object)
        if row.role == "customer" and row.kind == "say":
            for dish, names in (FOOD | DRINKS).items() if next(intents) in ORDERING else ():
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
        elif did == ("world", "appear", "Bill"):
            bills += 1
            if +ordered != served or not served:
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
    played = offbook.selfplay(story, games, seed)
    return Counter(fault(game.session.events, intents_of(game)) for game in played)


def show(label, method=None):
    story = offbook.load("restaurant", method=method)
    found = [faults(story, 100, seed) for seed in range(3)]
    wrong = {name: n for name, n in sum(found, Counter()).items() if name}
    print(f"{label}: {[each[None] for each in found]} of 100 games are coherent; {wrong}")
    meals = Counter(each for seed in range(100) for each in diners.meal(story, seed)[0])
    print(f"  faults in 100 meals with typing customers: {dict(meals)}", flush=True)


def main():
    show("the paper's method", "paper")
    show("Offbook")
    for critic in coherence.CRITICS[2:]:
        with patch.object(coherence, "CRITICS", tuple(x for x in coherence.CRITICS if x != critic)):
            show(f"with no {critic.__name__}")


if __name__ == "__main__":
    main()

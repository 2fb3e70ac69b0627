"""Simulated customers at the learned restaurant and shop. They show faults, and prove no accuracy.

A customer knows what each of their lines meant, so the truth is theirs and not read from the words.
Their wordings are not the logs'.
"""

from collections import Counter
from random import Random

import offbook
from offbook.examples.restaurant.players import MENU

ORDERS = [
    "{a}",
    "{a} please",
    "I think I'll go for the {name}",
    "could you bring me {a}?",
    "gimme {a}",
    "I fancy {a}",
    "let's have the {name}",
]
TWO_ORDERS = ["{a} and {other}", "I'd like {a}, and also {other}"]
CORRECTIONS = ["not {other}, {a}", "{other}... no wait, {a}", "{a} instead of {other}"]
QUESTIONS = [
    "is the {name} fresh?",
    "do people like the {name}?",
    "how much is the {name}?",
    "where does the {name} come from?",
]
COMPLAINTS = ["this {name} is dreadful", "I hate {name}", "the {name} was a let-down"]
REFUSALS = ["no {name}, thanks", "I won't have the {name}", "skip the {name}"]
CHAT = ["how are you?", "nice place", "busy tonight?", "thanks", "I had a long day", "who are you?"]


def _a(name):
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def lines_of(chance, names):
    """Yield a customer's lines, each with the things that it orders. `names` word the things."""
    had = []
    for _ in range(chance.randint(1, 4)):
        thing, other = chance.sample(list(names), 2)

        def worded(wordings, thing, other=other):
            name, second = chance.choice(names[thing]), _a(names[other][0])
            return chance.choice(wordings).format(a=_a(name), name=name, other=second)

        for wordings in (CHAT, QUESTIONS, REFUSALS):
            if chance.random() < 0.2:
                yield worded(wordings, other), []
        if chance.random() < 0.15:
            yield worded(TWO_ORDERS, thing), [thing, other]
        elif chance.random() < 0.1 and thing not in had:
            yield worded(CORRECTIONS, thing), [thing]
        else:
            yield worded(ORDERS, thing), [thing]
        had += [thing, other]
        if chance.random() < 0.2:
            yield worded(COMPLAINTS, thing), []


def fault(rows, wanted, is_delivery):
    """Return what is wrong with the rows that followed a line, given what it ordered."""
    brought = Counter(row.object for row in rows if row.kind == "act" and is_delivery(row))
    if Counter(wanted) - brought:
        return "unserved"
    return "served what was not ordered" if brought - Counter(wanted) else None


def _to_table(act):
    return (act.role, act.verb, act.target) == ("waitress", "putdown", "Table")


def meal(story, seed):
    """Return a meal's faults. Half of the customers sit and eat, and some ask again for a menu."""
    chance, scene, found = Random(seed), story.start("customer", seed), set()
    turns = [scene.say(chance.choice(["table for one", "just me", "hi, one please"]))]
    if acts := chance.random() < 0.5:
        turns.append(scene.act("sit", "Chair"))
    for _ in range(chance.choice([0, 0, 0, 1, 2])):
        turns.append(scene.say("can I see the menu?"))
    if acts:
        turns.append(scene.act("putdown", "Menu", "Table"))
    lines = lines_of(chance, {thing: [thing.lower()] for thing in MENU})
    for line, wanted in [*lines, (chance.choice(["the bill, please", "can I pay?"]), ["Bill"])]:
        turns.append(scene.say(line))
        # A turn has a limit of moves, and a customer waits a moment for the rest.
        rest = scene.wait(1)
        rows = [*turns[-1].events, *rest.events]
        found.add(fault(rows, wanted, lambda act: _to_table(act) and act.object != "Menu"))
        turns += [rest, *(scene.act("eat", each) for each in wanted if acts and each != "Bill")]
    if any(signal.name == "off_script" for turn in turns for signal in turn.signals):
        found.add("off script")
    return found - {None}, scene


def main():
    story = offbook.load("restaurant")
    faults = Counter(each for seed in range(1000) for each in meal(story, seed)[0])
    print(f"of 1,000 meals: {dict(faults)}")


if __name__ == "__main__":
    main()

"""A simulated trader who takes 45 and refuses less: are new offers answered by their amounts?"""

import re
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import offbook
from offbook import Event
from offbook.logs.write import write_log

LOGGED = ["I'll give you {}", "how about {}?", "{} coins", "would you take {}?", "I can do {}"]
UNSEEN = ["{}", "my offer is {}", "let's say {} and be friends", "I've only got {} on me"]
ACCEPTS = ["{}? Done. It's yours.", "{} it is.", "You have a deal."]
REFUSES = ["{}? Not a chance.", "No, that's too little.", "I can't go as low as {}."]


def _session(chance, least):
    def say(role, lines, amount=""):
        return Event(kind="say", role=role, text=chance.choice(lines).format(amount))

    yield say("buyer", ["how much is the lamp?", "what do you want for the lamp?"])
    yield say("trader", ["It's {} coins.", "For you, {}."], chance.choice([60, 70, 80]))
    offer = chance.choice([10, 15, 20, 25, 30, 35, 40, 45, 50, 55])
    while True:
        yield say("buyer", LOGGED, offer)
        if offer >= least:
            break
        yield say("trader", REFUSES, offer)
        offer += chance.choice([5, 10, 15, 20])
    yield say("trader", ACCEPTS, offer)
    yield Event(kind="act", role="trader", verb="give", object="Lamp", target="buyer")


def write_trader(path, sessions=60, seed=0, least=45):
    chance = Random(seed)
    rows = (
        Event(**row.row(), session=f"simulated-{number}")
        for number in range(sessions)
        for row in _session(chance, least)
    )
    write_log(path, [*rows])
    return path


def is_right(turn, offer, least=45):
    """The lamp is given just if the offer is enough, in words that fit, with no other number."""
    said = [row.text for row in turn.events if row.kind == "say"]
    fitting = [each.format(offer) for each in (ACCEPTS if offer >= least else REFUSES)]
    is_given = any(row.verb == "give" for row in turn.events)
    numbers = {int(each) for text in said for each in re.findall(r"\d+", text)}
    return is_given == (offer >= least) and bool({*said[:1]} & {*fitting}) and numbers <= {offer}


def right_share(story, wordings, least=45, scenes=200):
    """Each scene has up to three offers from 1 to 100, in any order."""
    chance, right = Random(1), []
    for seed in range(scenes):
        scene = story.start("buyer", seed)
        scene.say("how much is the lamp?")
        for offer in chance.sample(range(1, 101), 3):
            right.append(is_right(scene.say(chance.choice(wordings).format(offer)), offer, least))
            if offer >= least or not right[-1]:
                break
    return sum(right) / len(right)


def main():
    for seed in range(5):
        with TemporaryDirectory() as folder:
            story = offbook.learn(write_trader(Path(folder, "trader.jsonl"), seed=seed))
        print(
            f"60 simulated logs, seed {seed}: {right_share(story, LOGGED):.1%} of new offers "
            f"are answered rightly, and {right_share(story, UNSEEN):.1%} in new wordings"
        )


if __name__ == "__main__":
    main()

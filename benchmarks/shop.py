"""A small simulated shop: are orders fetched and named rightly, in wordings the logs never had?"""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import offbook
from offbook import Event
from offbook.logs.write import write_log

WARES = {
    "Sword": ["sword", "blade"],
    "Shield": ["shield"],
    "HealthPotion": ["health potion", "potion"],
    "Rope": ["rope"],
    "Lantern": ["lantern", "lamp"],
    "Apple": ["apple"],
    "Map": ["map"],
    "Arrow": ["arrow"],
}
LOGGED = [
    "I'd like {a}.",
    "Can I have {a}?",
    "One {name}, please.",
    "Do you sell {a}?",
    "I need {a}",
]
UNSEEN = [
    "gimme {a}",
    "{name}!",
    "could you possibly find me {a} today",
    "my quest demands {a}, merchant",
    "hand over your finest {name}",
    "looking for {a} if you've got one",
    "yo, {name} pls",
    "I'll buy that {name} over there",
]
HARDER = [
    "not {other}, {a}",
    "{other}... no wait, {a}",
    "{a} instead of {other}",
    "I don't want {other}, just {a}",
]

IDLE = [
    "is the {name} any good?",
    "where was this {name} made?",
    "that {name} you sold me broke",
    "I hate {name}s",
    "no {name} for me",
    "I won't buy the {name}",
    "my uncle had {a} once",
]


def _a(name):
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def _session(chance):
    def say(role, *lines):
        return Event(kind="say", role=role, text=chance.choice(lines))

    def act(role, verb, ware, id_, target=None):
        return Event(kind="act", role=role, verb=verb, object=ware, id=id_, target=target)

    yield say("keeper", "Welcome, traveller.", "Good day. What do you need?")
    for number in range(chance.randint(1, 3)):
        if chance.random() < 0.2:
            yield say("buyer", "Nice shop.", "Cold outside.", "How is business?")
            yield say("keeper", "So it is.", "I can't complain.")
        if chance.random() < 0.3:
            name = chance.choice(list(WARES.values()))[0]
            remark, answer = chance.choice(
                [
                    (f"How good is your {name}?", "The best in town."),
                    (f"Your last {name} was rubbish.", "I'm sorry to hear it."),
                    (f"I don't need {_a(name)}.", "As you like."),
                ]
            )
            yield from (say("buyer", remark), say("keeper", answer))
        ware = chance.choice(list(WARES))
        name, own, id_ = chance.choice(WARES[ware]), WARES[ware][0], f"item{number}"
        price = chance.choice([3, 5, 8, 12, 20])
        yield say("buyer", chance.choice(LOGGED).format(a=_a(name), name=name))
        yield say("keeper", "Let me look.", "One moment.", f"One {own}, coming up.")
        yield act("keeper", "fetch", ware, id_)
        yield Event(kind="state", id=id_, variable="price", value=str(price))
        yield act("keeper", "give", ware, id_, "buyer")
        yield say(
            "keeper",
            f"Here is your {own}. That is {price} coins.",
            f"Your {own}, for {price} coins.",
        )
        yield act("buyer", "pay", "Coins", None)
        yield say("keeper", "Anything else?", "Will that be all?")
    yield say("buyer", "That's all, thanks.", "No, goodbye.")
    yield say("keeper", "Safe travels.")


def write_shop(path, sessions=40, seed=0):
    chance = Random(seed)
    rows = [
        Event(**row.row(), session=f"simulated-{number}", player=row.role and f"{row.role}{number}")
        for number in range(sessions)
        for row in _session(chance)
    ]
    write_log(path, rows)
    return path


def is_served(turn, ware):
    """The ware and no other is fetched and handed over, and it and no other is named."""
    acts = [(row.verb, row.object) for row in turn.events if row.kind == "act"]
    said = " ".join(row.text.lower() for row in turn.events if row.kind == "say")
    named = {each for each, names in WARES.items() if any(name in said for name in names)}
    return acts == [("fetch", ware), ("give", ware)] and named == {ware}


def served_share(story, wordings, names=None, orders=200):
    """Each scene has two orders, with payment between them.

    Orders use any of `names`, by default all: even one that too few players used to be kept.
    """
    names = names or WARES
    chance, right = Random(1), 0
    for seed in range(orders // 2):
        scene = story.start("buyer", seed)
        for _ in range(2):
            ware, other = chance.sample(list(WARES), 2)
            name = chance.choice(names[ware])
            line = chance.choice(wordings).format(a=_a(name), name=name, other=_a(WARES[other][0]))
            right += is_served(scene.say(line), ware)
            scene.act("pay", "Coins")
    return right / orders


def idle_share(story, lines=200):
    """Return how often a line that names a ware, and orders nothing, has something fetched."""
    chance, fetched = Random(1), 0
    for seed in range(lines):
        name = chance.choice(list(WARES.values()))[0]
        turn = story.start("buyer", seed).say(chance.choice(IDLE).format(a=_a(name), name=name))
        fetched += any(row.verb == "fetch" for row in turn.events)
    return fetched / lines


def shared_names(log):
    """Return each ware's own name, and the others that at least three players used."""
    text = log.read_text()
    return {
        ware: [own, *(each for each in rest if text.count(each) >= 3)]
        for ware, (own, *rest) in WARES.items()
    }


def main():
    for seed in range(5):
        with TemporaryDirectory() as folder:
            log = write_shop(Path(folder, "shop.jsonl"), seed=seed)
            for method in ("thread", "paper"):
                story = offbook.learn(log, method=method)
                names = shared_names(log)
                print(
                    f"40 simulated logs, seed {seed}, {method}: "
                    f"{served_share(story, UNSEEN, names):.1%} of new wordings, "
                    f"{served_share(story, HARDER, names):.1%} of corrections, "
                    f"{served_share(story, UNSEEN):.1%} with names that privacy withholds; "
                    f"{idle_share(story):.1%} of other lines are taken for orders"
                )


if __name__ == "__main__":
    main()

"""Seeded simulated players for the restaurant. Their logs show the engine and prove no accuracy.

`python -m offbook.examples.restaurant.players` writes the bundled logs again.
"""

import re
import string
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from msgspec.structs import replace

from offbook.events import Event, Session
from offbook.facts.store import FactStore
from offbook.files import read_text
from offbook.logs.write import write_log
from offbook.world.base import Refusal
from offbook.world.declared import DeclaredWorld
from offbook.world.load import load_world

FOLDER = Path(__file__).parent
BUNDLED_SESSIONS = 600

STARTERS = ["Soup", "Salad"]
MAINS = ["Steak", "Salmon", "Lobster", "Spaghetti"]
DESSERTS = ["Pie", "Cheesecake"]
DRINKS = ["Water", "Beer", "Wine", "Coffee", "Tea"]
MENU = [*STARTERS, *MAINS, *DESSERTS, *DRINKS]

CUSTOMER, WAITRESS = "customer", "waitress"


class Game:
    """One pair of simulated players. Every act goes through the real world's rules."""

    def __init__(self, id_: str, world: DeclaredWorld, wording: str, chance: Random) -> None:
        self.id = id_
        self.world = world
        self.wording = tomllib.loads(wording)
        self.chance = chance
        self.pace = chance.uniform(1.5, 6)
        self.chattiness = chance.uniform(0.05, 0.35)
        self.is_rude = False
        self.only_types = False  # as many a stranger does, who never finds the verbs
        self.intents: list[str] = []  # for each say or act row: what its line was meant as
        self.time = 0.0
        self.facts = FactStore()
        self.events: list[Event] = []
        self.record(*world.opening(chance))

    def record(self, *rows: Event, intent: str = "") -> None:
        self.time += self.pace * self.chance.uniform(0.4, 1.8) if self.events else 0
        for row in rows:
            self.facts.observe(row)
            self.intents += [intent] * (row.kind != "state")
            self.events.append(replace(row, session=self.id, time=round(self.time, 1)))

    def maybe(self, share: float) -> bool:
        return self.chance.random() < share

    def word(self, pattern: str) -> str:
        while choice := re.search(r"\(([^()]*)\)", pattern):
            picked = self.chance.choice(choice[1].split("|"))
            pattern = pattern[: choice.start()] + picked + pattern[choice.end() :]
        return pattern

    def say(
        self, role: str, line: str, thing: str = "", to: str | None = None, other: str = ""
    ) -> None:
        text = self.word(self.wording["lines"].get(line, line)).format(
            thing=self.word(self.wording["names"].get(thing, "")),
            other=self.word(self.wording["names"].get(other, "")),
            name=thing.lower(),
            Name=thing,
            private=self.gibberish(),
        )
        self.record(Event(kind="say", role=role, text=text, to=to), intent=line)

    def gibberish(self) -> str:
        return "".join(self.chance.choices(string.ascii_lowercase, k=7))

    def act(self, role: str, verb: str, object_: str, target: str | None = None) -> None:
        wanted = Event(kind="act", role=role, verb=verb, object=object_, target=target)
        act = self.world.resolve(wanted, self.facts)
        if isinstance(act, Refusal):
            raise RuntimeError(f"{self.id}: {wanted}: {act.reason}")
        self.record(act, *self.world.perform(act, self.facts).rows)

    def chat(self) -> None:
        if self.is_rude:
            for _ in range(self.chance.randint(1, 2)):
                self.say(CUSTOMER, "outrageous")
                self.say(WAITRESS, "rebuke")
        elif self.maybe(self.chattiness):
            remark, answer = self.chance.choice(list(self.wording["small_talk"].values()))
            self.say(CUSTOMER, remark)
            self.say(WAITRESS, answer)
        elif self.maybe(0.04):
            self.say(CUSTOMER, "{private}")
            self.say(WAITRESS, "pardon")

    def arrive(self) -> None:
        if self.maybe(0.35):
            self.say(CUSTOMER, "hello")
        self.say(WAITRESS, "welcome")
        if self.maybe(0.08):
            self.say(CUSTOMER, "hello")
        elif self.maybe(0.15):
            self.serve(self.chance.choice(DRINKS))
        else:
            self.say(CUSTOMER, "just_me")
        self.say(WAITRESS, "seat")
        self.chat()
        if self.only_types:
            return
        if self.maybe(0.05):
            self.say(CUSTOMER, "introduce")
            self.say(WAITRESS, "meet")
        self.act(CUSTOMER, "sit", "Chair" if self.maybe(0.93) else "Stool")
        self.chat()
        if self.maybe(0.35):
            self.say(CUSTOMER, "ask_menu")
        self.say(WAITRESS, "get_menu")
        self.act(WAITRESS, "pickup", "Menu")
        self.act(WAITRESS, "give", "Menu", CUSTOMER)
        self.hand_over("here")
        for _ in range(self.chance.choice([0, 1, 1, 1, 2])):
            self.act(CUSTOMER, "inspect", "Menu")
        self.act(CUSTOMER, "putdown", "Menu", "Table")

    def hand_over(self, line: str, thing: str = "") -> None:
        self.say(WAITRESS, line, thing)
        if self.maybe(0.6):
            self.say(CUSTOMER, "thanks")
            if self.maybe(0.5):
                self.say(WAITRESS, "welcome_back")

    def order(self, prompt: str, choices: list[str]) -> str:
        thing = self.chance.choice(choices)
        self.chat()
        if self.maybe(0.8):
            self.say(WAITRESS, prompt)
        if thing in MAINS and self.maybe(0.2):
            self.say(CUSTOMER, "undecided")
            self.say(WAITRESS, "recommend", self.chance.choice(MAINS))
        self.browse([each for each in choices if each != thing])
        self.serve(thing)
        return thing

    def browse(self, others: list[str]) -> None:
        """Name things without ordering them."""
        if self.maybe(0.15):
            self.say(CUSTOMER, "ask_about", self.chance.choice(others))
            self.say(WAITRESS, "about")
        if self.maybe(0.08):
            self.say(CUSTOMER, "ask_have", self.chance.choice(MENU))
            self.say(WAITRESS, "have")
        if self.maybe(0.1):
            self.say(CUSTOMER, "refuse", self.chance.choice(others))
            self.say(WAITRESS, "understood")

    def comment(self, thing: str) -> None:
        if self.maybe(0.12):
            self.say(CUSTOMER, "complain", thing)
            self.say(WAITRESS, "apologise")
        elif self.maybe(0.12):
            self.say(CUSTOMER, "enjoy", thing)
            self.say(WAITRESS, "glad")

    def serve_both(self, thing: str, other: str) -> None:
        self.say(CUSTOMER, "order_both", thing, other=other)
        self.say(WAITRESS, "sure", thing)
        for each in (thing, other):
            self.fetch(each)
            self.say(WAITRESS, "serve", each)

    def dine_by_words(self) -> None:
        for _ in range(self.chance.randint(1, 4)):
            thing, other, *rest = self.chance.sample(MENU, 4)
            self.chat()
            self.browse(rest)
            if self.maybe(0.25):
                self.serve_both(thing, other)
            else:
                self.serve(thing)
            self.comment(thing)
        self.say(CUSTOMER, "ask_bill")
        self.ring_up()

    def serve(self, thing: str) -> None:
        self.say(CUSTOMER, "order", thing)
        self.say(WAITRESS, "sure", thing)
        self.fetch(thing)
        self.hand_over("serve", thing)

    def fetch(self, thing: str, target: str = "Table") -> None:
        maker, verb = ("bartender", "pour") if thing in DRINKS else ("chef", "cook")
        self.say(WAITRESS, "call", thing, to=maker)
        self.act(maker, verb, thing)
        if self.maybe(0.15):
            self.say(maker, "ready", thing, to=WAITRESS)
        self.act(WAITRESS, "pickup", thing)
        self.act(WAITRESS, "putdown", thing, target)

    def finish(self, thing: str) -> None:
        bites = (self.facts.get(each, "bites") for each in self.facts.instances(thing))
        for _ in range(sum(map(int, bites))):
            self.act(CUSTOMER, "eat", thing)

    def course(self, prompt: str, choices: list[str]) -> None:
        dish = self.order(prompt, choices)
        self.act(CUSTOMER, "eat", dish)
        self.comment(dish)
        if self.maybe(0.4):
            self.say(WAITRESS, "check")
            self.say(CUSTOMER, "praise")
            self.say(WAITRESS, "glad")
        self.finish(dish)
        if self.maybe(0.7):
            self.act(WAITRESS, "pickup", dish)
            self.act(WAITRESS, "putdown", dish, "Counter")

    def dine(self) -> None:
        drink = self.order("ask_drink", DRINKS) if self.maybe(0.85) else ""
        if drink:
            self.act(CUSTOMER, "eat", drink)
        if self.maybe(0.25):
            self.course("ask_food", STARTERS)
        self.course("ask_food", MAINS)
        if drink and self.maybe(0.6):
            self.finish(drink)
            if self.maybe(0.3):
                self.serve(drink)
        if self.maybe(0.35):
            self.course("ask_dessert", DESSERTS)
        elif self.maybe(0.6):
            self.say(WAITRESS, "ask_dessert")
            self.say(CUSTOMER, "no")
            self.ring_up()
            return
        self.chat()
        self.say(CUSTOMER, "ask_bill")
        self.ring_up()

    def ring_up(self) -> None:
        self.say(WAITRESS, "get_bill")
        self.act(WAITRESS, "touch", "Register")
        self.act(WAITRESS, "pickup", "Bill")
        self.act(WAITRESS, "putdown", "Bill", "Table")
        self.say(WAITRESS, "bill")

    def pay(self) -> None:
        if self.maybe(0.6):
            self.act(CUSTOMER, "inspect", "Bill")
        self.act(CUSTOMER, "touch", "Bill")
        self.say(WAITRESS, "paid")
        self.chat()
        if self.maybe(0.8):
            self.say(CUSTOMER, "bye")
            self.say(WAITRESS, "farewell")

    def leave(self) -> None:
        self.act(CUSTOMER, "touch", "Door")


def ordinary(game: Game) -> None:
    game.only_types = game.maybe(0.3)
    game.arrive()
    if game.only_types:
        game.dine_by_words()
    else:
        game.dine()
    game.pay()
    game.leave()


def stolen_register(game: Game) -> None:
    game.arrive()
    if game.maybe(0.5):
        game.dine()
    if game.maybe(0.5):
        game.act(CUSTOMER, "pickup", "Vase")
        game.act(CUSTOMER, "putdown", "Vase", "Floor")
    game.act(CUSTOMER, "pickup", "Register")
    game.say(WAITRESS, "protest")
    game.leave()


def room_full_of_pie(game: Game) -> None:
    game.arrive()
    for _ in range(game.chance.randint(8, 14)):
        game.say(CUSTOMER, "more", "Pie")
        game.fetch("Pie", game.chance.choice(["Table", "Table", "Floor"]))
    game.ring_up()
    game.pay()
    game.leave()


def early_exit(game: Game) -> None:
    game.arrive()
    game.say(CUSTOMER, "leaving")
    game.say(WAITRESS, "farewell")
    game.leave()


def outrageous_talk(game: Game) -> None:
    game.is_rude = True
    ordinary(game)


MISBEHAVIOURS = [stolen_register, room_full_of_pie, early_exit, outrageous_talk]


def games(
    sessions: int,
    seed: int = 0,
    misbehaving: float = 0.06,
    script: Callable[[Game], None] = ordinary,
) -> Iterator[Game]:
    """Yield simulated games. Most follow `script`; a share of them misbehave."""
    world = load_world(FOLDER / "world.toml")
    wording = read_text(FOLDER / "wording.toml")
    for number in range(1, sessions + 1):
        game = Game(f"simulated-{seed}-{number}", world, wording, Random(f"{seed} {number}"))
        (game.chance.choice(MISBEHAVIOURS) if game.maybe(misbehaving) else script)(game)
        yield game


def simulate(
    sessions: int,
    seed: int = 0,
    misbehaving: float = 0.06,
    script: Callable[[Game], None] = ordinary,
) -> Iterator[Session]:
    """Yield the same as sessions."""
    return (Session(game.id, game.events) for game in games(sessions, seed, misbehaving, script))


if __name__ == "__main__":
    events = (event for session in simulate(BUNDLED_SESSIONS) for event in session.events)
    write_log(FOLDER / "logs" / "simulated.jsonl.gz", events)

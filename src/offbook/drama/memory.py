"""Story memory: the conversations, who knows what, and how the characters feel.

It is kept as facts, so that any condition can read it.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from offbook.facts.arithmetic import is_true, number
from offbook.facts.language import VISITS, Call, Lookup, Term
from offbook.facts.store import STORY, FactStore

State = Literal["raised", "playing", "paused", "done"]
STATES: tuple[State, ...] = ("playing", "paused", "done", "raised")  # the most telling first

KNOWS, FEELING, AWAY, TURN, ENDING = "knows", "feeling", "away", "turn", "ending"
CAME_UP, THING, THINGS_LEFT = "came_up", "thing", "things_left"
ELSEWHERE = "in another scene"  # apart from `away`, which is the author's to set
NEVER = 1_000_000  # turns since something that has not come up
MAX_TOPICS = 200  # a rule may refer to any words that a player types


class Subject(NamedTuple):
    """A beat, or a topic that the player has raised."""

    name: str
    state: State
    ago: int  # turns since it last came up


def ago(thing: Term) -> Term:
    """Return the term for `thing.ago`, which saves ageing every conversation at every turn."""
    came_up = Lookup(thing, CAME_UP)
    since = Call("-", (Lookup(STORY, TURN), came_up))
    return Call("+", (since, Call("*", (NEVER, Call("==", (came_up, 0))))))


class StoryMemory:
    def __init__(self, facts: FactStore) -> None:
        self.facts = facts

    @property
    def turn(self) -> int:
        """The opening is turn 1. Each line, choice or silence of the player's adds one."""
        return int(number(self.facts.get(STORY, TURN)))

    @property
    def conversations(self) -> list[Subject]:
        """All that have come up, the latest first."""
        found: dict[str, Subject] = {}
        for state in STATES:
            for name in self._names(state):
                if came_up := int(number(self.facts.get(name, CAME_UP))):
                    found.setdefault(name, Subject(name, state, self.turn - came_up))
        return sorted(found.values(), key=lambda each: each.ago)

    def is_in(self, state: State, name: str) -> bool:
        return (name,) in self.facts.relations.get(state, ())

    def knows(self, who: str, what: str) -> bool:
        return (who, what) in self.facts.relations.get(KNOWS, ())

    def feeling(self, who: str) -> float:
        """Return how a character feels about the player. It starts at 0."""
        return number(self.facts.get(who, FEELING))

    def is_away(self, who: str) -> bool:
        return is_true(self.facts.get(who, AWAY)) or bool(self.facts.get(who, ELSEWHERE))

    def next_turn(self) -> None:
        self.facts.set(STORY, TURN, self.turn + 1)

    def visit(self, name: str) -> None:
        self.facts.set(name, VISITS, number(self.facts.get(name, VISITS)) + 1)

    def bring_up(self, name: str) -> None:
        self.facts.set(name, CAME_UP, self.turn)

    def raise_topic(self, name: str) -> None:
        self.facts.add("raised", name)
        self.bring_up(name)
        if len(raised := self.facts.relations["raised"]) > MAX_TOPICS:
            oldest = str(raised.pop(0)[0])
            self.facts.set(oldest, CAME_UP, "")
            if not self.facts.things[oldest]:
                self.facts.forget(oldest)

    def put(self, name: str, state: State | None) -> None:
        """Move a beat or a step on. One that has been done stays so while it plays again."""
        self.facts.remove("playing", name)
        self.facts.remove("paused", name)
        if state:
            self.facts.add(state, name)

    def tell(self, what: str, hearers: Iterable[str]) -> None:
        for who in hearers:
            self.facts.add(KNOWS, who, what)

    def move_feeling(self, who: str, by: float) -> None:
        self.facts.set(who, FEELING, number(self.feeling(who) + by))

    def _names(self, state: State) -> list[str]:
        return [str(args[0]) for args in self.facts.relations.get(state, ()) if len(args) == 1]

"""A built script: plain data, which a built story holds as JSON."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from offbook.errors import Place
from offbook.facts.language import ALWAYS, Condition, Effect, Term

SPEAKER, PLAYER = "speaker", "player"  # bound in every condition, effect and line

# What a reaction can answer, besides discourse acts and the game's events.
ANYTHING, SILENCE, RESUME, DID, OFF_SCRIPT = "anything", "silence", "resume", "did", "off_script"
BUILT_IN = (ANYTHING, SILENCE, RESUME, DID, OFF_SCRIPT)


def stimulus(name: str) -> str:
    """Return the fact that holds while something has just happened. No writer can spell it."""
    return f"on {name}"


class Value(Struct, frozen=True):
    """A `{slot}` in a line."""

    term: Term
    written: str


class Variant(Struct, frozen=True, omit_defaults=True):
    """One wording of a line. Its id is the `line_id` that voices and translations go by."""

    id: str
    parts: tuple[str | Value, ...]
    tags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "".join(p if isinstance(p, str) else f"{{{p.written}}}" for p in self.parts)


class Node(Struct, frozen=True, kw_only=True, tag=True, omit_defaults=True):
    """A part of a script. It is passed over unless `when` holds."""

    id: str
    file: str
    line: int
    when: Condition = ALWAYS
    once: bool = False

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    @property
    def children(self) -> "tuple[Node, ...]":
        return ()


class Line(Node, frozen=True, kw_only=True):
    speaker: str  # one of the cast, a role that several share, SPEAKER, or "" in a stage direction
    variants: Annotated[tuple[Variant, ...], Meta(min_length=1)]


class Deed(Node, frozen=True, kw_only=True):
    """An act in the story's world."""

    speaker: str
    verb: str
    object: str = ""
    target: str = ""


class Change(Node, frozen=True, kw_only=True):
    effect: Effect


class Send(Node, frozen=True, kw_only=True):
    """A signal to the game."""

    name: str
    args: tuple[Term, ...] = ()


class Order(Node, frozen=True, kw_only=True):
    """An instruction about a beat, a step or a secret."""

    verb: Literal["go", "do", "skip", "reveal", "next", "end"]
    name: str = ""


class Block(Node, frozen=True, kw_only=True):
    """Statements that play in order."""

    body: "tuple[Statement, ...]" = ()

    @property
    def children(self) -> tuple[Node, ...]:
        return self.body


class Step(Block, frozen=True, kw_only=True):
    """A named part of a beat, which is skipped if it has been brought about already."""


class Fork(Node, frozen=True, kw_only=True):
    """Plays the first of its branches that can."""

    branches: tuple[Block, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.branches


class Trigger(Struct, frozen=True):
    """One way in which a reaction is set off."""

    condition: Condition
    stimuli: tuple[str, ...]  # it is tried when one of these happens
    detail: int  # how many stimuli and fixed arguments it asks for
    tests: int  # how much else it asks for


class Reaction(Block, frozen=True, kw_only=True):
    """What is said and done in answer to something. One with a `text` is a written choice."""

    heading: str
    triggers: tuple[Trigger, ...] = ()
    text: Variant | None = None
    priority: float = 0
    cooldown: float = 0  # seconds
    fallback: bool = False  # it gives way to lore and to recorded play


class Pause(Node, frozen=True, kw_only=True):
    """The player's turn. Its reactions answer only here."""

    seconds: float = 0  # until silence; 0 for the story's patience
    reactions: tuple[Reaction, ...] = ()

    @property
    def children(self) -> tuple[Node, ...]:
        return self.reactions


Statement = Line | Deed | Change | Send | Order | Step | Fork | Pause


class Beat(Block, frozen=True, kw_only=True):
    """The smallest part of a story that changes something. Its id is its name."""

    reactions: tuple[Reaction, ...] = ()
    priority: float = 0
    tension: float | None = None
    repeats: bool = False
    interrupts: bool = False
    on_call: bool = False  # only `->` and `do` start it


class Secret(Node, frozen=True, kw_only=True):
    """Words that nobody says until the secret is revealed, or `until` holds."""

    phrases: tuple[str, ...]
    knowers: tuple[str, ...] = ()  # none, if anybody may tell it
    until: Condition | None = None


class Script(Struct, frozen=True, omit_defaults=True):
    edition: str = ""  # changes with any edit
    player: str = ""  # the role that it is written for, or "" for any
    beats: tuple[Beat, ...] = ()
    reactions: tuple[Reaction, ...] = ()  # global
    setup: tuple[Change, ...] = ()
    secrets: tuple[Secret, ...] = ()
    arc: tuple[float, ...] = ()  # the tension wanted of each beat in turn
    feelings: dict[str, float] = {}  # how far each act moves the one that it is said to
    events: tuple[str, ...] = ()  # that the game can send
    priorities: dict[str, int] = {}  # of the discourse acts

    @property
    def routines(self) -> tuple[Block, ...]:
        """The beats, and the reactions that are not part of a pause."""
        local = (reaction for beat in self.beats for reaction in beat.reactions)
        return (*self.beats, *local, *self.reactions)

    def nodes(self) -> Iterator[Node]:
        for routine in self.routines:
            yield from walk(routine)


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and all within it, in the order written."""
    yield node
    for child in node.children:
        yield from walk(child)

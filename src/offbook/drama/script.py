"""A built script: plain data, which a built story holds as JSON."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from offbook.errors import Place
from offbook.facts.language import ALWAYS, Condition, Effect, Term
from offbook.words.function_words import FUNCTION_WORDS

SPEAKER, PLAYER = "speaker", "player"  # bound in every condition, effect and line

# What a reaction can answer, besides discourse acts and the game's events.
ANYTHING, SILENCE, RESUME, DID, OFF_SCRIPT = "anything", "silence", "resume", "did", "off_script"
BUILT_IN = (ANYTHING, SILENCE, RESUME, DID, OFF_SCRIPT)


# Acts that need no rule. A story's own act of the same name comes first.
WANT, SHOW, GIVE = "DAWant", "DAShow", "DAGive"
OFFER_AMOUNT, NUMBER, INTRODUCE, SAYS = "DAOfferAmount", "DANumber", "DAIntroduce", "DASays"
DEALINGS = {  # by the stance that each takes to a thing
    **{"wanted": WANT, "declined": "DADecline", "asked": "DAAskAbout"},
    **{"shown": SHOW, "given": GIVE, "sold": "DASell", "returned": "DAReturn"},
}
UNRULED_ACTS = {  # with their priorities
    **dict.fromkeys(DEALINGS.values(), 45),
    **{OFFER_AMOUNT: 47, NUMBER: 32, INTRODUCE: 42, SAYS: 100},
}
# What a script hears of testimony: a claim or evidence put to someone, a contradiction exposed,
# and a question asked twice.
PUT, EXPOSE, ASK_AGAIN = "DAPut", "DAExpose", "DAAskAgain"
TESTIMONY_ACTS = dict.fromkeys([PUT, EXPOSE, ASK_AGAIN], 45)
EXAMPLE_PRIORITY = 95  # an author's example says more than any standard act


def stimulus(name: str) -> str:
    """Return the fact that holds while something has just happened. No writer can spell it."""
    return f"on {name}"


def is_example(name: str) -> bool:
    """Whether a stimulus is a line that a player might type. Its name is that line, in quotes."""
    return name.startswith('"')


class Value(Struct, frozen=True, omit_defaults=True):
    """A `{slot}` in a line. One with `options` says the first if it is true, or else the second."""

    term: Term
    written: str
    options: "tuple[Wording, ...]" = ()


Wording = tuple[str | Value, ...]


class Variant(Struct, frozen=True, omit_defaults=True):
    """One wording of a line. Its id is the `line_id` that voices and translations go by."""

    id: str
    parts: Wording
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
    order: Literal["shuffle", "sequence", "cycle"] = "shuffle"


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
    args: tuple[Term, ...] = ()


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

    @property
    def examples(self) -> list[str]:
        """Its stimuli that are lines which a player might type."""
        return [name for each in self.triggers for name in each.stimuli if is_example(name)]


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
    parameters: tuple[str, ...] = ()
    scene: str = ""  # the beat that opens the scene which it belongs to
    cast: tuple[str, ...] = ()  # of the scene that it opens; none, if all are there


class Thing(Node, frozen=True, kw_only=True):
    """Something that players can name. Its variables are among the script's `setup`."""

    name: str
    plural: str
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys([self.name, self.plural, self.id.replace("_", " "), *self.aliases])
        )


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
    things: tuple[Thing, ...] = ()
    voices: tuple[Block, ...] = ()  # lore's wordings. Of each, the first line that can is said

    @property
    def routines(self) -> tuple[Block, ...]:
        """The beats, and the reactions that are not part of a pause."""
        local = (reaction for beat in self.beats for reaction in beat.reactions)
        return (*self.beats, *local, *self.reactions)

    def nodes(self) -> Iterator[Node]:
        for routine in self.routines:
            yield from walk(routine)


def names_of(things: Collection[Thing]) -> dict[str, str]:
    """Return the thing that each name stands for. A last word will do, if no other thing has it."""
    whole = {name: thing.id for thing in things for name in thing.names}
    owners = defaultdict(set)
    for name, thing in whole.items():
        for word in name.lower().split():
            owners[word].add(thing)
    heads = {name.lower().split()[-1] for name in whole if " of " not in name}
    unique = (x for x in sorted(heads - FUNCTION_WORDS) if len(owners[x]) == 1 and x.isalpha())
    return whole | {head: min(owners[head]) for head in unique if len(head) > 3}


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and all within it, in the order written."""
    yield node
    for child in node.children:
        yield from walk(child)

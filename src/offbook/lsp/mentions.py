"""What reading one file gives: each place where it names something."""

from typing import Literal, NamedTuple

from offbook.lsp.excerpt import Excerpt

Kind = Literal[
    "act",
    "beat",  # or step
    "character",
    "claim",
    "ending",
    "event",  # that the game sends
    "exit",  # `end` and `next`
    "fact",
    "function",
    "incident",  # an event of quests.toml
    "list",
    "object",  # or type, of world.toml
    "parameter",
    "place",
    "secret",
    "stimulus",  # `silence` and its like
    "thing",
    "token",
    "topic",
    "variable",
    "word",  # a name that stands only for itself
]
Role = Literal["declares", "sets", "uses"]


class Slot(NamedTuple):
    """What a name can mean where it stands."""

    tries: tuple[Kind, ...]  # it is the first of these that has the name, or else the last
    offers: tuple[Kind, ...]  # worth suggesting
    any_case: bool = False

    @classmethod
    def of(cls, *kinds: Kind) -> "Slot":
        return cls(kinds, kinds)


ATOM = Slot(
    ("thing", "character", "object", "word"), ("thing", "character", "object", "word"), True
)
_PUT: tuple[Kind, ...] = ("claim", "thing", "token")
IN_WORLD = Slot(("character", "object"), ("object", "character"), True)


class Parameters(NamedTuple):
    names: tuple[str, ...] = ()
    at: int = 0  # where their beat or function starts


class Mention(NamedTuple):
    name: str
    start: int
    end: int
    slot: Slot
    role: Role = "uses"
    owner: str = ""  # of a variable: what stands before its dot
    parameters: Parameters = Parameters()  # that can be used here
    is_spoken: bool = False  # it is between the braces of a line
    template: str = "{new}"  # what replaces it in a rename


class Doubt(NamedTuple):
    """A stretch in which names cannot be followed."""

    start: int
    end: int
    kinds: tuple[Kind, ...] = ()  # whose names are handled as values; none, if it is unreadable


class Declared(NamedTuple):
    """What must be known of the whole script before an expression can be read."""

    functions: frozenset[str] = frozenset()
    holders: frozenset[str] = frozenset()  # the variables that hold things


class Reading:
    def __init__(self) -> None:
        self.mentions: list[Mention] = []
        self.doubts: list[Doubt] = []
        self.includes: list[str] = []

    def add(self, name: Excerpt, slot: Slot, role: Role = "uses", template: str = "{new}") -> None:
        if name:
            self.mentions.append(Mention(name.text, *name.span, slot, role, template=template))

    def doubt(self, text: Excerpt, kinds: tuple[Kind, ...] = ()) -> None:
        if text:
            self.doubts.append(Doubt(*text.span, kinds))


def as_act(mention: Mention) -> Mention:
    """`DAGreet` is a spelling of `Greet`."""
    if not mention.name.startswith("DA") or not mention.name[2:]:
        return mention
    return mention._replace(name=mention.name[2:], slot=Slot.of("act"), template="DA{new}")


def called(slot: Slot, count: int) -> Slot:
    """A variable also matches as a fact with two arguments: `stock(?item, ?n)`."""
    return slot._replace(tries=(*slot.tries[:-1], "variable", "fact")) if count == 2 else slot


def argument_slots(fact: str, count: int) -> list[Slot]:
    """Return what each argument of a fact or an act can name."""
    own: list[tuple[Kind, ...]] = [()] * count
    match fact.removeprefix("DA"), count:
        case "done" | "playing" | "paused" | "visits", 1:
            own = [("beat",)]
        case "has", 1:
            own = [("token",)]
        case "knows", 2:
            own = [("character",), ("secret", "topic")]
        case "told", 1:
            own = [("topic",)]
        case "visited", 1:
            own = [("place",)]
        case "happened", 1:
            own = [("incident",)]
        case "claimed" | "confronted", 2:
            own = [("character",), _PUT]
        case "heard_from", 3:
            own = [("character",), _PUT, ("character",)]
        case "broken" | "exposed" | "Put" | "Expose" | "AskAgain", _:
            own = [_PUT] * count
        case "did", _:
            return [IN_WORLD] * count
        case "Says" | "Introduce", _:  # the player's own words
            return [Slot(("word",), ())] * count
    return [Slot((*kinds, *ATOM.tries), kinds, True) if kinds else ATOM for kinds in own]


def is_typed(slot: Slot) -> bool:
    """Whether an argument must name something of a certain kind, as that of `done` must."""
    return bool(slot.offers) and slot != ATOM

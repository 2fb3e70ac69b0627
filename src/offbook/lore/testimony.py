"""Built testimony: how sentences are said, refused, lied about and contradicted."""

from typing import NamedTuple

from msgspec import Struct

from offbook.errors import Place
from offbook.facts.language import Condition

# The facts that testimony keeps. They name a claim by its `@claim`, or else by its sentence's id.
CLAIMED, HEARD_FROM, CONFRONTED = "claimed", "heard_from", "confronted"
EXPOSED, BROKEN = "exposed", "broken"
CLAIM_FACTS = (CLAIMED, HEARD_FROM, CONFRONTED, EXPOSED, BROKEN)

PUT = "put:"  # starts the id of a menu item that puts a claim or evidence to someone
CONFRONT, BACK = "confront:", "back"  # and of those that open and close the list of them


class Stock(NamedTuple):
    """A line that frames testimony, unless the author gives their own."""

    text: str
    slots: tuple[str, ...]
    context: str  # for a translator


REFUSAL = "I won't discuss that."
HEARSAY, AGAIN, UNMOVED = "hearsay", "again", "unmoved"
REMARKS = {  # a character's, by their keys in the cast
    HEARSAY: Stock("I had this from {source}.", ("source",), "Said before passing on gossip"),
    AGAIN: Stock("I have told you already.", (), "Said before an answer that was given before"),
    UNMOVED: Stock("I have nothing to say to that.", (), "When confronted to no effect"),
}
PROMPTS = {  # the player's, by their keys in quests.toml
    "confront": Stock("Put something to {name}…", ("name",), "Opens a list of claims and evidence"),
    "claim": Stock("{name} says: “{claim}”", ("name", "claim"), "Puts a claim to a character"),
    "evidence": Stock("Explain the {thing}.", ("thing",), "Puts evidence to a character"),
    "back": Stock("Never mind.", (), "Closes the list of claims and evidence"),
}


class Testimony(Struct, frozen=True, omit_defaults=True):
    """What an author wrote beside one sentence."""

    tags: tuple[str, ...] = ()
    claim: str = ""  # what facts call it, if it is named or takes part in a contradiction
    is_listed: bool = False  # whether the player can put it to someone
    lie: str = ""  # the claim of the lie that it is part of
    voice: str = ""  # its key among the story's `wordings`. Sentences that share one go together
    asks: tuple[str, ...] = ()  # lines that ask for it
    puts: tuple[str, ...] = ()  # and that put it to someone
    answers: tuple[str, ...] = ()  # the claims and evidence to which it is the reply
    source: str = ""  # the role that its teller had it from
    withholds: int | None = None  # in a refusal, the sentence that it is said in place of


NO_TESTIMONY = Testimony()


class Lie(Struct, frozen=True, omit_defaults=True):
    sentence: int  # its first
    place: Place
    breaks: tuple[str, ...] = ()  # the claims and evidence that break it, if put to its teller
    until: Condition | None = None  # it also breaks once this holds
    admits: str = ""  # the key of what is said as it breaks
    covers: tuple[int, ...] = ()  # the sentences that it is told in place of


class Written(Struct, frozen=True):
    """A line in the script's notation, which the script's compiler reads."""

    text: str
    place: Place


def filled(text: str, **values: str) -> str:
    """Fill a stock line's slots. Braces in a value stay as they are."""
    first, *rest = text.split("{")
    pieces = (each.partition("}") for each in rest)
    return first + "".join(values.get(slot, "") + words for slot, _, words in pieces)


def check_slots(name: str, text: str, stock: Stock) -> None:
    """Raise `ValueError` unless a rewording of a stock line has just the slots of that line."""
    slots = sorted(each.partition("}")[0] for each in text.split("{")[1:])
    if slots != sorted(stock.slots) or text.count("}") != len(slots) or not text.strip():
        wanted = " and ".join(f"{{{slot}}}" for slot in stock.slots) or "no slots"
        raise ValueError(f"`{name}` needs words, and {wanted}")

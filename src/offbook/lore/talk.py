"""What has been said of lore in a scene, and what lore shows the player."""

from collections.abc import Sequence

from msgspec import Struct

RECENT = 12  # how many words the conversation is taken to be about


class Said(Struct, frozen=True, array_like=True):
    """A sentence that someone has told the player."""

    sentence: str
    speaker: str
    source: str  # whom they had it from, if it is gossip
    line: str  # the id of the answer that told the most of it


class Talk(Struct):
    """What has been said in a scene. With the facts, it is all that changes."""

    player: str = ""
    asked: list[str] = []
    recent: list[str] = []  # lemmas, the latest last
    claims: list[Said] = []
    confronting: str = ""  # the character for whom the menu lists claims and evidence


class Claim(Struct, frozen=True):
    """An entry of the player's notebook."""

    id: str  # of its sentence. `put:` and this is the menu item that puts it to someone
    speaker: str
    text: str  # the plain fact, as its speaker would put it
    line_id: str  # of that text
    source: str  # whom they had it from, if it is gossip
    contradicted_by: tuple[str, ...]  # the ids of claims and evidence, once that is exposed
    is_withdrawn: bool  # it was a lie, and has been broken
    name: str  # the author's, by `@claim`


class MenuItem(Struct, frozen=True):
    id: str
    text: str
    to: str
    bin: str  # goal, new or repeated
    rank: float  # its TreeRank, lifted by recent topics


class Option(Struct, frozen=True):
    """A place to go to, or an event to bring about."""

    id: str
    text: str


class Answer(Struct, frozen=True):
    id: str
    speaker: str
    question: str
    text: str  # what is said, in the speaker's present manner
    short: str
    full: str
    gives: tuple[str, ...]  # the tokens that are new to the player
    file: str
    line: int
    source: str = ""  # whom its speaker had it from, if it is gossip
    is_repeat: bool = False  # they have told the player this before
    voice: str = ""  # the id of `text`, if that is the author's own wording for it


class View(Struct, frozen=True):
    """What the player sees on looking round."""

    place: str
    name: str
    text: str
    people: tuple[str, ...]
    ways: tuple[Option, ...]
    actions: tuple[Option, ...]


def recent_of(lemmas: Sequence[str]) -> list[str]:
    """Return spoken lemmas as they are remembered: once each, the latest last."""
    return list(dict.fromkeys(reversed(lemmas)))[:RECENT][::-1]

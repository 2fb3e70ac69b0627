"""What a game and Offbook send each other. The JSON Schema is made from these."""

from typing import Annotated

from msgspec import Meta, Struct

from offbook.events import Event, Signal
from offbook.facts.store import STORY, Arguments, Atom
from offbook.lore.talk import Claim, MenuItem, Option
from offbook.rules.understanding import Act

# New calls and new fields of replies leave this as it is. It rises when an old game would break.
VERSION = 1


def _is(description: str) -> Meta:
    return Meta(description=description)


class _Sent(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Sent by a game, in which an unknown field is a mistake."""


class Start(_Sent):
    """How to open a scene."""

    player: Annotated[str | None, _is("The player's role, if not the story's default.")] = None
    seed: Annotated[int, _is("The same seed and calls give the same replies.")] = 0
    engine: Annotated[bool, _is("Whether the game carries out the characters' acts.")] = False
    locale: Annotated[str | None, _is("The translation to play in.")] = None


class Deed(_Sent):
    """An act of the player's."""

    verb: str
    object: Annotated[str | None, _is("A type of thing, or an instance.")] = None
    target: str | None = None
    id: Annotated[str | None, _is("The instance.")] = None
    values: Annotated[dict[str, Atom] | None, _is("Variables that the act sets.")] = None


class Report(_Sent):
    """How a pending act went."""

    ok: bool = True
    rows: Annotated[list[Event], _is("Its effects, and what followed.")] = []
    reason: Annotated[str, _is("Why it failed.")] = ""


class Get(_Sent):
    """A variable of the story, or of one thing or role."""

    variable: str
    id: str = STORY


class Set(_Sent):
    """A variable's new value. Empty text unsets it."""

    variable: str
    value: Atom | bool
    id: str = STORY


class Send(_Sent):
    """An event that the script declares."""

    event: str
    args: list[Atom] = []


class Match(_Sent):
    """A typed line, and the options of a game's own menu."""

    text: str
    options: list[str]


class Call(_Sent):
    """One request of a scene. Besides `to` and `why`, it has exactly one field.

    `to` by itself asks for that character's menu.
    """

    say: Annotated[str | None, _is("A line that the player typed.")] = None
    act: Deed | None = None
    choose: Annotated[str | None, _is("The id of an item of the menu.")] = None
    go: Annotated[str | None, _is("A place.")] = None
    enter: Annotated[str | None, _is("A scene of the script. Empty for its main line.")] = None
    wait: Annotated[float | None, _is("Seconds to let pass.")] = None
    look: Annotated[bool | None, _is("Asks for the state of things, and the place.")] = None
    observe: Annotated[list[Event] | None, _is("What has happened in the game.")] = None
    report: Report | None = None
    set: Set | None = None
    get: Get | None = None
    facts: Annotated[str | None, _is("Asks for every fact of this name.")] = None
    claims: Annotated[bool | None, _is("Asks who has told the player what.")] = None
    match: Match | None = None
    send: Send | str | None = None
    switch: Annotated[str | None, _is("The beat whose rules to use. Empty for none.")] = None
    locale: Annotated[str | None, _is("The translation to go on in. Empty for none.")] = None
    save: Annotated[bool | None, _is("Asks for a save.")] = None
    load: Annotated[str | None, _is("A save to go on from.")] = None
    to: Annotated[str | None, _is("The character who is addressed. Empty for all.")] = None
    why: Annotated[bool, _is("Adds the explanation, which can hold secrets.")] = False

    @property
    def requests(self) -> list[str]:
        """The names of the fields that ask for something."""
        named = [name for name in self.__struct_fields__ if getattr(self, name) is not None]
        asked = [name for name in named if name not in QUALIFIERS]
        return asked or [name for name in named if name == "to"]

    @property
    def kind(self) -> str:
        """What a decoded call asks for: "say", "act" and so on, or "to" for a menu."""
        return self.requests[0]


class Message(Call):
    """A line of standard input: a call, or the start or close of one of several scenes."""

    scene: Annotated[str | None, _is("The game's name for the scene, if not the first.")] = None
    start: Start | None = None
    close: Annotated[bool | None, _is("Forgets the scene.")] = None


QUALIFIERS = ("to", "why", "scene", "key")  # the last is the server's, for retries


class About(Struct, frozen=True):
    """What a game needs to know of a scene before it shows any of it."""

    title: str
    player: Annotated[str, _is("The player's role.")]
    cast: Annotated[dict[str, str], _is("Each role's name, as players should see it.")]
    verbs: Annotated[list[str], _is("What the player can do.")]
    locale: Annotated[str, _is("The translation in use, or empty text.")]
    locales: Annotated[list[str], _is("The story's translations.")]
    scenes: Annotated[list[str], _is("What `enter` can name. Empty for an untrusted player.")]


class Source(Struct, frozen=True):
    """Where in the lore an answer came from."""

    file: str
    line: int
    gives: Annotated[tuple[str, ...], _is("The tokens that are new to the player.")]


class Reply(Struct, frozen=True, omit_defaults=True):
    """What came of a call. Fields that are not required are left out when there is nothing."""

    events: Annotated[list[Event], _is("New rows of the log, less a line that the player typed.")]
    menu: list[MenuItem]
    ended: bool
    acts: Annotated[list[Act], _is("What the player's line meant.")] = []
    lore: Source | None = None
    signals: list[Signal] = []
    tags: Annotated[dict[str, tuple[str, ...]], _is("By the id of a line or choice.")] = {}
    ending: Annotated[str, _is("The name of the ending.")] = ""
    gone: Annotated[list[str], _is("What the story has lost since a loaded save.")] = []
    note: Annotated[str, _is("Narration.")] = ""
    refused: Annotated[str, _is("Why the player's act did not happen.")] = ""
    pending: Annotated[Event | None, _is("An act for the game to carry out and report on.")] = None
    why: Annotated[str | None, _is("Each decision, with its candidates and vetoes.")] = None
    save: Annotated[str | None, _is("After `save`: the text to keep.")] = None
    value: Annotated[Atom | None, _is("After `get`: the value, or empty text.")] = None
    match: Annotated[int | None, _is("After `match`: the option's index, or -1 for none.")] = None
    facts: Annotated[list[Arguments] | None, _is("After `facts`: each one's arguments.")] = None
    claims: Annotated[list[Claim] | None, _is("After `claims`: in the order heard.")] = None
    things: Annotated[dict[str, dict[str, Atom]] | None, _is("After `look`: by id.")] = None
    present: Annotated[list[str] | None, _is("After `look`: who can hear the player.")] = None
    place: Annotated[str | None, _is("After `look`, in a story with lore: its id.")] = None
    name: Annotated[str | None, _is("The place's name.")] = None
    text: Annotated[str | None, _is("The place's description.")] = None
    people: Annotated[tuple[str, ...] | None, _is("Who is at the place.")] = None
    ways: Annotated[tuple[Option, ...] | None, _is("Where `go` can lead.")] = None
    actions: Annotated[tuple[Option, ...] | None, _is("What can be done at the place.")] = None
    protocol: Annotated[int | None, _is("On opening: the protocol's version.")] = None
    about: Annotated[About | None, _is("On opening, and after `locale`.")] = None
    scene: Annotated[str | None, _is("The scene, if the message named one.")] = None


class Fault(Struct, frozen=True):
    """A mistake in a call."""

    code: Annotated[str, _is("Stable, for programs.")]
    message: Annotated[str, _is("The cause and the repair, for people.")]


class Failure(Struct, frozen=True, omit_defaults=True):
    """The reply to a call that changed nothing."""

    error: Fault
    scene: Annotated[str | None, _is("The scene, if the message named one.")] = None

"""offbook.toml."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from offbook.events import Event
from offbook.lore.testimony import REMARKS, check_slots
from offbook.norms.settings import NormSettings

Method = Literal["thread", "paper"]  # how a learned character chooses


class Member(Struct, frozen=True, forbid_unknown_fields=True):
    """One of the cast."""

    name: str = ""
    gender: Literal["female", "male", ""] = ""
    role: str = ""  # given to several, it is one part that they all play
    unknown: list[str] = []  # their ways of saying "I don't know"
    unsure: list[str] = []  # and of asking whether {first} or {second} was meant
    cannot: list[str] = []  # and of giving up an errand
    hearsay: list[str] = []  # of saying that they had something from {source}
    again: list[str] = []  # that they have been asked something before
    unmoved: list[str] = []  # and that a claim or evidence means nothing to them
    aliases: list[str] = []  # what else players may call them

    def __post_init__(self) -> None:
        for line in self.unsure:
            if sorted(re.findall(r"\{\w*\}?|\}", line)) != ["{first}", "{second}"]:
                raise ValueError("an `unsure` line needs just the slots {first} and {second}")
        for name, lines in self.remarks.items():
            for line in lines:
                check_slots(name, line, REMARKS[name])

    @property
    def remarks(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(own) for name in REMARKS if (own := getattr(self, name))}

    @property
    def pronoun(self) -> Literal["he", "she", ""]:
        return "she" if self.gender == "female" else "he" if self.gender else ""


class Recording(Struct, frozen=True, forbid_unknown_fields=True):
    """How `serve` pairs people and records them."""

    # By default the player's, and its closest partner.
    roles: Annotated[list[str], Meta(max_length=2)] = []
    goals: dict[str, str] = {}  # by role: what a player is told to aim for
    wait: Annotated[float, Meta(ge=0, le=3600)] = 45  # seconds before a character takes a seat
    notice: str = ""  # shown with the word that play is recorded: who records, and why


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    description: str = ""
    player: str = ""  # the role that a player takes by default
    patience: Annotated[float, Meta(gt=0, le=1e9)] = 10  # seconds that a character waits
    trust_logs: bool = False
    approved_only: bool = False  # say no learned line that lines.lock does not approve
    encoder: bool | None = None  # whether to match by meaning; unset, wherever it can be had
    judge: bool = False  # whether a language model reads the best few replies a second time
    method: Method = "thread"
    kinds: dict[str, list[str]] = {}  # a name for a speech act: lines of that kind
    norms: NormSettings = NormSettings()
    cast: dict[str, Member] = {}
    columns: dict[str, str] = {}  # a column of the log format: the heading that the logs give it
    recording: Recording = Recording()
    was_called: dict[str, str | list[str]] = {}  # by today's name, for old saves

    @property
    def former_names(self) -> dict[str, list[str]]:
        """What each renamed thing was called, the oldest name first."""
        return {new: [old] if isinstance(old, str) else old for new, old in self.was_called.items()}

    def __post_init__(self) -> None:
        for name in self.columns:
            if name.casefold() not in (*Event.__struct_fields__, "messages"):
                example = 'Offbook\'s name for a column goes first, as in role = "speaker"'
                raise ValueError(f"[columns] has the unknown field `{name}`: {example}")

"""offbook.toml."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from offbook.norms.settings import NormSettings

Method = Literal["thread", "paper"]  # how a learned character chooses


class Member(Struct, frozen=True, forbid_unknown_fields=True):
    """One of the cast."""

    name: str = ""
    gender: Literal["female", "male", ""] = ""
    role: str = ""  # given to several, it is one part that they all play
    unknown: list[str] = []  # their ways of saying "I don't know"

    @property
    def pronoun(self) -> Literal["he", "she", ""]:
        return "she" if self.gender == "female" else "he" if self.gender else ""


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    description: str = ""
    player: str = ""  # the role that a player takes by default
    patience: Annotated[float, Meta(gt=0, le=1e9)] = 10  # seconds that a character waits
    trust_logs: bool = False
    approved_only: bool = False  # say no learned line that lines.lock does not approve
    encoder: bool | None = None  # whether examples and lore are matched by meaning too
    method: Method = "thread"
    kinds: dict[str, list[str]] = {}  # a name for a speech act: lines of that kind
    norms: NormSettings = NormSettings()
    cast: dict[str, Member] = {}

"""Which recorded lines may be said: the privacy rule, the bar on abuse, and the author's word."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from offbook.errors import OffbookError, unknown
from offbook.memory.thread.slots import literal_parts, slots_of
from offbook.words.abuse import is_abusive
from offbook.words.privacy import Privacy


def line_id(role: str, template: str) -> str:
    """Return a learned line's lasting id, which the same words get from any logs."""
    return blake2b(
        f"{role}: {' '.join(template.casefold().split())}".encode(), digest_size=6
    ).hexdigest()


class Decision(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The author's word on one learned line."""

    STATUSES: ClassVar = ("approved", "reworded", "banned")

    approve: bool = False
    ban: bool = False
    say: str = ""  # a new wording, which also approves
    was: str = ""  # the line as recorded, for whoever reads the lock

    @property
    def status(self) -> str:
        return (
            "banned" if self.ban else "reworded" if self.say else "approved" if self.approve else ""
        )

    def upon(self, template: str) -> "Decision":
        """Return the decision for a line, or raise if its rewording cannot be filled."""
        known = slots_of(template)
        for slot in slots_of(self.say):
            if slot not in known:
                raise unknown("slot", slot, known)
        if not self.status:
            raise OffbookError("empty-line", "the new wording is empty", "Ban the line instead.")
        # A banned line may be somebody's secret, so the lock does not repeat it.
        return replace(self, was="" if self.ban else template)


@dataclass(frozen=True)
class Censor:
    privacy: Privacy
    decisions: Mapping[str, Decision] = field(default_factory=dict)  # by line id
    approved_only: bool = False
    banned: Set[str] = frozenset()  # recorded lines that are a banned template, filled in

    def wording(self, role: str, template: str) -> str:
        """Return what to say for a recorded line, or "" if it may not be said."""
        decision = self.decisions.get(line_id(role, template))
        if decision and decision.status:
            return "" if decision.ban else decision.upon(template).say or template
        return "" if self.objection(template) else template

    def bans(self, role: str, template: str) -> bool:
        """Whether the author has ruled out a line as it was recorded."""
        decision = self.decisions.get(line_id(role, template))
        return bool(decision and (decision.ban or decision.say))

    def objection(self, template: str) -> str:
        """Return why a line that the author has not decided on is withheld, or ""."""
        parts = literal_parts(template)
        if not template.strip():
            return "empty"
        if is_abusive(" ".join(parts)):
            return "abuse"
        # Around a slot, a part with no words is only punctuation.
        worded = (
            parts if len(parts) == 1 else [part for part in parts if any(map(str.isalnum, part))]
        )
        if not all(map(self.privacy.allows_line, worded)):
            return "rare"
        return "unapproved" if self.approved_only else ""

"""Which recorded lines may be said: the privacy rule, the bar on abuse, and the author's word."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from hashlib import blake2b

from offbook.memory.thread.slots import literal_parts
from offbook.words.abuse import is_abusive
from offbook.words.privacy import Privacy


def line_id(role: str, template: str) -> str:
    """Return a learned line's lasting id, which the same words get from any logs."""
    return blake2b(
        f"{role}: {' '.join(template.casefold().split())}".encode(), digest_size=6
    ).hexdigest()


@dataclass(frozen=True)
class Censor:
    privacy: Privacy
    decisions: Mapping[str, str] = field(default_factory=dict)  # id: the approved wording; "" bans
    approved_only: bool = False
    banned: Set[str] = frozenset()  # recorded lines that are a banned template, filled in

    def wording(self, role: str, template: str) -> str:
        """Return what to say for a recorded line, or "" if it may not be said."""
        decided = self.decisions.get(line_id(role, template))
        return decided if decided is not None else "" if self.objection(template) else template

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

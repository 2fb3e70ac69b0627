"""Who is in a story, and what they are called."""

from collections.abc import Mapping
from typing import NamedTuple

from offbook.facts.store import Atom


class Part(NamedTuple):
    name: str  # as players see it
    role: str  # whose written and recorded lines it has


class Cast:
    """Characters go by id. Several may share a role, and then each has its own state."""

    def __init__(self, parts: Mapping[str, Part]) -> None:
        self.parts = parts
        self.shared: dict[str, list[str]] = {}
        for who, part in parts.items():
            if part.role != who:
                self.shared.setdefault(part.role, [part.role] * (part.role in parts)).append(who)
        self._ids = {part.name.casefold(): who for who, part in parts.items()}
        self._ids |= {who: who for who in parts}

    def find(self, name: Atom) -> str | None:
        """Return the character with this id or name, in any letter case."""
        return self._ids.get(str(name).casefold())

    def name(self, who: str) -> str:
        return self.parts[who].name if who in self.parts else who

    def called(self) -> list[str]:
        """Return every id and name, in lower case."""
        return list(self._ids)

    def role(self, who: str) -> str:
        return self.parts[who].role if who in self.parts else who

"""Who is in a story, what they are called, and whom a line is said to."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import regex

from offbook.facts.store import Atom
from offbook.words.tokens import plain_words

_BREAKS = regex.compile(r"[,:;.!?…—]+")
# A name beside one of these is said to its owner, even with no comma: "thanks Ines".
_HAILS = frozenset(
    ["hi", "hello", "hey", "thanks", "sorry", "bye", "goodbye", "goodnight", "evening", "please"]
)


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
        self._called = {tuple(plain_words(name)): who for name, who in self._ids.items()}

    def find(self, name: Atom) -> str | None:
        """Return the character with this id or name, in any letter case."""
        return self._ids.get(str(name).casefold())

    def name(self, who: str) -> str:
        return self.parts[who].name if who in self.parts else who

    def role(self, who: str) -> str:
        return self.parts[who].role if who in self.parts else who

    def addressee(self, text: str, present: Collection[str]) -> str | None:
        """Return whom a line calls by name: "Ines, sit down", but not "where is Ines?"."""
        for clause in _BREAKS.split(text):
            words = tuple(plain_words(clause))
            for called in (words, words[1:] if words and words[0] in _HAILS else ()):
                if called and (who := self._called.get(called)) in present:
                    return who
        return None

    def unaddressed(self, text: str, who: str) -> str:
        """Return a line without the clause that calls somebody by name."""
        return " ".join(c for c in _BREAKS.split(text) if not self.addressee(c, [who]))

"""Text that remembers where in its file each of its characters came from."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import regex

_CLUSTER = regex.compile(r"\X")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The compilers drop comments and escapes as they read. This keeps positions through that."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Excerpt":
        whole = cls(text, range(len(text)), range(1, len(text) + 1))
        return whole[text.startswith("\ufeff") :]

    @classmethod
    def joined(cls, pieces: Iterable["Excerpt"]) -> "Excerpt":
        pieces = list(pieces)
        starts, ends = chain(*(x.starts for x in pieces)), chain(*(x.ends for x in pieces))
        return cls("".join(x.text for x in pieces), [*starts], [*ends])

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.starts[part], self.ends[part])

    def __len__(self) -> int:
        return len(self.text)

    @property
    def span(self) -> tuple[int, int]:
        return self.starts[0], self.ends[-1]

    def group(self, found: re.Match[str] | regex.Match[str], name: int | str = 0) -> "Excerpt":
        """Return a group of a match on this text. One that took no part is empty."""
        return self[slice(*found.span(name))]

    def all(self, pattern: str) -> Iterator["Excerpt"]:
        return (self.group(found) for found in re.finditer(pattern, self.text))

    def partition(self, sign: str) -> tuple["Excerpt", "Excerpt"]:
        at = len(self.text.partition(sign)[0])
        return self[:at], self[at + len(sign) :]

    def lines(self) -> list["Excerpt"]:
        return list(self.all("(?m)^.*"))

    def strip(self) -> "Excerpt":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def saying(self, text: str) -> "Excerpt":
        """Return other text that stands for all of this."""
        return Excerpt(text, [self.starts[0]] * len(text), [self.ends[-1]] * len(text))

    def sub(self, pattern: Any, replacement: Callable[[Any], str] = lambda _: "") -> "Excerpt":
        """Replace or drop what a compiled pattern matches."""
        pieces, done = [], 0
        for found in pattern.finditer(self.text):
            if (text := replacement(found)) != found[0]:
                pieces += [self[done : found.start()], self.group(found).saying(text)]
                done = found.end()
        return Excerpt.joined([*pieces, self[done:]]) if pieces else self

    def composed(self) -> "Excerpt":
        """Return it with each accent joined to its letter, as the compilers read it."""
        if unicodedata.is_normalized("NFC", self.text):
            return self
        return self.sub(_CLUSTER, lambda found: unicodedata.normalize("NFC", found[0]))

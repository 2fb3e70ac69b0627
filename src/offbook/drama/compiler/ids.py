"""Lasting ids. One that the writer has not given comes from the words, never from the position."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2s

from offbook.drama.compiler.reader import Row, every_row
from offbook.errors import Place

_PLAIN = str.maketrans("‘’“”", "''\"\"")


class Ids:
    """Gives out the ids of one script, a beat at a time."""

    def __init__(self) -> None:
        self._taken: dict[str, Place] = {}
        self._latest: dict[str, str] = {}  # of those that would have had the same id
        self._scope = ""
        self._counts: Counter[str] = Counter()
        self.made: dict[str, Place] = {}  # those that a writer could have given, and did not

    def enter(self, scope: str, rows: Iterable[Row]) -> None:
        self._scope = scope
        self._counts = Counter(_gist(row) for row in every_row(rows))

    def claim(self, name: str, row: Row) -> str:
        """Take an id that the writer chose."""
        if earlier := self._taken.get(name):
            cause = f'"{name}" is also the name of what is at {earlier}'
            raise row.error("duplicate-name", cause, "Rename one of them.")
        self._taken[name] = row.place
        return name

    def of(self, row: Row, context: str = "") -> str:
        """Return a line's id. Only lines that read alike are told apart by their surroundings."""
        if row.id:
            return self.claim(row.id, row)
        parts = [_gist(row)]
        if self._counts[parts[0]] > 1:
            parts += [context, *sorted(row.options.values()), *map(_gist, row.rows[:1])]
        name = self.derived(row, *parts)
        self.made[name] = row.place
        return name

    def derived(self, row: Row, *parts: str) -> str:
        first = self.digest(*parts)
        name = self._latest.get(first, first)
        while name in self._taken:
            name = self.digest(name)
        self._latest[first] = name
        return self.claim(name, row)

    def digest(self, *parts: str) -> str:
        text = " ".join("\0".join((self._scope, *parts)).translate(_PLAIN).split())
        return blake2s(text.encode(), digest_size=5).hexdigest()


def stamped(text: str, ids: Iterable[tuple[Place, str]]) -> str:
    """Return a file's text with ids written on its lines, and all else just as it was."""
    pieces = re.split(r"(\r\n|\r|\n)", text)
    for place, name in ids:
        content, line = place.source[place.column - 1 :][: place.width], 2 * (place.line - 1)
        written = unicodedata.normalize("NFC", pieces[line])  # as `place` has it
        pieces[line] = written.replace(content, f"{content} #id:{name}", 1)
    return "".join(pieces)


def _gist(row: Row) -> str:
    """A line goes by its first wording, so that more can be added."""
    return " ".join(row.text.partition("|")[0].translate(_PLAIN).split())

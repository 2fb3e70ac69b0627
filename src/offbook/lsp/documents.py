"""Files as an editor sees them: which story each is in, and positions in its text."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from offbook.authoring.mirror import needed
from offbook.authoring.source import HOMES, LOOSE, Source
from offbook.errors import Mistakes, OffbookError
from offbook.files import read_unmerged


def story_of(path: Path) -> tuple[Source, str] | None:
    """Return the story that a file is part of, and its name there. A script may be one alone."""
    home = HOMES.get(suffix := path.suffix.lower())
    roots = [path.parent] if path.name in LOOSE else []
    for root in (*roots, *(each.parent for each in path.parents if each.name == home)):
        source = Source(str(root), root.resolve(), root.name, is_confined=False)
        with suppress(OffbookError):
            source.path(name := path.relative_to(root).as_posix())
            return source, name
    if suffix not in (".beats", ".rules"):
        return None
    folder = path.parent.resolve()
    return Source(str(path), folder, path.stem, path.name, is_confined=False), path.name


def texts_of(source: Source, unsaved: Mapping[str, str], unread: Mistakes) -> dict[str, str]:
    """Return each file of a story that can hold names. One that cannot be read is noted."""
    try:
        names = needed(source, unsaved)
    except OffbookError:  # its rules are half typed, so what they include is not known
        names = [*source.names(), *unsaved]
    texts = {}
    for name in sorted(x for x in {*names} if x in unsaved or not x.endswith(".lock")):
        with unread.noting():
            texts[name] = unsaved[name] if name in unsaved else read_unmerged(source.root / name)
    return texts


def plain(text: str) -> str:
    """Return text with the line breaks that the compilers expect. No position changes."""
    return re.sub(r"\r\n?", "\n", text)


class Lines:
    """Converts offsets to and from positions, whose columns are in the editor's own units."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        # Not `splitlines`, which also breaks at signs that editors do not break at.
        self.lines, self._codec = text.split("\n"), codec
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def offset(self, position: types.Position) -> int:
        line = min(position.line, len(self.lines) - 1)
        if position.character >= self._codec.client_num_units(self.lines[line]):
            return self._starts[line] + len(self.lines[line])
        own = self._codec.position_from_client_units(self.lines, position)
        return self._starts[line] + min(own.character, len(self.lines[line]))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def within(self, line: int, start: int, end: int) -> types.Range:
        return self.range(self._starts[line] + start, self._starts[line] + end)

    def _position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self.lines[line][: offset - self._starts[line]]
        return types.Position(line, self._codec.client_num_units(before))

"""Finding the names in each kind of file, with the readers that its compiler uses."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from offbook.drama.compiler.declarations import Declarations
from offbook.drama.compiler.reader import Row
from offbook.hearing.teach.examples import EXAMPLES
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.mentions import Declared, Reading
from offbook.lsp.reading.beats import Unheard, read_beats, rows_of
from offbook.lsp.reading.lore import read_lore
from offbook.lsp.reading.others import read_examples, read_transcript, read_translation
from offbook.lsp.reading.rules import read_rules
from offbook.lsp.reading.tables import TABLES, read_tables


def read(file: str, text: str, declared: Declared) -> Reading:
    """`file` is a name within the story."""
    found, whole, path = Reading(), Excerpt.of(text), PurePosixPath(file)
    match path.suffix.lower():
        case ".beats":
            read_beats(whole, found, declared)
        case ".md":
            read_lore(whole, found, path.stem, declared)
        case ".toml" if file in TABLES:
            read_tables(whole, found, file, declared)
        case ".transcript":
            read_transcript(whole, found)
        case ".csv" if file == EXAMPLES:
            read_examples(whole, found)
        case ".po" | ".csv" | ".tsv":
            read_translation(whole, found)
        case ".lock":
            pass
        case _:  # what rules include may have any name
            read_rules(whole, found)
    return found


class Reader:
    """Reads a file again only when it has changed."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[str, Declared, Reading]] = {}
        self._rows: dict[str, list[Row]] = {}  # by a script's text

    def declared(self, texts: Mapping[str, str]) -> Declared:
        scripts = [text for file, text in texts.items() if file.lower().endswith(".beats")]
        self._rows = rows = {x: self._rows.get(x) or _declaring(x) for x in scripts}
        scope = Declarations([row for own in rows.values() for row in own], Unheard()).scope()
        return Declared(frozenset(scope.functions), frozenset(scope.holders))

    def fork(self) -> "Reader":
        """Return a reader for texts that may never come to be."""
        other = Reader()
        other._last, other._rows = dict(self._last), self._rows
        return other

    def read(self, file: str, text: str, declared: Declared) -> Reading:
        last = self._last.get(file)
        if not last or last[:2] != (text, declared):
            last = self._last[file] = text, declared, read(file, text, declared)
        return last[2]


def _declaring(script: str) -> list[Row]:
    """Return the outermost rows, and those under a heading, which count as outermost."""
    rows = rows_of(script.removeprefix("\ufeff"))
    return [x for row in rows for x in (row, *(row.rows if row.text.startswith("==") else ()))]

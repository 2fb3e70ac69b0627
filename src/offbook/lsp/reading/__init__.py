"""Finding the names in each kind of file, with the readers that its compiler uses."""

from pathlib import PurePosixPath

from offbook.hearing.teach.examples import EXAMPLES
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.mentions import Declared, Reading
from offbook.lsp.reading.beats import read_beats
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

    def fork(self) -> "Reader":
        """Return a reader for texts that may never come to be."""
        other = Reader()
        other._last = dict(self._last)
        return other

    def read(self, file: str, text: str, declared: Declared) -> Reading:
        last = self._last.get(file)
        if not last or last[:2] != (text, declared):
            last = self._last[file] = text, declared, read(file, text, declared)
        return last[2]

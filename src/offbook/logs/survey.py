"""What only a whole file can tell, so that its sessions read the same in any batches."""

from pathlib import Path

from offbook.errors import OffbookError, Place
from offbook.logs import limits
from offbook.logs.columns import Table
from offbook.logs.mapping import Columns, applying, check_spelling, guess, unmapped, unused
from offbook.logs.origins import Origins
from offbook.logs.times import Clock


def fold(name: str) -> str:
    """Return a kind, a role or a verb as it is read."""
    return name.strip().casefold()


class Survey:
    """A file's columns, its cast, and how it writes times."""

    def __init__(self, path: Path, mapping: Columns) -> None:
        self.path, self.mapping = path, mapping
        self.rows = 0
        self.columns: set[str] = set()
        self.headings: dict[str, None] = {}
        self.separator = ""
        self.cast: set[str] = set()
        self.clock = Clock()
        self.origins = Origins()
        self._said = self._blank = 0  # say rows

    def note(self, table: Table) -> None:
        self.rows += len(table)
        self.columns.update(table.columns)
        self.headings.update(dict.fromkeys(table.headings))
        self.separator = table.separator
        if table and "session" not in self.columns:
            raise self.lack("session")
        for name, cells in table.columns.items():
            if name in ("role", "to"):
                self.cast.update(map(fold, set(cells)))
            # The csv module has checked its own.
            if not table.separator and len("".join(filter(None, cells))) > limits.MAX_CELL:
                longest = max(cells, key=len)
                if len(longest) > limits.MAX_CELL:
                    raise limits.long_cell(table.place(cells.index(longest)))
        self.clock.note(table)
        self.origins.note(table)
        if unused(self.headings, self.mapping):
            rows = zip(table.column("kind"), table.column("text"), strict=True)
            said = [text for kind, text in rows if fold(kind) == "say"]
            self._said, self._blank = self._said + len(said), self._blank + said.count("")

    def settle(self) -> None:
        """Call when every row has been noted."""
        place = Place(str(self.path))
        if not self.rows:
            repair = "Record some play in it, or leave it out."
            raise OffbookError("empty-log", "the log has no rows", repair, place)
        self.mapping = applying(self.mapping, self.headings)
        check_spelling(self.headings, self.mapping, place)
        self._check_text(place)
        self.cast.discard("")
        self.clock.settle()

    def _check_text(self, place: Place) -> None:
        """Refuse to read talk as silence, when most of it may be under another heading."""
        other = guess("text", unused(self.headings, self.mapping)[:100], self.mapping)
        if other and "text" in self.columns and 2 * self._blank > self._said:
            cause = f'{self._blank:,} of {self._said:,} say rows have no "text"'
            repair = f'If "{other}" holds the words, pass --column text={other}. If not, remove it.'
            raise OffbookError("mostly-unread", cause, repair, place)

    def lacks(self, name: str) -> bool:
        """Whether a column is missing. JSON may omit an empty key, if it has none of its own."""
        is_strict = self.separator or unused(self.headings, self.mapping)
        return name not in self.columns and bool(is_strict)

    def lack(self, name: str, place: Place | None = None) -> OffbookError:
        return unmapped(name, self.headings, self.mapping, place or Place(str(self.path)))

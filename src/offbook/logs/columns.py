"""A file's cells as columns of text: what every format is read into."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct

from offbook.errors import OffbookError, Place


class Table(Struct, frozen=True):
    """Columns of equal length. An empty cell is ""."""

    path: Path
    lines: Sequence[int]  # where each row starts in the file
    columns: dict[str, list[str]]
    ignored: Sequence[str] = ()  # the file's other columns, for suggestions
    separator: str = ""  # empty unless the file is CSV or TSV

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield each row's line, and its cells by column."""
        for index, line in enumerate(self.lines):
            yield line, {name: cells[index] for name, cells in self.columns.items()}

    def column(self, name: str) -> list[str]:
        """Return a column's cells, all empty if the file lacks it."""
        return self.columns.get(name) or [""] * len(self)

    def place(self, index: int) -> Place:
        return Place(str(self.path), self.lines[index])


def column_name(heading: str) -> str:
    """Return the name that a heading stands for: ` Line ID` is `line_id`."""
    return "_".join(heading.replace("-", " ").casefold().split())


def missing_column(name: str, others: Iterable[str], place: Place) -> OffbookError:
    """Return the error for a column that is needed, given the unused ones that it might be."""
    close = get_close_matches(name, list(others), n=1)
    repair = (
        f'Rename the column "{close[0]}" to "{name}".'
        if close
        else "Add the column, or leave the file out if it holds something else."
    )
    return OffbookError("missing-column", f'there is no column "{name}"', repair, place)


def repeated_column(name: str, place: Place) -> OffbookError:
    cause = f'two columns are named "{name}"'
    return OffbookError("repeated-column", cause, "Rename or remove one.", place)

"""A file's cells as columns of text: what every format is read into."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from offbook.errors import OffbookError, Place
from offbook.logs import limits

Row = dict[str, str]


class Table(Struct, frozen=True):
    """Some or all of a file's rows, as columns of equal length. An empty cell is ""."""

    path: Path
    lines: Sequence[int]  # where each row starts in the file
    columns: dict[str, list[str]]
    headings: Sequence[str] = ()  # all of the file's own, in order
    separator: str = ""  # empty unless the file is CSV or TSV
    size: int = 0  # about how many bytes of the file these rows took
    spellings: Sequence[str] = ()  # of the headings, as a CSV or TSV file has them
    layout: str = ""  # what the file was taken for, if it is no plain table

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield each row's line, and its cells by column."""
        for index, line in enumerate(self.lines):
            yield line, {name: cells[index] for name, cells in self.columns.items()}

    def column(self, name: str) -> list[str]:
        """Return a column's cells, all empty if the file lacks it."""
        return self.columns.get(name) or [""] * len(self)

    def only(self, indexes: Sequence[int]) -> "Table":
        columns = {name: [cells[n] for n in indexes] for name, cells in self.columns.items()}
        return replace(self, lines=[self.lines[n] for n in indexes], columns=columns)

    def place(self, index: int) -> Place:
        return Place(str(self.path), self.lines[index])


def tables_of(
    path: Path, rows: Iterable[tuple[int, Row]], names: Sequence[str], layout: str
) -> Iterator[Table]:
    """Yield rows, which come with their lines, a chunk at a time."""
    batch: list[tuple[int, Row]] = []
    size = 0

    def table() -> Table:
        columns = {name: [row.get(name, "") for _, row in batch] for name in names}
        return Table(path, [line for line, _ in batch], columns, names, size=size, layout=layout)

    for line, row in rows:
        batch.append((line, row))
        if (size := size + sum(map(len, row.values()))) > limits.CHUNK:
            yield table()
            batch, size = [], 0
    yield table()


def joined(tables: Sequence[Table]) -> Table:
    """Return one table with the rows of several from one file."""
    if len(tables) == 1:
        return tables[0]
    lines: list[int] = []
    columns: dict[str, list[str]] = {name: [] for table in tables for name in table.columns}
    for table in tables:
        lines += table.lines
        for name, cells in columns.items():
            cells += table.column(name)
    return replace(tables[-1], lines=lines, columns=columns, size=sum(t.size for t in tables))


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

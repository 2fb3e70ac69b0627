"""Reading CSV and TSV as people and spreadsheets save them.

The csv module does the parsing because it gives true line numbers and never skips a row.
"""

import csv
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from offbook.errors import OffbookError, Place
from offbook.logs.columns import Table, column_name, missing_column, repeated_column
from offbook.logs.formats import unpacked_text

SEPARATORS = "\t;|,"  # commas lose a tie: a heading may well hold one
MAX_TITLE_LINES = 50


class _Header(NamedTuple):
    above: int  # how many lines come before it
    names: list[str]
    separator: str
    spaced: bool  # a space follows each separator


def read_table(
    path: Path, required: Collection[str], optional: Collection[str] | None = None
) -> Table:
    """Return the rows under the first line that names every `required` column.

    Iterating over the result gives `(line, {column: text})`. Names are in lower case. Other
    columns are kept too, unless `optional` says which. A file with no text has no rows.
    """
    lines = StringIO(unpacked_text(path), newline="").readlines()
    if not any(map(str.strip, lines)):
        return Table(path, [], {})
    with _long_cells():
        header = _find_header(path, lines, required)
        _check_title(path, lines, header, required)
        starts, cells = _read_rows(path, lines, header)

    columns: dict[str, list[str]] = {}
    for position, name in enumerate(header.names):
        if name in columns:
            raise repeated_column(name, Place(str(path), header.above + 1))
        if name and (optional is None or name in required or name in optional):
            columns[name] = cells[position :: len(header.names)]
    ignored = [name for name in header.names if name and name not in columns]
    return Table(path, starts, columns, ignored, header.separator)


@contextmanager
def _long_cells() -> Iterator[None]:
    # The limit belongs to the whole process, so it is put back.
    limit = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(limit)


def _find_header(path: Path, lines: list[str], required: Collection[str]) -> _Header:
    candidates = (_as_header(lines, index) for index in range(min(len(lines), MAX_TITLE_LINES)))
    best, best_score = None, (-1, 0)
    for header in candidates:
        found = sum(name in header.names for name in required)
        if found == len(required) and any(header.names):
            return header
        if (score := (found, sum(map(bool, header.names)))) > best_score:
            best, best_score = header, score
    assert best
    absent = next((name for name in required if name not in best.names), "")
    others = [name for name in best.names if name not in required]
    raise missing_column(absent, others, Place(str(path), best.above + 1))


def _as_header(lines: list[str], index: int) -> _Header:
    # Only this line is sniffed: titles and players' punctuation mislead the sniffer.
    sample = lines[index][:1000].rstrip("\r\n")
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(SEPARATORS, key=sample.count, reverse=True)
    try:
        dialect = sniffer.sniff(sample, SEPARATORS)
    except csv.Error:
        dialect = csv.excel
    separator, spaced = dialect.delimiter, dialect.skipinitialspace
    reader = csv.reader(islice(lines, index, None), delimiter=separator, skipinitialspace=spaced)
    return _Header(index, [column_name(cell) for cell in next(reader)], separator, spaced)


def _check_title(path: Path, lines: list[str], header: _Header, required: Collection[str]) -> None:
    """Refuse to skip a row as a title, as when a sheet was sorted along with its header."""
    for number, line in enumerate(lines[: header.above], 1):
        cells = next(csv.reader([line], delimiter=header.separator))
        filled = {name for name, cell in zip(header.names, cells, strict=False) if cell.strip()}
        if len(cells) == len(header.names) and len(filled) > 1 and filled.issuperset(required):
            cause = f"a row stands above the header, which is on line {header.above + 1}"
            repair = "Move the header to the top, or delete this line if it is a title."
            raise OffbookError("row-above-header", cause, repair, Place(str(path), number))


def _read_rows(path: Path, lines: list[str], header: _Header) -> tuple[list[int], list[str]]:
    body: Iterable[str] = lines[header.above :]
    if lines[header.above].endswith("\r\n"):
        # What turned the rows' ends into CRLF did the same to the newlines inside cells.
        body = [line.replace("\r\n", "\n") for line in body]
    try:
        return _split(path, body, header, quoted=True)
    except OffbookError as error:
        if header.separator != "\t" or error.code != "bad-quotes":
            raise
    # Spreadsheets quote TSV, but in a game's own TSV a quote is a character like any other.
    return _split(path, body, header, quoted=False)


def _split(
    path: Path, body: Iterable[str], header: _Header, *, quoted: bool
) -> tuple[list[int], list[str]]:
    """Return the line that each row starts on, and all the cells, row after row."""
    reader = csv.reader(
        body,
        delimiter=header.separator,
        skipinitialspace=header.spaced,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    width = len(header.names)
    starts: list[int] = []
    cells: list[str] = []
    line = first = header.above + 1
    try:
        next(reader)
        line = first + reader.line_num
        for row in reader:
            if any(map(str.strip, row)):
                if len(row) != width:
                    cause = f"the row has {len(row)} cells, but the header has {width}"
                    repair = "Give each column one cell, and quote text that holds the separator."
                    raise OffbookError("ragged-row", cause, repair, Place(str(path), line))
                starts.append(line)
                cells += row
            line = first + reader.line_num
    except csv.Error:
        cause = "a cell opens with a quote, but does not end with the closing one"
        repair = 'Put the whole cell in quotes, and double each quote inside it: "say ""hi""".'
        raise OffbookError("bad-quotes", cause, repair, Place(str(path), line)) from None
    return starts, cells

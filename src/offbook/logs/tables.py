"""Reading CSV and TSV as people and spreadsheets save them.

The csv module finds the dialect and parses, because it gives true line numbers and never skips
a row. What is left to do here is to say which line is the header.
"""

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from msgspec.structs import replace

from offbook.errors import OffbookError, Place
from offbook.files import refuse_merge_marks
from offbook.logs import limits
from offbook.logs.columns import Table, column_name, joined, missing_column
from offbook.logs.formats import line_blocks, text_lines
from offbook.logs.mapping import Columns, applying, positions, sources, unmapped

SEPARATORS = "\t;|,"  # commas lose a tie: a heading may well hold one
MAX_TITLE_LINES = 50

Needs = Sequence[tuple[str, ...]]  # a header names one column, at least, of each tuple

_ONE_READER = Lock()
_QUOTED = re.compile(r'"[^"]*"|["\']')


class _Header(NamedTuple):
    above: int  # how many lines come before it
    headings: list[str]
    dialect: dict[str, Any]
    is_crlf: bool
    spellings: list[str]


def read_table(
    path: Path,
    required: Collection[str],
    optional: Collection[str] | None = None,
    synonyms: Mapping[str, Sequence[str]] | None = None,
) -> Table:
    """Return the rows under the first line that names every `required` column.

    Iterating over the result gives `(line, {column: text})`. Names are in lower case. Other
    columns are kept too, unless `optional` says which. A file with no text has no rows.
    A required column that the file lacks is read from the first of its `synonyms` that it has.
    """
    refuse_merge_marks(path, text_lines(path))
    needs = [(name, *(synonyms or {}).get(name, ())) for name in required]
    wanted = None if optional is None else {*chain(*needs), *optional}
    tables, size = [Table(path, [], {})], 0
    for table in stream_table(path, needs, wanted):
        tables.append(table)
        if (size := size + table.size) > limits.MAX_TABLE:
            cause = f"the table is over {limits.MAX_TABLE // limits.MB} MB"
            repair = "Check that it is the right file, or keep fewer rows."
            raise OffbookError("too-large", cause, repair, Place(str(path)))
    table = joined(tables)
    for name, *others in needs:
        if name not in table.columns and (
            other := next((x for x in others if x in table.columns), "")
        ):
            table.columns[name] = table.columns.pop(other)
            table = replace(table, headings=[name if x == other else x for x in table.headings])
    return table


def stream_table(
    path: Path, needs: Needs, wanted: Collection[str] | None, columns: Columns | None = None
) -> Iterator[Table]:
    """Yield a table's rows, a chunk of the file at a time. Only a log has `columns` to map."""
    batches = _batches(path, needs, wanted, columns)
    while True:
        with _long_cells():
            table = next(batches, None)
        if table is None:
            return
        yield table


@contextmanager
def _long_cells() -> Iterator[None]:
    # The limit belongs to the whole process, so it is put back.
    with _ONE_READER:
        limit = csv.field_size_limit(limits.MAX_CELL)
        try:
            yield
        finally:
            csv.field_size_limit(limit)


def _batches(
    path: Path, needs: Needs, wanted: Collection[str] | None, columns: Columns | None
) -> Iterator[Table]:
    top = list(islice(lines := text_lines(path), MAX_TITLE_LINES))
    if not any(map(str.strip, chain(top, lines))):
        return
    header = _find_header(path, top, needs, columns)
    mapping = applying(columns or {}, header.headings)
    found = positions(header.headings, wanted, mapping, Place(str(path), header.above + 1))
    _check_title(path, top, header, [found[name] for name in chain(*needs) if name in found])
    separator, width = header.dialect["delimiter"], len(header.headings)
    if separator == "\t" and not _quotes_pair_up(path, header):
        # Spreadsheets quote TSV, but in a game's own TSV a quote is a character like any other.
        header.dialect["quoting"] = csv.QUOTE_NONE
    for starts, cells, size in _split(path, header):
        by_name = {name: cells[position::width] for name, position in found.items()}
        yield Table(path, starts, by_name, header.headings, separator, size, header.spellings)


def _find_header(path: Path, top: list[str], needs: Needs, columns: Columns | None) -> _Header:
    misses = []
    for index in range(len(top)):
        header = _as_header(path, top, index)
        names = sources({*header.headings}, applying(columns or {}, header.headings))
        absent = [either[0] for either in needs if names.keys().isdisjoint(either)]
        if names and not absent:
            return header
        misses.append((absent or [""], header))
    absent, best = min(misses, key=lambda miss: (len(miss[0]), -sum(map(bool, miss[1].headings))))
    place = Place(str(path), best.above + 1)
    if columns is not None:
        raise unmapped(absent[0], dict.fromkeys(best.headings), columns, place)
    raise missing_column(absent[0], {*best.headings}.difference(*needs), place)


def _as_header(path: Path, top: list[str], index: int) -> _Header:
    # Only this line is sniffed: titles and players' punctuation mislead the sniffer.
    # Its search for a quote character can take minutes, so it is shown none.
    sample = _QUOTED.sub("x", top[index][:1000].rstrip("\r\n"))
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(SEPARATORS, key=sample.count, reverse=True)
    try:
        found = sniffer.sniff(sample, SEPARATORS)
    except csv.Error:
        found = csv.excel
    dialect = {"delimiter": found.delimiter, "skipinitialspace": found.skipinitialspace}
    cells = _first_row(path, top, index, dialect)
    return _Header(index, [*map(column_name, cells)], dialect, top[index].endswith("\r\n"), cells)


def _first_row(path: Path, top: list[str], index: int, dialect: dict[str, Any]) -> list[str]:
    try:
        return next(csv.reader(top[index:], **dialect))
    except csv.Error:
        raise limits.long_cell(Place(str(path), index + 1)) from None


def _check_title(path: Path, top: list[str], header: _Header, needed: list[int]) -> None:
    """Refuse to skip a row as a title, as when a sheet was sorted along with its header."""
    for index in range(header.above):
        filled = [
            bool(c.strip()) for c in _first_row(path, top[: index + 1], index, header.dialect)
        ]
        is_as_wide = len(filled) == len(header.headings)
        if is_as_wide and sum(filled) > 1 and sum(filled[n] for n in needed) >= len(needed[:2]):
            cause = f"a row stands above the header, which is on line {header.above + 1}"
            repair = "Move the header to the top, or delete this line if it is a title."
            raise OffbookError("row-above-header", cause, repair, Place(str(path), index + 1))


class _Body:
    """A reader of the header and all below it, which will not take in a row without end."""

    def __init__(self, path: Path, header: _Header) -> None:
        self.line = header.above + 1  # where the row that is being read starts
        self.size = self.row_size = 0  # in whole chunks; whoever reads sets them back
        lines = islice(chain.from_iterable(self._blocks(path, header)), header.above, None)
        self.reader = csv.reader(lines, strict=True, **header.dialect)

    def _blocks(self, path: Path, header: _Header) -> Iterator[Iterator[str]]:
        for block in line_blocks(path):
            if self.row_size > limits.MAX_ROW:
                raise limits.long_row(Place(str(path), self.line))
            length = sum(map(len, block))
            self.size, self.row_size = self.size + length, self.row_size + length
            if header.is_crlf:
                # What turned the rows' ends into CRLF did the same to the newlines inside cells.
                block = [each.replace(b"\r\n", b"\n") for each in block]
            yield map(bytes.decode, block)


def _quotes_pair_up(path: Path, header: _Header) -> bool:
    body = _Body(path, header)
    try:
        for _ in body.reader:
            body.line, body.row_size = header.above + 1 + body.reader.line_num, 0
    except csv.Error:
        return False
    return True


def _split(path: Path, header: _Header) -> Iterator[tuple[list[int], list[str], int]]:
    """Yield the line that each row starts on, all the cells row after row, and their size."""
    body = _Body(path, header)
    reader, first = body.reader, body.line
    width = len(header.headings)
    starts: list[int] = []
    cells: list[str] = []
    try:
        next(reader)
        body.line = first + reader.line_num
        for row in reader:
            if row and (row[0].strip() or any(map(str.strip, row))):
                if len(row) != width:
                    cause = f"the row has {len(row)} cells, but the header has {width}"
                    repair = "Give each column one cell, and quote text that holds the separator."
                    raise OffbookError("ragged-row", cause, repair, Place(str(path), body.line))
                starts.append(body.line)
                cells += row
            body.line, body.row_size = first + reader.line_num, 0
            if body.size > limits.CHUNK:
                yield starts, cells, body.size
                starts, cells, body.size = [], [], 0
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.long_cell(Place(str(path), body.line)) from None
        cause = "a cell opens with a quote, but does not end with the closing one"
        repair = 'Put the whole cell in quotes, and double each quote inside it: "say ""hi""".'
        raise OffbookError("bad-quotes", cause, repair, Place(str(path), body.line)) from None
    yield starts, cells, body.size

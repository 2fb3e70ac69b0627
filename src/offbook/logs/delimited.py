"""Logs as CSV and TSV, which are safe to open in a spreadsheet."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace

from msgspec.structs import astuple

from offbook.events import Event
from offbook.logs.columns import Table
from offbook.logs.formats import COLUMNS
from offbook.logs.formulas import ESCAPED, guarded_row
from offbook.logs.mapping import Columns
from offbook.logs.tables import stream_table


def read_delimited(path: Path, columns: Columns) -> Iterator[Table]:
    needs = [("session", "time"), ("role", "kind")]
    for table in stream_table(path, needs, (*COLUMNS, ESCAPED), columns):
        for index, mark in enumerate(table.columns.pop(ESCAPED, ())):
            if mark.strip():
                for cells in table.columns.values():
                    cells[index] = cells[index].removeprefix("'")
        yield table


def encode_delimited(events: Sequence[Event], separator: str) -> bytes:
    rows = [guarded_row(_cells(event)) for event in events]
    header = [*COLUMNS, ESCAPED] if any(row[-1] for row in rows) else COLUMNS
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=separator)
    writer.writerow(header)
    writer.writerows(row[: len(header)] for row in rows)
    # The writer must end rows with CRLF to quote a lone CR, but the file must end them with LF
    # for a CRLF inside a cell to be read as the player's own.
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines).encode()


def _cells(event: Event) -> list[str]:
    return [
        "" if cell is None or cell is False else "true" if cell is True else str(cell)
        for cell in astuple(event)
    ]

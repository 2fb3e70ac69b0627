"""Logs as JSON Lines."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from offbook.errors import OffbookError, Place
from offbook.events import Event
from offbook.logs.columns import Table, column_name, repeated_column
from offbook.logs.formats import COLUMNS, unpacked_text

# The hook keeps a number as it was written: the id 1.10 is not the id 1.1.
_DECODER = msgspec.json.Decoder(dict[str, Any], float_hook=str)


def read_jsonl(path: Path) -> Table:
    lines, rows = _decode(path)
    ignored: list[str] = []
    table = Table(path, lines, {}, ignored)
    for key in sorted(set().union(*rows)):
        name = column_name(key)
        if name not in COLUMNS:
            ignored.append(name)
            continue
        cells = [row.get(key, "") for row in rows]
        for index in [index for index, cell in enumerate(cells) if type(cell) is not str]:
            cell = cells[index]
            cells[index] = str(cell) if type(cell) is int else _as_text(cell, key, table, index)
        # Rows may spell one key in different ways.
        for index, cell in enumerate(table.columns.get(name, ())):
            if cell and cells[index]:
                raise repeated_column(name, table.place(index))
            cells[index] = cells[index] or cell
        table.columns[name] = cells
    return table


def encode_jsonl(events: Sequence[Event]) -> bytes:
    return msgspec.json.Encoder().encode_lines(events)


def _decode(path: Path) -> tuple[list[int], list[dict[str, Any]]]:
    lines, rows = [], []
    # Split as bytes: str.splitlines would also break at characters that JSON allows in strings.
    for number, line in enumerate(unpacked_text(path).encode().splitlines(), 1):
        try:
            row = _DECODER.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            if not line.strip():
                continue
            cause = f"the line is not a JSON object: {error}"
            repair = 'Write one whole object a line, like {"session": "1", "kind": "say", …}.'
            raise OffbookError("bad-json", cause, repair, Place(str(path), number)) from None
        if any(row.values()):
            lines.append(number)
            rows.append(row)
    return lines, rows


def _as_text(cell: object, key: str, table: Table, index: int) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    cause = f'"{key}" holds a list or an object'
    repair = "Give it text or a number, and use one row for each value."
    raise OffbookError("nested-cell", cause, repair, table.place(index))

"""Logs as JSON Lines."""

from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec

from offbook.errors import OffbookError, Place
from offbook.events import Event
from offbook.logs.columns import Table, column_name, repeated_column
from offbook.logs.formats import COLUMNS, unpacked_text

_Row = msgspec.defstruct(
    "Row", [(name, Any, "") for name in COLUMNS], forbid_unknown_fields=True, gc=False
)
# The hook keeps a number as it was written: the id 1.10 is not the id 1.1.
_EXACT_KEYS = msgspec.json.Decoder(_Row, float_hook=str)
_ANY_KEYS = msgspec.json.Decoder(dict[str, Any], float_hook=str)


def read_jsonl(path: Path) -> Table:
    lines, rows, named = _decode(path)
    table = Table(path, lines, {}, [name for name in named if name not in COLUMNS])
    for name in COLUMNS:
        cells = _as_text(list(map(attrgetter(name), rows)), name, table)
        if name in named or any(cells):
            table.columns[name] = cells
    return table


def encode_jsonl(events: Sequence[Event]) -> bytes:
    return msgspec.json.Encoder().encode_lines(events)


def _decode(path: Path) -> tuple[list[int], list[msgspec.Struct], list[str]]:
    lines, rows = [], []
    names: dict[str, str] = {}  # by key, from the first row that has a key of its own
    # Split as bytes: str.splitlines would also break at characters that JSON allows in strings.
    for number, line in enumerate(unpacked_text(path).encode().splitlines(), 1):
        try:
            try:
                row = _renamed(line, names, path, number) if names else _EXACT_KEYS.decode(line)
            except msgspec.ValidationError:
                row = _renamed(line, names, path, number)
        except (msgspec.DecodeError, RecursionError) as error:
            if not line.strip():
                continue
            cause = f"the line is not a JSON object: {error}"
            repair = 'Write one whole object a line, like {"session": "1", "kind": "say", …}.'
            raise OffbookError("bad-json", cause, repair, Place(str(path), number)) from None
        lines.append(number)
        rows.append(row)
    return lines, rows, list(names.values())


def _renamed(line: bytes, names: dict[str, str], path: Path, number: int) -> msgspec.Struct:
    """Decode a row the slow way, which allows other keys and other spellings of ours."""
    cells = {}
    for key, cell in _ANY_KEYS.decode(line).items():
        name = names.get(key) or names.setdefault(key, column_name(key))
        if name in cells:
            raise repeated_column(name, Place(str(path), number))
        if name in COLUMNS:
            cells[name] = cell
    return _Row(**cells)


def _as_text(cells: list[Any], name: str, table: Table) -> list[str]:
    types = set(map(type, cells))
    if types == {str}:
        return cells
    if nested := types & {list, dict}:
        index = next(index for index, cell in enumerate(cells) if type(cell) in nested)
        cause = f'"{name}" holds a list or an object'
        repair = "Give it text or a number, and use one row for each value."
        raise OffbookError("nested-cell", cause, repair, table.place(index))
    return [
        "" if cell is None else "true" if cell is True else "false" if cell is False else str(cell)
        for cell in cells
    ]

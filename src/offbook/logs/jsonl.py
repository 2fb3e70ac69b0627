"""Logs as JSON: one object a line, or a list of them. An object is a row or a conversation."""

import codecs
import mmap
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from offbook.errors import OffbookError, Place
from offbook.events import Event
from offbook.logs import limits
from offbook.logs.columns import Table, column_name
from offbook.logs.formats import COLUMNS, chunks, line_blocks, no_room, not_utf8, stem
from offbook.logs.layouts import EXPORTS, export_with
from offbook.logs.mapping import (
    MESSAGES,
    Columns,
    applying,
    field_of,
    player_headings,
    positions,
    sources,
)
from offbook.logs.messages import CONVERSATIONS, Losses, check_listed, is_chat, is_named, rows_of
from offbook.logs.nested import flattened, only_item

_SELDOM_TEXT = ("time", "generated")


def _row_type(text: Any) -> type[msgspec.Struct]:
    fields = [(name, Any if name in _SELDOM_TEXT else text, "") for name in COLUMNS]
    return msgspec.defstruct("Row", fields, forbid_unknown_fields=True, gc=False)


_Row = _row_type(Any)
# The hook keeps a number as it was written: the id 1.10 is not the id 1.1.
_AS_WE_WRITE = msgspec.json.Decoder(_row_type(str), float_hook=str)
_OUR_KEYS = msgspec.json.Decoder(_Row, float_hook=str)
_ANY_KEYS = msgspec.json.Decoder(dict[str, Any], float_hook=str)
_MAX_SHAPES = 1000  # of objects, and of keys, that are remembered


def read_jsonl(path: Path, columns: Columns) -> Iterator[Table]:
    return _Reader(path, columns).tables(line_blocks(path))


def read_json(path: Path, columns: Columns) -> Iterator[Table]:
    items = json_items(path).items
    return _Reader(path, columns, is_alone=len(items) == 1).tables(_in_blocks(path, items))


def encode_jsonl(events: Sequence[Event]) -> bytes:
    return msgspec.json.Encoder().encode_lines(events)


class Listing(NamedTuple):
    """The items of a file, and what stands before and after their list."""

    items: list[msgspec.Raw]
    before: bytes = b""
    after: bytes = b""


def json_items(path: Path) -> Listing:
    """Return the items of a file's list, an export's messages, or the file's one object.

    Their bytes stay on disk.
    """
    try:
        with TemporaryFile() as copy:
            copy.writelines(chunks(path))
            copy.write(b" ")  # an empty file cannot be mapped
            copy.flush()
            data = memoryview(mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        raise no_room(path, error) from None
    if bytes(data[:2]) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise not_utf8(Place(str(path), 1))
    data = data[3:] if bytes(data[:3]) == codecs.BOM_UTF8 else data
    try:
        if re.match(rb"\s*\[", data):
            return Listing(msgspec.json.decode(data, type=list[msgspec.Raw]))
        if not re.search(rb"\S", data):
            return Listing([])
        whole = msgspec.json.decode(data, type=msgspec.Raw)
        return _exported(whole) or Listing([whole])
    except (msgspec.DecodeError, RecursionError) as error:
        offset = re.search(r"\(byte (\d+)\)", str(error))
        line = 1 + sum(1 for _ in re.finditer(b"\n", data[: int(offset[1])])) if offset else 0
        repair = "Mend it. If it has one object a line, end its name in .jsonl."
        cause = f"the file is not JSON: {error}"
        raise OffbookError("bad-json", cause, repair, Place(str(path), line)) from None


def _exported(whole: msgspec.Raw) -> Listing | None:
    """Return the messages of a chat program's export, which may be far longer than a row."""
    with suppress(msgspec.ValidationError, UnicodeDecodeError):
        parts = msgspec.json.decode(whole, type=dict[str, msgspec.Raw])
        for key in (each.listed for each in EXPORTS if each.listed in parts):
            items = msgspec.json.decode(parts.pop(key), type=list[msgspec.Raw])
            if items and export_with(flattened(_ANY_KEYS.decode(items[0]))):
                opening = msgspec.json.encode(parts | {key: []}).removesuffix(b"[]}")
                return Listing(items, opening, b"}")
    return None


def _in_blocks(path: Path, items: list[msgspec.Raw]) -> Iterator[list[bytes]]:
    block: list[bytes] = []
    size = 0
    for number, item in enumerate(items, 1):
        if len(item) > limits.MAX_ROW:
            raise limits.long_row(Place(str(path), number))
        block.append(bytes(item))
        if (size := size + len(item)) > limits.CHUNK or number == len(items):
            yield block
            block, size = [], 0


class _Reader:
    def __init__(self, path: Path, columns: Columns, *, is_alone: bool = False) -> None:
        self.path, self.columns = path, columns
        self._is_alone = is_alone
        self.headings: dict[str, None] = {}
        self._stem = stem(path)
        self._losses = Losses()
        self._is_export = self._has_chats = self._names_sessions = False
        self._shapes: dict[tuple[str, ...], list[tuple[str, str]]] = {}

    def tables(self, blocks: Iterable[list[bytes]]) -> Iterator[Table]:
        done = 0
        for block in blocks:
            if not done:
                rows = islice(self._objects(block, 1), None if self.columns else 1)
                headings = {*map(column_name, {key for _, row in rows for key in flattened(row)})}
                self._is_export = bool(export_with(headings))
                self.columns = applying(self.columns, headings)
            yield self._table(block, done + 1)
            done += len(block)
        self._losses.check()

    def _table(self, block: list[bytes], first: int) -> Table:
        size = sum(map(len, block))
        for decoder, mixed in ((_AS_WE_WRITE, _SELDOM_TEXT), (_OUR_KEYS, COLUMNS)):
            with suppress(msgspec.DecodeError, RecursionError, UnicodeDecodeError):
                if not self.columns:
                    rows = list(map(decoder.decode, block))
                    self._names_sessions = True
                    return self._columns(range(first, first + len(rows)), rows, mixed, size)
        # The slow way allows blank lines, other keys, other spellings of ours, and conversations.
        lines, rows = [], []
        for number, found in self._objects(block, first):
            place = Place(str(self.path), number)
            cells = self._renamed(found, place)
            self._names_sessions |= "session" in cells
            if "session" not in cells:
                check_listed(cells, place)
            flat: Iterable[dict[str, Any]] = [cells]
            if self._is_export:
                cells.pop("id", None)  # of the message, and not of a thing
            elif is_chat(cells):
                nth = 0 if self._is_alone else number
                self._has_chats = True
                self._names_sessions |= is_named(cells) or bool(nth and MESSAGES in cells)
                flat = rows_of(cells, self._stem, nth, self._renamed, place, self._losses)
            for each in flat:
                lines.append(number)
                rows.append(_Row(**{name: each[name] for name in COLUMNS if name in each}))
        return self._columns(lines, rows, COLUMNS, size)

    def _objects(self, block: list[bytes], first: int) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(block, first):
            try:
                if line.strip():
                    yield number, _ANY_KEYS.decode(line)
            except UnicodeDecodeError:
                raise not_utf8(Place(str(self.path), number)) from None
            except (msgspec.DecodeError, RecursionError) as error:
                cause = f"the line is not a JSON object: {error}"
                repair = 'Write one whole object a line, like {"session": "1", "kind": "say", …}.'
                place = Place(str(self.path), number)
                raise OffbookError("bad-json", cause, repair, place) from None

    def _renamed(self, found: dict[str, Any], place: Place) -> dict[str, Any]:
        """Return an object with its keys spelled as headings are, and mapped."""
        found = flattened(found)
        shape = self._shapes.get(keys := tuple(found))
        if shape is None:
            headings = list(map(column_name, keys))
            positions(headings, COLUMNS, self.columns, place)  # only our own may not repeat
            by_heading = dict(zip(headings, keys, strict=True))
            shape = [(n, by_heading[h]) for n, h in sources(by_heading, self.columns).items()]
            if len(self._shapes) < _MAX_SHAPES:
                self._shapes[keys] = shape
            if len(self.headings) < _MAX_SHAPES:
                self.headings.update(dict.fromkeys(headings))
        cells = {name: found[key] for name, key in shape}
        if "player" not in cells and isinstance(about := cells.get("metadata"), dict):
            for key in player_headings(about)[:1]:
                cells["player"] = about[key]
        if isinstance(person := only_item(cells.get("player")), dict):  # as in "user": {"id": 7}
            cells["player"] = person.get("id") or msgspec.json.encode(person).decode()
        return cells

    def _columns(
        self, lines: Sequence[int], rows: list[Any], mixed: Sequence[str], size: int
    ) -> Table:
        layout = CONVERSATIONS if self._has_chats else ""
        table = Table(self.path, lines, {}, [*self.headings], size=size, layout=layout)
        named = sources(self.headings, self.columns)
        for name in COLUMNS:
            cells = list(map(attrgetter(name), rows))
            cells = _as_text(cells, name, named.get(name, name), table) if name in mixed else cells
            if name in named or any(cells):
                table.columns[name] = cells
        if not self._names_sessions:
            table.columns.pop("session", None)
        return replace(table, headings=[*(self.headings or table.columns)])


def _as_text(cells: list[Any], name: str, heading: str, table: Table) -> list[str]:
    types = set(map(type, cells))
    if types == {str}:
        return cells
    if list in types:
        cells = list(map(only_item, cells))
        types = set(map(type, cells))
    if nested := types & {list, dict}:
        index = next(index for index, cell in enumerate(cells) if type(cell) in nested)
        cause = f'"{heading}" holds a list of several items'
        repair = "Give it text or a number, and use one row for each value."
        if type(cell := cells[index]) is dict:
            fields = [f"{heading}.{column_name(key)}" for key in cell]
            likely = field_of(heading, name, fields) if fields else ""
            cause = f'"{heading}" holds an object, with: {", ".join(cell)[:100] or "nothing"}'
            repair = f"Say which field to read: --column {name}={likely or f'{heading}.FIELD'}"
        raise OffbookError("nested-cell", cause, repair, table.place(index))
    return [
        "" if cell is None else "true" if cell is True else "false" if cell is False else str(cell)
        for cell in cells
    ]

"""Copying a log without some sessions or lines, and with every other row and column as it was."""

from collections.abc import Collection, Iterator
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from offbook.logs import xes
from offbook.logs.chats import layout_of
from offbook.logs.formats import READABLE, line_blocks, log_format
from offbook.logs.jsonl import json_items
from offbook.logs.mapping import Columns
from offbook.logs.read import read_rows
from offbook.logs.write import packing

_TRUE = ("true", "yes", "1", "1.0")


class Said(NamedTuple):
    """A line of a character's."""

    line_id: str
    text: str


def copy_without(
    path: Path,
    sessions: Collection[str],
    columns: Columns,
    target: Path,
    said: Collection[Said] = (),
) -> None:
    """Write `target`, in the format of `path`."""
    form = log_format(path, READABLE)
    # A conversation is many rows on one line, which goes only if they all do.
    by_line = groupby(_rows(path, sessions, said, columns), itemgetter(0))
    rows = ((line, all(is_gone for _, is_gone in own)) for line, own in by_line)
    with packing(target) as file:
        if form == "parquet":
            from offbook.logs import parquet

            parquet.copy_without(path, (line for line, is_gone in rows if is_gone), file)
        elif form == "xes":
            xes.copy_without(path, sessions, columns, file)
        elif form == "json":
            gone = {number for number, is_gone in rows if is_gone}
            items, before, after = json_items(path)
            kept = (item for number, item in enumerate(items, 1) if number not in gone)
            file.write(before + b"[")
            file.writelines((b",\n" if n else b"\n") + bytes(item) for n, item in enumerate(kept))
            file.write(b"\n]" + after + b"\n")
        else:
            layout = layout_of(path) if form == "text" else None
            spans = bool(layout.until) if layout else form != "jsonl"
            file.writelines(_kept_lines(path, rows, rows_span_lines=spans))


def _rows(
    path: Path, sessions: Collection[str], said: Collection[Said], columns: Columns
) -> Iterator[tuple[int, bool]]:
    """Yield the line that each row starts on, and whether the row must go."""
    for table in read_rows(path, columns):
        cells = zip(*map(table.column, ("session", "generated", "line_id", "text")), strict=True)
        is_gone = (
            session.strip() in sessions
            or ((id_.strip(), text) in said and flag.strip().lower() in _TRUE)
            for session, flag, id_, text in cells
        )
        yield from zip(table.lines, is_gone, strict=True)


def _kept_lines(
    path: Path, rows: Iterator[tuple[int, bool]], *, rows_span_lines: bool
) -> Iterator[bytes]:
    row, is_gone = next(rows, None), False
    for number, line in enumerate(chain.from_iterable(line_blocks(path, keep_mark=True)), 1):
        is_gone &= rows_span_lines
        if row and row[0] == number:
            is_gone, row = row[1], next(rows, None)
        if not is_gone:
            yield line

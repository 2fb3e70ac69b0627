"""Bringing each session's rows together, in a file of any size and order."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from offbook.errors import Place
from offbook.logs import limits
from offbook.logs.columns import Table, joined
from offbook.logs.formats import COLUMNS, no_room
from offbook.logs.survey import Survey


class Share(NamedTuple):
    """Every `of`-th session of a file, in order of first appearance, from the one at `start`."""

    start: int = 0
    of: int = 1


WHOLE = Share()


def gathered(tables: Iterable[Table], survey: Survey, share: Share = WHOLE) -> Iterator[Table]:
    """Survey all of a file, then yield tables of whole sessions, in order of first appearance."""
    noted = _noted(tables, survey)
    held, size = [], 0
    for table in noted:
        held.append(table)
        size += table.size
        if size > limits.HELD or survey.rows > limits.HELD_ROWS or share != WHOLE:
            break
    else:
        whole = joined(held)
        del held
        yield whole
        return
    noted = chain(iter(held), noted)
    del held
    try:
        # SQLite sorts in little memory. A database with no name leaves no file, even if killed.
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            database.executescript("PRAGMA journal_mode = OFF; CREATE TABLE runs (session, rows)")
            database.executemany("INSERT INTO runs VALUES (?, ?)", _runs(noted, share))
            database.execute("CREATE INDEX by_session ON runs (session)")
            query = "SELECT session, rows FROM runs ORDER BY session, rowid"
            yield from _batches(database.execute(query), survey)
    except sqlite3.OperationalError as error:
        raise no_room(survey.path, error) from None


def _noted(tables: Iterable[Table], survey: Survey) -> Iterator[Table]:
    for table in tables:
        survey.note(table)
        yield table
    survey.settle()


def _runs(tables: Iterable[Table], share: Share) -> Iterator[tuple[int, bytes]]:
    """Yield a session's number with the rows that it has in one table."""
    numbers: dict[str, int] = {}
    counts, sizes = array("L"), array("L")
    for table in tables:
        by_id = defaultdict(list)
        rows = zip(table.lines, *map(table.column, COLUMNS), strict=True)
        for session, row in zip(map(str.strip, table.column("session")), rows, strict=True):
            by_id[session].append(row)
        for session, run in by_id.items():
            number = numbers.setdefault(session, len(numbers))
            if number == len(counts):
                counts.append(0)
                sizes.append(0)
            if number % share.of == share.start:
                packed = msgspec.msgpack.encode(run)
                counts[number] += len(run)
                sizes[number] += len(packed)
                if counts[number] > limits.MAX_SESSION_ROWS or sizes[number] > limits.MAX_SESSION:
                    raise limits.long_session(session, Place(str(table.path), run[-1][0]))
                yield number, packed


def _batches(runs: Iterable[tuple[int, bytes]], survey: Survey) -> Iterator[Table]:
    rows: list[Any] = []
    size = 0
    for _, session in groupby(runs, itemgetter(0)):
        for _, packed in session:
            rows += msgspec.msgpack.decode(packed)
            size += len(packed)
        if len(rows) > limits.BATCH_ROWS or size > limits.BATCH:
            yield _table(rows, survey)
            rows, size = [], 0
    if rows:
        yield _table(rows, survey)


def _table(rows: list[Any], survey: Survey) -> Table:
    lines, *cells = zip(*rows, strict=True)
    named = zip(COLUMNS, cells, strict=True)
    columns = {name: list(column) for name, column in named if name in survey.columns}
    return Table(survey.path, lines, columns, separator=survey.separator)

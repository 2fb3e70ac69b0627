"""Logs as Parquet. DuckDB is slow to import, so import this module only when it is needed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import duckdb

from offbook.errors import OffbookError, Place
from offbook.events import Event
from offbook.logs import limits
from offbook.logs.columns import Table, column_name
from offbook.logs.formats import COLUMNS, chunks, no_room
from offbook.logs.jsonl import encode_jsonl
from offbook.logs.mapping import Columns, applying, positions, unmapped

_AT_ONCE = 500  # rows; more would outlive the young generation, and slow the cycle collector
_REPETITION = 4  # how much tighter than gzip Parquet may pack an honest log
_TYPES = dict.fromkeys(COLUMNS, "VARCHAR") | {"time": "DOUBLE", "generated": "BOOLEAN"}


@contextmanager
def _workspace() -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    """Yield a database and a scratch folder.

    DuckDB never sees a user's path, which it could take for a glob, a partition or a URL.
    """
    # One thread makes the same bytes each time; fetching an extension would use the network.
    config = {"threads": 1, "autoinstall_known_extensions": False}
    with (
        TemporaryDirectory() as folder,
        duckdb.connect(
            config={**config, "memory_limit": "1GB", "temp_directory": folder}
        ) as database,
    ):
        database.execute("SET enable_progress_bar = false")
        yield database, Path(folder)


def _unpack(path: Path, copy: Path) -> None:
    with copy.open("wb") as file:
        file.writelines(chunks(path))


def read_parquet(path: Path, columns: Columns) -> Iterator[Table]:
    try:
        with _workspace() as (database, folder):
            _unpack(path, copy := folder / "log.parquet")
            yield from _batches(path, database, copy, columns)
    except (duckdb.Error, UnicodeDecodeError):
        cause = "the file is damaged, or is not Parquet"
        repair = "Export it again, or give it the extension of its real format."
        raise OffbookError("bad-parquet", cause, repair, Place(str(path))) from None
    except OSError as error:
        raise no_room(path, error) from None


def _batches(
    path: Path, database: duckdb.DuckDBPyConnection, copy: Path, columns: Columns
) -> Iterator[Table]:
    rows = database.read_parquet(str(copy), binary_as_string=True, hive_partitioning=False)
    place = Place(str(path))
    fields = [
        field
        for number, (name, stored) in enumerate(zip(rows.columns, rows.types, strict=True), 1)
        for field in _fields(name, f"#{number}", stored)
    ]
    headings = [heading for heading, _ in fields]
    found = positions(headings, COLUMNS, applying(columns, headings), place)
    if found.keys().isdisjoint(("session", "time")):
        raise unmapped("session", headings, columns, place)
    text = rows.project(
        ", ".join(f"coalesce({fields[n][1]}, '') AS \"{name}\"" for name, n in found.items())
    )
    # A column that repeats one value takes no room in the file, so measure before fetching.
    limits.check_swelling(packed := path.stat().st_size, len(rows), place)
    length = " + ".join(f"strlen(#{number + 1})" for number in range(len(found)))
    [(size, longest)] = text.project(f"{length} AS n").aggregate("sum(n), max(n)").fetchall()
    limits.check_swelling(packed, (size or 0) // _REPETITION, place)
    if (longest or 0) > limits.MAX_ROW:
        raise limits.long_row(place)
    if len(rows) <= limits.HELD_ROWS and (size or 0) <= limits.HELD:  # far faster by the column
        whole = zip(found, text.fetchnumpy().values(), strict=True)
        cells = {name: column.tolist() for name, column in whole}
        yield Table(path, range(1, len(rows) + 1), cells, headings, size=size or 0)
        return
    done, at_once = 0, min(_AT_ONCE, limits.HELD // (longest or 1) + 1)
    stream = database.execute(text.sql_query())  # a relation would hold all of its rows
    while batch := stream.fetchmany(at_once):
        cells = dict(zip(found, map(list, zip(*batch, strict=True)), strict=True))
        size = sum(len("".join(column)) for column in cells.values())
        yield Table(path, range(done + 1, done + 1 + len(batch)), cells, headings, size=size)
        done += len(batch)


def _fields(heading: str, cell: str, stored: Any) -> list[tuple[str, str]]:
    """Return the heading of a column and of each field inside it, with SQL for its text."""
    if stored.id == "list":
        items = _fields(heading, f"({cell})[1]", stored.children[0][1])
        return [(name, f"if(len({cell}) > 1, {cell}::VARCHAR, {first})") for name, first in items]
    value = cell
    if stored.id in ("float", "double"):
        value = f"nullif({cell}, 'NaN')"  # how data frames mark a missing number
    elif stored.id == "interval":
        value = f"epoch({cell})"
    found = [(column_name(heading), f"{value}::VARCHAR")]
    for number, (name, inner) in enumerate(stored.children if stored.id == "struct" else (), 1):
        found += _fields(f"{heading}.{name}", f"struct_extract_at({cell}, {number})", inner)
    return found


def encode_parquet(events: Sequence[Event]) -> bytes:
    with _workspace() as (database, folder):
        # DuckDB loads a file far faster than it takes Python objects.
        source, target = folder / "log.jsonl", folder / "log.parquet"
        source.write_bytes(encode_jsonl(events))
        try:
            rows = database.read_json(
                str(source), columns=_TYPES, format="newline_delimited", hive_partitioning=False
            )
            rows.write_parquet(str(target), compression="zstd")
        except duckdb.Error as error:
            raise OSError(0, str(error)) from None
        return target.read_bytes()


def copy_without(path: Path, rows: Iterable[int], target: BinaryIO) -> None:
    """Write a Parquet file, with all of its columns, less some rows counted from 1."""
    with _workspace() as (database, folder):
        old, new, gone = folder / "old.parquet", folder / "new.parquet", folder / "gone.csv"
        _unpack(path, old)
        with gone.open("w") as file:
            file.writelines(f"{row}\n" for row in rows)
        query = """SELECT * EXCLUDE (file_row_number) FROM read_parquet(?, file_row_number = true)
                   ANTI JOIN read_csv(?, columns = {'gone': 'BIGINT'}, header = false) AS unwanted
                   ON file_row_number + 1 = unwanted.gone ORDER BY file_row_number"""
        try:
            database.sql(query, params=[str(old), str(gone)]).write_parquet(str(new))
        except duckdb.Error as error:
            raise OSError(0, str(error)) from None
        target.writelines(chunks(new))

"""Logs as Parquet. DuckDB is slow to import, so import this module only when it is needed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from offbook.errors import OffbookError, Place
from offbook.events import Event
from offbook.logs.columns import Table, column_name, repeated_column
from offbook.logs.formats import COLUMNS, unpacked_bytes, unreadable
from offbook.logs.jsonl import encode_jsonl

_TYPES = dict.fromkeys(COLUMNS, "VARCHAR") | {"time": "DOUBLE", "generated": "BOOLEAN"}


@contextmanager
def _workspace() -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    """Yield a database and a scratch folder.

    DuckDB never sees a user's path, which it could take for a glob, a partition or a URL.
    """
    # One thread makes the same bytes each time; fetching an extension would use the network.
    config = {"threads": 1, "autoinstall_known_extensions": False}
    with TemporaryDirectory() as folder, duckdb.connect(config={**config}) as database:
        database.execute("SET enable_progress_bar = false")
        yield database, Path(folder)


def read_parquet(path: Path) -> Table:
    try:
        with _workspace() as (database, folder):
            copy = folder / "log.parquet"
            copy.write_bytes(unpacked_bytes(path))
            rows = database.read_parquet(str(copy), binary_as_string=True, hive_partitioning=False)
            return _as_table(path, rows)
    except (duckdb.Error, UnicodeDecodeError):
        cause = "the file is damaged, or is not Parquet"
        repair = "Export it again, or give it the extension of its real format."
        raise OffbookError("bad-parquet", cause, repair, Place(str(path))) from None
    except OSError as error:
        raise unreadable(path, error) from None


def _as_table(path: Path, rows: duckdb.DuckDBPyRelation) -> Table:
    names = [column_name(heading) for heading in rows.columns]
    columns: dict[str, list[str]] = {}
    for position, (name, stored) in enumerate(zip(names, rows.types, strict=True), 1):
        if name in columns:
            raise repeated_column(name, Place(str(path)))
        if name in COLUMNS:
            cell = f"#{position}"
            if stored.id in ("float", "double"):
                cell = f"nullif({cell}, 'NaN')"  # how data frames mark a missing number
            elif stored.id == "interval":
                cell = f"epoch({cell})"
            text = rows.project(f"coalesce({cell}::VARCHAR, '') AS cell")
            columns[name] = text.fetchnumpy()["cell"].tolist()
    ignored = [name for name in names if name not in columns]
    return Table(path, range(1, len(rows) + 1), columns, ignored)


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


def without_rows(path: Path, rows: Sequence[int]) -> bytes:
    """Return a Parquet file, with all of its columns, less some rows counted from 0."""
    with _workspace() as (database, folder):
        source, target = folder / "old.parquet", folder / "new.parquet"
        source.write_bytes(unpacked_bytes(path))
        query = """SELECT * EXCLUDE (file_row_number) FROM read_parquet(?, file_row_number = true)
                   WHERE file_row_number NOT IN (SELECT unnest(?)) ORDER BY file_row_number"""
        database.sql(query, params=[str(source), list(rows)]).write_parquet(str(target))
        return target.read_bytes()

"""How each kind of database is made to drop deleted rows from its files.

Each gives a sweep, to try on a connection that is in no transaction. The sweep returns what stood
in its way, or "" once the rows are gone.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from offbook.server.tables import metadata

Sweep = Callable[[], str]

_READER = "another program is reading it"
_LOCKED = "55P03"
# PostgreSQL keeps a deleted row, even through VACUUM FULL, while any of these could yet see it.
_OLDER = sa.text("""
    SELECT count(*) FROM (
        SELECT backend_xid AS id FROM pg_stat_activity
        UNION ALL SELECT backend_xmin FROM pg_stat_activity
            WHERE coalesce(datname = current_database(), true) AND pid <> pg_backend_pid()
            AND backend_type IS DISTINCT FROM 'autovacuum worker'
        UNION ALL SELECT xmin FROM pg_replication_slots
        UNION ALL SELECT transaction FROM pg_prepared_xacts
    ) AS held WHERE age(id) >= age(CAST(:mark AS xid))""")


@contextmanager
def of_sqlite(connection: sa.Connection) -> Iterator[Sweep]:
    """Deleting overwrites rows in the write-ahead log. That must reach the file, and be emptied."""
    run = connection.exec_driver_sql
    usual = run("PRAGMA busy_timeout").scalar()
    run("PRAGMA busy_timeout = 50")  # writers wait as long as a checkpoint does
    try:
        yield lambda: _READER if run("PRAGMA wal_checkpoint(TRUNCATE)").scalar() else ""
    finally:
        run(f"PRAGMA busy_timeout = {usual}")


@contextmanager
def of_postgresql(connection: sa.Connection) -> Iterator[Sweep]:
    """A plain VACUUM leaves the bytes where they lay, so each table is written anew."""
    run, left = connection.exec_driver_sql, [*metadata.tables]
    mark = run("SELECT mod(txid_current(), 4294967296)::text").scalar()

    def sweep() -> str:
        if connection.scalar(_OLDER, {"mark": mark}):
            return "an older transaction or a replica can still see them"
        for table in [*left]:
            file = f"SELECT pg_relation_filenode('{table}')"
            try:
                before = run(file).scalar()
                run(f"VACUUM (FULL, ANALYZE) {table}")
            except sa.exc.OperationalError as error:
                if getattr(error.orig, "sqlstate", "") != _LOCKED:
                    raise
                return _READER
            if run(file).scalar() == before:  # it is skipped with only a warning
                return f'this user does not own the table "{table}"'
            left.remove(table)
        return ""

    run("SET lock_timeout = 500")  # calls queue behind a VACUUM that waits
    try:
        yield sweep
    finally:
        run("RESET lock_timeout")

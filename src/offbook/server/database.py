"""A SQLite or PostgreSQL database, brought up to date on opening."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from offbook.errors import OffbookError, Place, missing_extra
from offbook.server import scrubbing

_URLS = "Give a URL such as sqlite:///play.sqlite or postgresql://user@host/database"
_LOCK = int.from_bytes(b"offbook")  # PostgreSQL's advisory locks go by number
_PATIENCE = 10  # seconds to wait for a connection or a lock
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # an answered call outlasts a power cut, and not only a crash
    "fullfsync = ON",  # on macOS, a plain sync leaves the data in the drive's own cache
    "foreign_keys = ON",
    "secure_delete = ON",
)
# SQLite says FULL if the disk is, and gives these I/O errors for a quota or a limit on file size.
_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100")


class Conflict(Exception):
    """A write broke a unique or foreign key: somebody else got there first."""


class Database:
    """Its methods block, and may be called from any thread."""

    def __init__(self, url: str) -> None:
        self._engine = _engine(url)
        self.name = self._engine.url.render_as_string(hide_password=True)
        self._is_sqlite = self._engine.dialect.name == "sqlite"
        # SQLite has one writer at a time, and makes others sleep. A lock wakes them at once.
        self._one_writer = threading.Lock() if self._is_sqlite else nullcontext()
        try:
            self._migrate()
        except OffbookError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with _explained(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self, alone: bool = False) -> Iterator[sa.Connection]:
        """Open a transaction. Those that are `alone` take turns, across all processes."""
        with _explained(), self._one_writer, self._engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif alone:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
            yield connection

    def scrub(self, patience: float = 3) -> None:
        """Clear away what the database's own files still hold of deleted rows, or raise.

        It waits `patience` seconds for readers, who keep old rows alive. Calls go on meanwhile.
        """
        until = time.monotonic() + patience
        with self.reading() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            prepare = scrubbing.of_sqlite if self._is_sqlite else scrubbing.of_postgresql
            with prepare(connection) as sweep:
                while True:
                    with self._one_writer:
                        obstacle = sweep()
                    if not obstacle or time.monotonic() > until:
                        break
                    time.sleep(0.1)
        if obstacle:
            cause = f"the database's files still hold the deleted games, since {obstacle}"
            raise OffbookError("not-all-deleted", cause, place=Place(self.name))

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "offbook.server:migrations")
        try:
            with self.writing(alone=True) as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except CommandError:
            cause = "a newer Offbook, or another program, made this database"
            repair = "Upgrade Offbook, or name another database."
            raise OffbookError("newer-database", cause, repair, Place(self.name)) from None
        except OffbookError as error:
            cause = f"cannot open the database: {_reason(error.__cause__)}"
            repair = "Check the URL, that the database is running, and the free space."
            raise OffbookError(error.code, cause, repair, Place(self.name)) from None


def _engine(url: str) -> sa.Engine:
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise OffbookError("bad-database", "this is not a database's URL", _URLS) from None
    backend = parsed.drivername.partition("+")[0]
    if backend == "sqlite" and parsed.database not in (None, "", ":memory:"):
        _make_folder(Path(parsed.database or "").parent)
        options = {"timeout": _PATIENCE, "isolation_level": None}
        engine = sa.create_engine(parsed.set(drivername="sqlite"), connect_args=options)
        sa.event.listen(engine, "connect", _set_pragmas)
        return engine
    if backend in ("postgresql", "postgres"):
        logging.getLogger("psycopg").addFilter(_is_news)
        with missing_extra("postgres"):
            return sa.create_engine(
                parsed.set(drivername="postgresql+psycopg"),
                connect_args={"connect_timeout": _PATIENCE},
                pool_timeout=_PATIENCE,
                pool_pre_ping=True,  # a restart of the database ends every pooled connection
            )
    raise OffbookError("bad-database", "only a SQLite file or PostgreSQL can keep scenes", _URLS)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot make the database's folder: {error.strerror}"
        raise OffbookError("unwritable", cause, _URLS, Place(str(folder))) from None


def _is_news(record: logging.LogRecord) -> bool:
    """psycopg warns of each batch that meets a conflict, as any retried call does."""
    return "pipeline aborted" not in record.getMessage()


def _set_pragmas(connection: Any, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


@contextmanager
def _explained() -> Iterator[None]:
    """Players may read these errors, so the driver's own words go only in their `__cause__`."""
    try:
        yield
    except sa.exc.IntegrityError as error:
        raise Conflict from error
    except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
        driver = getattr(error, "orig", error)
        if (getattr(driver, "sqlite_errorname", "") or getattr(driver, "sqlstate", "")) in _FULL:
            cause = "the server's disk is full, so this was not done"
            repair = "All that was answered before is safe. Try again when there is space."
            raise OffbookError("disk-full", cause, repair) from driver
        repair = "Try again, with the same key."
        raise OffbookError("no-database", "the database did not answer", repair) from driver


def _reason(error: BaseException | None) -> str:
    return str(error).partition("\n")[0]

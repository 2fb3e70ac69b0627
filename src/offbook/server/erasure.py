"""Forgetting a player while the server runs, whether it is asked to or a command has done it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from offbook.authoring.forgotten import FORGOTTEN
from offbook.errors import OffbookError
from offbook.files import version
from offbook.locks import locked
from offbook.server.database import Database
from offbook.server.recordings import Recordings

_LOOK = 0.5  # seconds between looks for work
_RETRY = 5  # seconds before work that failed is tried again
_log = logging.getLogger("offbook.server")


class Erasure:
    """`relearn` opens the story of `folder` again. Its methods block."""

    def __init__(
        self, database: Database, folder: Path | None, relearn: Callable[[], object] | None
    ) -> None:
        self._database, self._recordings = database, Recordings(database)
        self._folder, self._relearn = folder, relearn
        self._forgotten, self._logs = self._list_version(), self._log_versions()
        self._owes_scrub, self._due, self._complaint = False, 0.0, ""
        self._one_at_a_time, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, name="offbook-erasure", daemon=True).start()

    def forget(self, player: str, is_author: bool) -> int:
        """Delete a player's games, and return how many. Only an author is told what is left."""
        if not is_author and not self._recordings.has_games(player):
            self._recordings.stop_waiting(player)
            return 0
        with self._one_at_a_time:
            done = self._recordings.forget(player, self._folder, self._catch_up)
            self._owes_scrub |= bool(done.left)
        for finding in (*done.left, *done.notes):
            _log.warning("On forgetting the player %s: %s", player, finding)
        if done.left and not is_author:
            cause = "your games are deleted, but a copy of them could not be removed yet"
            repair = f"The authors have been told. Your id is {player}."
            raise OffbookError("not-all-deleted", cause, repair)
        done.check()
        return done.sessions

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(_LOOK):
            if time.monotonic() < self._due:
                continue
            if self._relearn and self._list_version() != self._forgotten:
                with self._one_at_a_time, suppress(OffbookError), locked(self._folder):
                    self._catch_up()
            if self._owes_scrub:
                with self._one_at_a_time:
                    self._scrub()

    def _catch_up(self) -> None:
        """Have the characters unlearn whatever has left the logs."""
        forgotten, logs = self._list_version(), self._log_versions()
        try:
            if self._relearn and not logs >= self._logs:
                self._relearn()
                self._logs = logs
            self._forgotten = forgotten
        except (OffbookError, OSError) as error:
            self._due = time.monotonic() + _RETRY
            if str(error) != self._complaint:
                self._complaint = str(error)
                _log.warning("Characters keep a forgotten player's lines for now: %s", error)

    def _scrub(self) -> None:
        try:
            self._database.scrub(patience=0)
            self._owes_scrub = False
        except OffbookError:
            self._due = time.monotonic() + _RETRY

    def _list_version(self) -> object:
        return self._folder and version(self._folder / FORGOTTEN)

    def _log_versions(self) -> set[object]:
        folder = self._folder
        paths = [*folder.glob("logs/**/*.*"), *folder.glob("examples.csv")] if folder else []
        return {(path, version(path)) for path in paths}

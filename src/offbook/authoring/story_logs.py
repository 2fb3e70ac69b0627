"""The files in a story's logs/: their sessions' names, and taking sessions out of them."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from offbook.build.sources import logs_of, read_settings
from offbook.errors import OffbookError, Place
from offbook.events import Session
from offbook.files import replacing, unwritable, version
from offbook.locks import locking
from offbook.logs.folders import Names
from offbook.logs.kept_names import Named, keep_contents, keep_names, read_names
from offbook.logs.mapping import Columns, checked
from offbook.logs.read import read_file
from offbook.logs.remove import Said, copy_without
from offbook.scratch import delete


def log_paths(folder: Path) -> list[Path]:
    """Return a story's logs, of which there may be none beside a README."""
    try:
        return logs_of(folder)
    except OffbookError as error:
        if error.code != "no-logs":
            raise
        return []


def as_written(path: Path, columns: Columns) -> Iterator[Session]:
    """Yield one file's sessions under the ids that it gives them."""
    return read_file(path, columns, lambda _: {})


def named(names: Names, ids: Mapping[Path, Collection[str]]) -> dict[Path, Named]:
    """Return the name of each session in some files, which come in the order of reading."""
    return {path: {x: x for x in own} | names.claim(path, own) for path, own in ids.items()}


@locking()
def settle_names(folder: Path) -> None:
    """Record the sessions' names as they stand, if a log has been put in the folder by hand."""
    files = log_paths(folder)
    if not read_names(folder).keys() >= {*files}:
        columns = checked(read_settings(folder).columns)
        ids = {path: [each.id for each in as_written(path, columns)] for path in files}
        keep_names(folder, named(Names(files), ids))
        keep_contents(folder)


def is_within(folder: Path, path: Path) -> bool:
    """Whether a path is still in a folder once links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


class Log:
    """One of a story's logs. Make it before reading the file, so that a later change is noticed."""

    def __init__(self, folder: Path, path: Path, columns: Columns) -> None:
        self.path, self.columns = path, columns
        self.is_own = is_within(folder, path)
        self.can_change = is_within(folder, path.parent)
        self._version = version(path)

    def __iter__(self) -> Iterator[Session]:
        return as_written(self.path, self.columns)

    def remove(self, sessions: Collection[str], said: Iterable[Said] = (), *, is_all: bool) -> None:
        """Take out some sessions, and some lines of characters. `is_all` if that leaves no row.

        Nothing outside the story is touched: a link to it gives way to a copy.
        """
        path = self.path
        if not self.can_change:
            cause = "the log is in a linked folder outside the story, which is left as it is"
            repair = "Put a copy of the folder in the link's place, and run this again."
            raise OffbookError("outside-story", cause, repair, Place(str(path)))
        if not is_all:
            with replacing(path, follow=self.is_own) as scratch:
                copy_without(path, sessions, self.columns, scratch, {*said})
                self._check_unchanged()
            return
        self._check_unchanged()
        try:
            for each in (path.resolve(), path) if self.is_own else (path,):
                delete(each)
        except OSError as error:
            raise unwritable(path, error) from None

    def _check_unchanged(self) -> None:
        if version(self.path) != self._version:
            cause = "the log was written to meanwhile, so it is left as it is"
            repair = "Stop whatever writes to it, and run this again."
            raise OffbookError("log-changed", cause, repair, Place(str(self.path)))

"""Reading log files and folders as sessions."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from offbook.errors import OffbookError, Place
from offbook.events import Session
from offbook.logs.columns import Table
from offbook.logs.delimited import read_delimited
from offbook.logs.formats import EXTENSIONS, is_log_name, log_format, unreadable
from offbook.logs.jsonl import read_jsonl
from offbook.logs.rows import sessions_of


def read_sessions(paths: Iterable[str | Path]) -> Iterator[Session]:
    """Yield the sessions of the given files and folders, in order of first appearance.

    Files are read one at a time. An id that an earlier file used gets the later file's name in
    front, as in `tuesday.csv:1`, so no two sessions share an id.
    """
    taken: set[str] = set()
    files = log_files(paths)
    for path in files:
        yield from _read_file(path, files, taken)


def log_files(paths: Iterable[str | Path]) -> list[Path]:
    """Return the files that `paths` name or hold, each once."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        try:
            path.stat()
            found = list(_walk(path, set())) if path.is_dir() else [path]
        except OSError as error:
            raise unreadable(Path(error.filename or path), error) from None
        if not found:
            repair = f"Put logs in it, named {EXTENSIONS}."
            raise OffbookError("no-logs", "the folder holds no logs", repair, Place(str(path)))
        for file in found:
            log_format(file)  # refuse a wrong name now, not after reading the files before it
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    # Path.rglob would pass over linked and unreadable folders in silence.
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith((".", "~$")):
            continue
        if path.is_dir():
            if path.resolve() not in visited:
                yield from _walk(path, visited)
        elif is_log_name(path):
            path.stat()  # a broken link is a lost log
            yield path


def _read_file(path: Path, files: list[Path], taken: set[str]) -> Iterator[Session]:
    sessions = sessions_of(read_rows(path))
    collisions = taken.intersection(sessions)
    taken.update(sessions)
    label = _label(path, files) if collisions else ""
    for name, events in sessions.items():
        if name in collisions:
            while name in taken:
                name = f"{label}:{name}"
            taken.add(name)
            events = [replace(event, session=name) for event in events]
        yield Session(name, events)


def read_rows(path: Path) -> Table:
    """Return a log file's cells as text, in the file's own order."""
    match log_format(path):
        case "jsonl":
            return read_jsonl(path)
        case "parquet":
            from offbook.logs.parquet import read_parquet

            return read_parquet(path)
        case _:
            return read_delimited(path)


def _label(path: Path, files: list[Path]) -> str:
    """Return as little of a path as tells it from the others: ids end up in built stories."""
    parts = path.absolute().parts
    rivals = [file.absolute().parts for file in files if file.name == path.name and file != path]
    length = 1
    while length < len(parts) and any(rival[-length:] == parts[-length:] for rival in rivals):
        length += 1
    return "/".join(parts[-length:])

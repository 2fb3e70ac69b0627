"""session-names.json: the name that each session of a story's logs has been given.

Ratings go by these names, so a session keeps its own whatever logs come and go beside it.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import file_digest
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from offbook.errors import OffbookError, Place
from offbook.files import unreadable, write_files
from offbook.logs.formats import READABLE, is_log_name

NAMES = "session-names.json"

Named = dict[str, str]  # a log's sessions: the name of each, by its id as written
_Logs = dict[str, list[str | tuple[str, str]]]  # an id that is its own name, or both
_Contents = dict[str, tuple[int, str]]  # each log's size and hash, in case it is renamed


class _Record(Struct, forbid_unknown_fields=True):
    format: Literal[1]
    logs: _Logs
    contents: _Contents = {}


def read_names(folder: Path) -> dict[Path, Named]:
    """Return all that a story folder has recorded, even of logs that it no longer has."""
    return {
        folder / "logs" / log: dict((x, x) if isinstance(x, str) else x for x in sessions)
        for log, sessions in _followed(folder).logs.items()
    }


def _followed(folder: Path) -> _Record:
    """Return the record, with each log under the path that it has now."""
    record = _read(folder / NAMES)
    moved = _moved(folder / "logs", record)
    logs = {moved.get(log, log): own for log, own in record.logs.items()}
    return _Record(1, logs, {moved.get(log, log): own for log, own in record.contents.items()})


def _read(path: Path) -> _Record:
    if not path.exists():
        return _Record(1, {})
    try:
        return msgspec.convert(json.loads(path.read_bytes()), _Record)
    except OSError as error:
        raise unreadable(path, error) from None
    except (ValueError, RecursionError) as error:
        cause = f"the record of sessions' names is damaged: {error}"
        place = Place(str(path), getattr(error, "lineno", 0))
        raise OffbookError("bad-lock", cause, "Restore it from version control.", place) from None


def _moved(logs: Path, record: _Record) -> dict[str, str]:
    """Return the new path of each log that is gone from its own, and has turned up unchanged."""
    lost = {own: log for log, own in record.contents.items() if not (logs / log).exists()}
    sizes, moved = {size for size, _ in lost}, {}
    for path in sorted(logs.rglob("*")) if lost else ():
        name = path.relative_to(logs).as_posix()
        is_new = name not in record.logs and is_log_name(path, READABLE) and path.is_file()
        if is_new and path.stat().st_size in sizes and (log := lost.pop(_content(path), None)):
            moved[log] = name
    return moved


def _content(path: Path) -> tuple[int, str]:
    with path.open("rb") as file:
        return path.stat().st_size, file_digest(file, "sha256").hexdigest()[:16]


def kept_names(files: Iterable[Path]) -> dict[Path, Named]:
    """Return the recorded names for those of some files that are a story's logs."""
    read, found = cache(read_names), {}
    for file in files:
        path = file.absolute()
        for logs in (parent for parent in path.parents if parent.name == "logs"):
            if named := read(logs.parent).get(path):
                found[file] = named
                break
    return found


def keep_names(folder: Path, names: Mapping[Path, Named]) -> None:
    """Record the names in some of a story's logs. Those of other logs stay."""
    before = _followed(folder)
    logs = before.logs | {
        path.relative_to(folder / "logs").as_posix(): [
            id_ if id_ == name else (id_, name) for id_, name in named.items()
        ]
        for path, named in names.items()
    }
    _write(folder, {log: own for log, own in logs.items() if own}, before.contents)


def keep_contents(folder: Path) -> None:
    """Record what each log holds, once all have been written."""
    logs, contents = _followed(folder).logs, {}
    for log in logs:
        with suppress(OSError):
            contents[log] = _content(folder / "logs" / log)
    _write(folder, logs, contents)


def _write(folder: Path, logs: _Logs, contents: _Contents) -> None:
    if _Record(1, logs, contents) != _read(folder / NAMES):
        text = f'{{"format": 1, "logs": {_rows(logs)}, "contents": {_rows(contents)}}}\n'
        write_files({folder / NAMES: text.encode()})


def _rows(table: Mapping[str, object]) -> str:
    """A line for each log keeps a merge in version control simple."""
    rows = (f"{json.dumps(log)}: {json.dumps(value)}" for log, value in sorted(table.items()))
    return "{\n" + ",\n".join(rows) + "\n}"

"""session-names.json: the name that each session of a story's logs has been given.

Ratings go by these names, so a session keeps its own whatever logs come and go beside it.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from offbook.errors import OffbookError, Place
from offbook.files import unreadable, write_files

NAMES = "session-names.json"

Named = dict[str, str]  # a log's sessions: the name of each, by its id as written


class _Record(Struct, forbid_unknown_fields=True):
    format: Literal[1]
    logs: dict[str, list[str | tuple[str, str]]]  # an id that is its own name, or both


def read_names(folder: Path) -> dict[Path, Named]:
    """Return all that a story folder has recorded, even of logs that it no longer has."""
    if not (path := folder / NAMES).exists():
        return {}
    try:
        record = msgspec.convert(json.loads(path.read_bytes()), _Record)
    except OSError as error:
        raise unreadable(path, error) from None
    except (ValueError, RecursionError) as error:
        cause = f"the record of sessions' names is damaged: {error}"
        place = Place(str(path), getattr(error, "lineno", 0))
        raise OffbookError("bad-lock", cause, "Restore it from version control.", place) from None
    return {
        folder / "logs" / log: dict((x, x) if isinstance(x, str) else x for x in sessions)
        for log, sessions in record.logs.items()
    }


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
    before = read_names(folder)
    after = {path: named for path, named in (before | dict(names)).items() if named}
    if after != before:
        lines = sorted(
            f"{json.dumps(path.relative_to(folder / 'logs').as_posix())}: "
            + json.dumps([id_ if id_ == name else (id_, name) for id_, name in named.items()])
            for path, named in after.items()
        )
        text = '{"format": 1, "logs": {\n' + ",\n".join(lines) + "\n}}\n"
        write_files({folder / NAMES: text.encode()})

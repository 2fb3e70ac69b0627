"""Finding the logs in folders, and telling apart sessions that several of them name alike."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from offbook.errors import OffbookError, Place
from offbook.files import is_litter, unreadable
from offbook.logs.chats import holds_chat
from offbook.logs.formats import FOREIGN, READABLE, chunks, is_log_name, listed, log_format, suffix
from offbook.logs.kept_names import kept_names
from offbook.logs.layouts import EXPORTS
from offbook.logs.transcript import opens_as_transcript

Paths = str | Path | Iterable[str | Path]  # one or several

_KEYS = [  # by which a .json file is known for a log
    (b"role", b"content|text"),
    *([x.rpartition(".")[2].encode() for x in (y.also, *y.columns.values())] for y in EXPORTS),
]


def log_files(paths: Paths) -> list[Path]:
    """Return the files that `paths` name or hold, each once."""
    files: dict[Path, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        try:
            path.stat()
            found = _logs_in(path) if path.is_dir() else [path]
        except OSError as error:
            raise unreadable(Path(error.filename or path), error) from None
        if not found:
            repair = f"Put logs in it, named {listed(READABLE)}."
            raise OffbookError("no-logs", "the folder holds no logs", repair, Place(str(path)))
        for file in found:
            log_format(file, READABLE)  # refuse a wrong name now, not after reading the others
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _logs_in(folder: Path) -> list[Path]:
    """Beside other logs, .txt and .json files are taken for notes unless they open as logs do."""
    every = list(_walk(folder, set()))
    # Programs write .log files about anything, and a server's may have a day with no talk.
    found = [path for path in every if suffix(path) != ".log" or holds_chat(path)] or every
    if not any(map(is_log_name, found)):
        return [path for path in found if not path.name.lower().startswith(("readme", "licen"))]
    return [path for path in found if is_log_name(path) or _opens_as_log(path)]


def _opens_as_log(path: Path) -> bool:
    if (form := log_format(path, FOREIGN)) != "json":
        return form == "xes" or holds_chat(path) or opens_as_transcript(path)
    with suppress(OffbookError):
        top = next(chunks(path), b"")
        return any(all(re.search(rb'"(%b)"\s*:' % x, top, re.I) for x in keys) for keys in _KEYS)
    return False


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    # Path.rglob would pass over linked and unreadable folders in silence.
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if is_litter(path.name):
            continue
        if path.is_dir():
            if path.resolve() not in visited:
                yield from _walk(path, visited)
        elif is_log_name(path, READABLE):
            path.stat()  # a broken link is a lost log
            yield path


class Names:
    """Gives each session an id that no other has. Files must come in order.

    Those of a story's logs keep the names that it has recorded. No other gets one of those, or of
    the `reserved`.
    """

    def __init__(self, files: Sequence[Path], reserved: Iterable[str] = ()) -> None:
        self._files, self._kept = files, kept_names(files)
        self._reserved = {*reserved, *(x for each in self._kept.values() for x in each.values())}
        self._taken: set[str] = set()

    def claim(self, path: Path, ids: Iterable[str]) -> dict[str, str]:
        """Take all of a file's ids, and return the names of those that go by another."""
        kept, renamed, collisions = self._kept.get(path, {}), {}, []
        for id_ in ids:
            name = kept.get(id_, id_)
            if name in self._taken or (name in self._reserved and id_ not in kept):
                collisions.append(id_)
                continue
            self._taken.add(name)
            if name != id_:
                renamed[id_] = name
        label = self._label(path) if collisions else ""
        for id_ in collisions:
            fresh = id_
            while fresh in self._taken or fresh in self._reserved:
                fresh = f"{label}:{fresh}"
            self._taken.add(fresh)
            renamed[id_] = fresh
        return renamed

    @cached_property
    def _endings(self) -> Counter[tuple[str, ...]]:
        every = (file.absolute().parts for file in self._files)
        return Counter(parts[start:] for parts in every for start in range(len(parts)))

    def _label(self, path: Path) -> str:
        """Return as little of a path as tells it from the others: ids end up in built stories."""
        parts = path.absolute().parts
        length = 1
        while length < len(parts) and self._endings[parts[-length:]] > 1:
            length += 1
        return "/".join(parts[-length:]).encode(errors="replace").decode()

"""The decisions made in the studio, so that each can be undone."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from offbook.build.decisions import LOCK, tables_in, write_table
from offbook.errors import OffbookError
from offbook.locks import locked
from offbook.lore.build.decisions import DECIDED
from offbook.lore.build.lock import Entry, read_lock, write_lock


class Change(NamedTuple):
    group: str  # of the lock's tables
    words: str  # what was done, for the author
    write: Callable[[Path], object]
    undone: Callable[[], object] = lambda: None


class _Step(NamedTuple):
    change: Change
    tables: dict[str, tuple[Any, Any]]  # each that it changed, before and after
    stamps: list[Entry]  # by which a decision that was set aside comes back as set aside


class History:
    def __init__(self) -> None:
        self._steps: dict[str, list[_Step]] = defaultdict(list)
        self.undos = 0

    def last(self, group: str) -> Change | None:
        return steps[-1].change if (steps := self._steps[group]) else None

    def make(self, folder: Path, change: Change) -> None:
        with locked(folder):
            before = tables_in(lock := read_lock(folder / LOCK), change.group)
            change.write(folder)
            after = tables_in(read_lock(folder / LOCK), change.group)
        pairs = {id_: (before.get(id_, {}), after.get(id_, {})) for id_ in before | after}
        if tables := {id_: (old, new) for id_, (old, new) in pairs.items() if old != new}:
            stamps = [x for x in lock.entries if x.group == DECIDED and x.id in tables]
            self._steps[change.group].append(_Step(change, tables, stamps))

    def undo(self, folder: Path, group: str) -> None:
        if not (steps := self._steps[group]):
            return
        (change, tables, stamps), path = steps[-1], folder / LOCK
        with locked(folder):
            now = tables_in(read_lock(path), group)
            if any(now.get(id_, {}) not in pair for id_, pair in tables.items()):
                steps.pop()
                cause = "that line has since been decided on elsewhere, so nothing was undone"
                raise OffbookError("changed-elsewhere", cause, f"Skipped: {change.words}")
            for id_, (old, _) in tables.items():
                write_table(path, group, id_, old)
            lock = read_lock(path)
            others = [x for x in lock.entries if x.group != DECIDED or x.id not in tables]
            write_lock(path, lock, others + stamps)
        steps.pop()
        change.undone()
        self.undos += 1

    def clear(self) -> None:
        self._steps.clear()

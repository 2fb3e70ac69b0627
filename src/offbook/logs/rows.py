"""One file's cells as checked events, in sessions and in order."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any, get_args

from offbook.errors import OffbookError, Place, unknown
from offbook.events import Event, Kind
from offbook.logs.columns import Table, missing_column
from offbook.logs.times import seconds

_KINDS = get_args(Kind)
_FLAGS = {"true": True, "yes": True, "1": True, "1.0": True}
_FLAGS |= {"false": False, "no": False, "0": False, "0.0": False, "": False}
_NEEDS = {"say": ("role",), "act": ("role", "verb"), "state": ("id", "variable")}


def sessions_of(table: Table) -> dict[str, list[Event]]:
    """Return each session's events by its id, in order of first appearance."""
    if not table:
        repair = "Record some play in it, or leave it out."
        raise OffbookError("empty-log", "the log has no rows", repair, Place(str(table.path)))
    _require(table, "session")
    _require(table, "kind")

    ids = _tidied(table, "session", str.strip)
    indexes = defaultdict(list)
    for index, session in enumerate(ids):
        indexes[session].append(index)
    events = _events(table, ids, seconds(table, indexes.values()))
    return {session: _by_time([events[i] for i in rows]) for session, rows in indexes.items()}


def _require(table: Table, name: str) -> None:
    if name not in table.columns:
        raise missing_column(name, table.ignored, Place(str(table.path)))


def _fold(name: str) -> str:
    return name.strip().casefold()


def _tidied(table: Table, name: str, tidy: Callable[[str], str]) -> list[Any]:
    """Return a column with None for empty cells. Equal cells share one string, to save memory."""
    if name not in table.columns:
        return [None] * len(table)
    cells = table.columns[name]
    tidied = {cell: tidy(cell) or None for cell in set(cells)}
    return list(map(tidied.__getitem__, cells))


def _generated(table: Table) -> list[bool]:
    cells = table.column("generated")
    flags = {}
    for cell in dict.fromkeys(cells):
        if _fold(cell) not in _FLAGS:
            cause = f'"generated" is "{cell[:60]}", which is neither true nor false'
            repair = "Write true or false, or leave it empty."
            raise OffbookError("bad-flag", cause, repair, table.place(cells.index(cell)))
        flags[cell] = _FLAGS[_fold(cell)]
    return list(map(flags.__getitem__, cells))


def _events(table: Table, sessions: list[Any], times: list[float | None]) -> list[Event]:
    kinds, roles, verbs, tos = (_tidied(table, n, _fold) for n in ("kind", "role", "verb", "to"))
    cast = {*roles, *tos}
    # Talk under some other heading would be read as silence. Only JSON may omit an empty key.
    if "say" in kinds and (table.ignored or table.separator):
        _require(table, "text")

    def role_or_name(name: str) -> str:
        return _fold(name) if _fold(name) in cast else name.strip()

    objects = _tidied(table, "object", str.strip)
    as_role = {name: _fold(name) for name in set(objects) if name and _fold(name) in cast}
    events = [
        Event(
            session=session,
            time=time,
            kind=kind,
            role=role,
            text=text if text or kind == "say" else None,
            verb=verb,
            object=as_role.get(thing, thing) if as_role and kind == "act" else thing,
            id=instance,
            target=target,
            variable=variable,
            value=value if value or kind == "state" else None,
            to=to,
            player=player,
            line_id=line_id,
            generated=generated,
        )
        for (
            session, time, kind, role, text, verb, thing, instance,
            target, variable, value, to, player, line_id, generated,
        ) in zip(
            sessions,
            times,
            kinds,
            roles,
            table.column("text"),
            verbs,
            objects,
            _tidied(table, "id", role_or_name),
            _tidied(table, "target", role_or_name),
            _tidied(table, "variable", str.strip),
            table.column("value"),
            tos,
            _tidied(table, "player", str.strip),
            _tidied(table, "line_id", str.strip),
            _generated(table),
            strict=True,
        )
    ]  # fmt: skip
    for index, event in enumerate(events):
        if not _is_whole(event):
            raise _fault(table, index, event)
    return events


def _is_whole(event: Event) -> bool:
    if event.session is None or event.kind not in _NEEDS:
        return False
    for name in _NEEDS[event.kind]:  # noqa: SIM110 (a generator for each row is twice as slow)
        if getattr(event, name) is None:
            return False
    return True


def _fault(table: Table, index: int, event: Event) -> OffbookError:
    place = table.place(index)
    if event.kind and event.kind not in _KINDS:
        return unknown("kind", event.kind[:60], _KINDS, place)
    needs = ("session", "kind", *_NEEDS.get(event.kind, ()))
    name = next(name for name in needs if getattr(event, name) is None)
    if name not in table.columns and (table.ignored or table.separator):
        return missing_column(name, table.ignored, place)
    cause = f'the {f"{event.kind} " if event.kind else ""}row has no "{name}"'
    return OffbookError("missing-cell", cause, f'Fill in "{name}", or delete the row.', place)


def _by_time(events: list[Event]) -> list[Event]:
    """Sort stably. A row with no time moves with the row before it, as effects follow an act."""
    time = -math.inf
    keys = [time := time if event.time is None else event.time for event in events]
    return [events[index] for index in sorted(range(len(events)), key=keys.__getitem__)]

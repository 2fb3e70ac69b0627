"""One file's cells as checked events, in sessions and in order."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby, starmap
from typing import Any, get_args

from offbook.errors import OffbookError, Place, unknown
from offbook.events import Event, Kind
from offbook.logs.columns import Table
from offbook.logs.survey import Survey, fold
from offbook.logs.times import is_in_milliseconds

_KINDS = get_args(Kind)
_FLAGS = {"true": True, "yes": True, "1": True, "1.0": True}
_FLAGS |= {"false": False, "no": False, "0": False, "0.0": False, "": False}
_NEEDS = {"say": ("role",), "act": ("role", "verb"), "state": ("id", "variable")}


def sessions_of(table: Table, survey: Survey) -> dict[str, list[Event]]:
    """Return the events of a table of whole sessions, by id, in order of first appearance."""
    ids = _tidied(table, "session", str.strip)
    indexes: dict[str, list[int]] = defaultdict(list)
    for session, rows in groupby(range(len(ids)), ids.__getitem__):
        indexes[session] += rows
    heading = survey.mapping.get("time", "")
    in_milliseconds = heading in survey.headings and is_in_milliseconds(heading)
    times = survey.clock.seconds(table, indexes.values(), in_milliseconds=in_milliseconds)
    events = _events(table, survey, ids, times)
    return {
        session: list(map(events.__getitem__, _by_time(rows, times)))
        for session, rows in indexes.items()
    }


class _Tidied(dict[str, str | None]):
    def __init__(self, tidy: Callable[[str], str]) -> None:
        self._tidy = tidy

    def __missing__(self, cell: str) -> str | None:
        return self.setdefault(cell, self._tidy(cell) or None)


def _tidied(table: Table, name: str, tidy: Callable[[str], str]) -> list[Any]:
    """Return a column with None for empty cells. Equal cells share one string, to save memory."""
    if not any(cells := table.columns.get(name, ())):
        return [None] * len(table)
    return list(map(_Tidied(tidy).__getitem__, cells))


def _generated(table: Table) -> list[bool]:
    if not any(cells := table.column("generated")):
        return [False] * len(cells)
    flags = {}
    for cell in dict.fromkeys(cells):
        if fold(cell) not in _FLAGS:
            cause = f'"generated" is "{cell[:60]}", which is neither true nor false'
            repair = "Write true or false, or leave it empty."
            raise OffbookError("bad-flag", cause, repair, table.place(cells.index(cell)))
        flags[cell] = _FLAGS[fold(cell)]
    return list(map(flags.__getitem__, cells))


def _kinds(table: Table, survey: Survey) -> list[Any]:
    """Return each row's kind. With no such column, what a row holds says what it is."""
    if "kind" in survey.columns:
        return _tidied(table, "kind", fold)
    if survey.columns.isdisjoint(("text", "verb", "variable")):
        raise survey.lack("text")
    rows = zip(*map(table.column, ("verb", "variable", "text")), strict=True)
    return [
        "act" if verb.strip() else "state" if variable.strip() else "say" if text else None
        for verb, variable, text in rows
    ]


def _events(
    table: Table, survey: Survey, sessions: list[Any], times: list[float | None]
) -> list[Event]:
    kinds, cast = _kinds(table, survey), survey.cast
    roles, verbs, tos = (_tidied(table, name, fold) for name in ("role", "verb", "to"))
    if "say" in kinds and survey.lacks("text"):  # talk under another heading is not silence
        raise survey.lack("text")

    def role_or_name(name: str) -> str:
        return fold(name) if fold(name) in cast else name.strip()

    ids, variables = _tidied(table, "id", role_or_name), _tidied(table, "variable", str.strip)
    objects = _tidied(table, "object", str.strip)
    as_role = {name: fold(name) for name in set(objects) if name and fold(name) in cast}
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
            ids,
            _tidied(table, "target", role_or_name),
            variables,
            table.column("value"),
            tos,
            _tidied(table, "player", str.strip),
            _tidied(table, "line_id", str.strip),
            _generated(table),
            strict=True,
        )
    ]  # fmt: skip
    # Rows are many, and their shapes few.
    shapes = set(zip(kinds, roles, verbs, map(bool, ids), map(bool, variables), strict=True))
    if not all(sessions) or not all(starmap(_is_whole, shapes)):
        for index, e in enumerate(events):
            if not (e.session and _is_whole(e.kind, e.role, e.verb, e.id, e.variable)):
                raise _fault(survey, table.place(index), e)
    return events


def _is_whole(kind: str, *cells: object) -> bool:
    has = dict(zip(("role", "verb", "id", "variable"), cells, strict=True))
    return kind in _NEEDS and all(has[name] for name in _NEEDS[kind])


def _fault(survey: Survey, place: Place, event: Event) -> OffbookError:
    if event.kind and event.kind not in _KINDS:
        return unknown("kind", event.kind[:60], _KINDS, place)
    needs = ("session", "kind", *_NEEDS.get(event.kind, ()))
    name = next(name for name in needs if getattr(event, name) is None)
    if name == "kind" and name not in survey.columns:
        cause = 'the row has no "text", "verb" or "variable" to tell its kind by'
        repair = "Fill one in, map its column (--column verb=HEADING), or delete the row."
        return OffbookError("missing-cell", cause, repair, place)
    if survey.lacks(name):
        return survey.lack(name, place)
    cause = f'the {f"{event.kind} " if event.kind else ""}row has no "{name}"'
    return OffbookError("missing-cell", cause, f'Fill in "{name}", or delete the row.', place)


def _by_time(rows: list[int], times: list[float | None]) -> list[int]:
    """Sort stably. A row with no time moves with the row before it, as effects follow an act."""
    time = -math.inf
    keys = [time := time if own is None else own for own in map(times.__getitem__, rows)]
    if keys == sorted(keys):
        return rows
    return [rows[index] for index in sorted(range(len(rows)), key=keys.__getitem__)]

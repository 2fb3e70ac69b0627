"""The `time` column as seconds. This is the one place where it is converted."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import groupby, pairwise

from offbook.errors import OffbookError
from offbook.logs.columns import Table
from offbook.logs.moments import (
    CLOCK,
    DAY,
    HOUR,
    LOCAL,
    NUMBERS,
    ZONED,
    Convention,
    Time,
    parse,
)

_SERIAL_DAYS = 36526, 73051  # the years 2000 and 2100, as a spreadsheet numbers days
_EPOCH = 946_684_800, 4_102_444_800  # the same, in seconds since 1970
_FRACTIONS = 1e3, 1e6, 1e9  # of a second, that clocks count since 1970
_MILLISECONDS = re.compile(r"(^|[_(.])(ms|msec|millis|milliseconds)\)?$")

Rows = Collection[Sequence[int]]  # the indexes of each session's rows
Times = list[float | None]


class Clock:
    """How one file writes its times. It must `note` every row before it reads any.

    The whole column settles the decimal mark and the order of day and month; where it cannot,
    and the choice matters, that is an error.
    """

    def __init__(self) -> None:
        self._fitting = [Convention(mark, first) for mark in ".," for first in (True, False)]
        self._has_comma = False
        # Each session's earliest and latest, while the numbers could be a spreadsheet's days.
        self._days: dict[str, tuple[float, float]] | None = {}

    def note(self, table: Table) -> None:
        cells = [cell for cell in dict.fromkeys(table.column("time")) if cell.strip()]
        self._has_comma = self._has_comma or "," in "".join(cells)
        if _plain(cells):
            dotted = (cell.strip() for cell in cells if "." in cell)
            pointed = [each for each in self._fitting if each.decimal_mark == "."]
            if pointed and not all(map(NUMBERS[","].fullmatch, dotted)):
                self._fitting = pointed
            elif not pointed:
                self._narrow(table, cells)
        else:
            # What follows the hour means the same under every convention.
            by_hour = {cell.partition(":")[0]: cell for cell in reversed(cells)}
            self._narrow(table, [cell for cell in cells if by_hour[cell.partition(":")[0]] is cell])
        if self._days is not None:
            self._days = self._with_days(table, self._days)

    def _narrow(self, table: Table, cells: list[str]) -> None:
        reach = {each: len(_meanings(cells, each)) for each in self._fitting}
        self._fitting = [each for each in reach if reach[each] == len(cells)]
        if not self._fitting:
            raise _bad_time(table, cells[max(reach.values())])

    @staticmethod
    def _with_days(
        table: Table, days: dict[str, tuple[float, float]]
    ) -> dict[str, tuple[float, float]] | None:
        """Timestamps that lost their format in a spreadsheet count days from 1900.

        Read as seconds, every session would be over within one.
        """
        for session, cell in zip(table.column("session"), table.column("time"), strict=True):
            if cell.strip():
                [day] = _plain([cell.replace(",", ".")]) or [None]
                if day is None or not _SERIAL_DAYS[0] <= day < _SERIAL_DAYS[1]:
                    return None
                early, late = days.get(session.strip(), (day, day))
                days[session.strip()] = early, late = min(early, day), max(late, day)
                if late - early >= 1:
                    return None
        return days

    def settle(self) -> None:
        """Call when every row has been noted."""
        if not (self._days and any(early < late for early, late in self._days.values())):
            self._days = None

    def seconds(self, table: Table, sessions: Rows, *, in_milliseconds: bool = False) -> Times:
        """Return each row's time, for a table of whole sessions.

        Timestamps count from their session's earliest.
        """
        times = None if self._has_comma else _plain(table.column("time"))
        times = times or self._as_written(table, sessions)
        if self._days or in_milliseconds or max(filter(None, times), default=0) > _EPOCH[1]:
            for rows in sessions:
                timed = {index: time for index in rows if (time := times[index]) is not None}
                start = min(timed.values(), default=0)
                per_second = next((n for n in _FRACTIONS if _EPOCH[0] <= start / n < _EPOCH[1]), 0)
                for index, time in timed.items():
                    if self._days:
                        times[index] = round((time - start) * DAY, 3)
                    elif per_second:
                        times[index] = round((time - start) / per_second, 6)
                    elif in_milliseconds:
                        times[index] = time / 1000
        return times

    def meanings(self, table: Table) -> list[dict[str, Time]]:
        """Return what a table's times mean under each convention that fits the whole file."""
        distinct = [cell for cell in dict.fromkeys(table.column("time")) if cell.strip()]
        # Spreadsheets separate with semicolons just where the comma is the decimal mark.
        likely = "." if not self._has_comma else "," if table.separator == ";" else ".,"
        fitting = [each for each in self._fitting if each.decimal_mark in likely] or self._fitting
        if _is_iso(distinct):
            return [_meanings(distinct, fitting[0])] * len(fitting)
        readings = [_meanings(distinct, each) for each in fitting]
        if (reach := max(map(len, readings))) < len(distinct):
            raise _bad_time(table, distinct[reach])
        whole = next(each for each in readings if len(each) == reach)
        return [each if len(each) == reach else whole for each in readings]

    def _as_written(self, table: Table, sessions: Rows) -> Times:
        readings = (reading for reading, _ in groupby(self.meanings(table)))
        first, *others = (_by_session(table, sessions, reading) for reading in readings)
        for other in others:
            if other != first:
                index = next(index for index, time in enumerate(first) if time != other[index])
                raise ambiguous(table, index)
        return first


def is_in_milliseconds(heading: str) -> bool:
    return bool(_MILLISECONDS.search(heading))


def seconds_in_unit(least: float, most: float, usual_gap: float, heading: str) -> float:
    """Return how long 1 is, in a file whose times are numbers and whose sessions are unknown."""
    if _SERIAL_DAYS[0] <= least and most < _SERIAL_DAYS[1] and usual_gap < 0.02:
        return DAY
    per_second = next((n for n in _FRACTIONS if _EPOCH[0] <= least / n < _EPOCH[1]), 0)
    return 1 / (per_second or (1000 if is_in_milliseconds(heading) else 1))


def _plain(cells: list[str]) -> Times | None:
    with suppress(ValueError):
        plain = [float(cell) if cell else None for cell in cells]
        if all(map(math.isfinite, filter(None, plain))):
            return plain
    return None


def _is_iso(cells: list[str]) -> bool:
    """Whether all are timestamps that mean the same under every convention."""
    with suppress(ValueError):
        return all(cell[4:5] == "-" and datetime.fromisoformat(cell) for cell in cells)
    return False


def _meanings(cells: list[str], convention: Convention) -> dict[str, Time]:
    """Return what the cells mean, up to the first that does not fit the convention."""
    times = {}
    with suppress(ValueError, OverflowError):
        for cell in cells:
            times[cell] = parse(cell.strip(), convention)
    return times


def _bad_time(table: Table, cell: str) -> OffbookError:
    cause = f'"{cell[:60]}" is not a time, or is not written like the times before it'
    repair = "Write seconds like 12.5, a clock time like 23:00:07, or 2026-03-13 23:00:07."
    return OffbookError("bad-time", cause, repair, table.place(table.column("time").index(cell)))


def ambiguous(table: Table, index: int) -> OffbookError:
    cell = table.column("time")[index].strip()
    if NUMBERS[","].fullmatch(cell):
        doubt, repair = "a decimal comma or a thousands comma", "1234 or 1.234"
    else:
        doubt, repair = "the day or the month first", "2026-03-13 23:00:07"
    cause = f'"{cell}" could have {doubt}, which changes the order of rows or their gaps'
    return OffbookError("ambiguous-time", cause, f"Write times like {repair}.", table.place(index))


def mixed(table: Table, index: int, form: str, but: str) -> OffbookError:
    cause = f'"{table.column("time")[index]}" is {form}, but {but}'
    repair = "Write all of a session's times in one way."
    return OffbookError("mixed-times", cause, repair, table.place(index))


def _by_session(table: Table, sessions: Rows, times: dict[str, Time]) -> Times:
    cells = table.column("time")
    result: Times = [None] * len(cells)
    for rows in sessions:
        timed = [(index, times[cells[index]]) for index in rows if cells[index] in times]
        if not timed:
            continue
        form = timed[0][1].form
        adjust = _adjustment(form, [time.seconds for _, time in timed])
        for index, time in timed:
            if time.form != form:
                raise mixed(table, index, time.form, f"its session starts with {form}")
            result[index] = adjust(time.seconds)
    return result


def _adjustment(form: str, times: list[float]) -> Callable[[float], float]:
    if form in (LOCAL, ZONED):
        start = min(times)
        return lambda time: round(time - start, 6)
    return past_midnight(times) if form == CLOCK else float


def past_midnight(times: list[float]) -> Callable[[float], float]:
    """Return what moves a session's clock times after midnight to the next day."""
    if max(times) < DAY:
        # Nobody pauses from 00:01 until 23:59: such a session ran past midnight.
        for early, late in pairwise(sorted(times)):
            if late - early > 18 * HOUR:
                return partial(_next_day, late)
    return float


def _next_day(start: float, time: float) -> float:
    return time + DAY if time < start else time

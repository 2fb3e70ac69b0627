"""The `time` column as seconds: numbers, clock times and timestamps."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from offbook.errors import OffbookError
from offbook.logs.columns import Table

HOUR = 3600
DAY = 24 * HOUR
_YEAR_2000, _YEAR_2100 = 36526, 73051  # as a spreadsheet numbers days

_NUMBER, _CLOCK = "a number of seconds", "a clock time"
_LOCAL, _ZONED = "a timestamp with no zone", "a timestamp with a zone"

_NUMBERS = {
    mark: re.compile(
        rf"[-+]?([1-9]\d?\d?([{group}\s'’]\d{{3}})+|\d*)([{mark}]\d*)?(e[-+]?\d+)?", re.IGNORECASE
    )
    for mark, group in (".,", ",.")
}
_MOMENT = re.compile(
    r"((?P<date>.{6,40}?)(,?\s{1,3}(at\s)?|T))?"
    r"(?P<hour>\d{1,4}):(?P<minute>[0-5]\d)(:(?P<second>[0-5]\d))?(?P<fraction>[.,]\d+)?"
    r"(\s?(?P<half>[ap])\.?m\.?)?"
    r"(?P<zone>\s?(Z|UTC|GMT|(UTC|GMT)?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?))?",
    re.IGNORECASE,
)
_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")


class _Time(NamedTuple):
    form: str
    seconds: float


class _Convention(NamedTuple):
    decimal_mark: str
    day_first: bool


def seconds(table: Table, sessions: Collection[Sequence[int]]) -> list[float | None]:
    """Return each row's time. `sessions` holds the indexes of each session's rows.

    Timestamps count from their session's earliest. The whole column settles the decimal mark and
    the order of day and month; where it cannot, and the choice matters, that is an error.
    """
    times = _as_written(table, sessions)
    return _from_serial_days(times, sessions) or times


def _as_written(table: Table, sessions: Collection[Sequence[int]]) -> list[float | None]:
    cells = table.column("time")
    with suppress(ValueError):
        plain = [float(cell) if cell else None for cell in cells]
        if all(map(math.isfinite, filter(None, plain))):
            return plain

    first, *others = (_by_session(table, sessions, times) for times in _readings(table))
    for other in others:
        if other != first:
            index = next(index for index, time in enumerate(first) if time != other[index])
            cell = cells[index].strip()
            if _NUMBERS[","].fullmatch(cell):
                doubt, repair = "a decimal comma or a thousands comma", "1234 or 1.234"
            else:
                doubt, repair = "the day or the month first", "2026-03-13 23:00:07"
            cause = f'"{cell}" could have {doubt}, which changes the order of rows or their gaps'
            raise OffbookError(
                "ambiguous-time", cause, f"Write times like {repair}.", table.place(index)
            )
    return first


def _from_serial_days(
    times: list[float | None], sessions: Collection[Sequence[int]]
) -> list[float | None] | None:
    """Return seconds if the numbers are timestamps that lost their format in a spreadsheet.

    Those count days from 1900. Read as seconds, every session would be over within one.
    """
    if not all(time is None or _YEAR_2000 <= time < _YEAR_2100 for time in times):
        return None
    result = times.copy()
    for rows in sessions:
        days = {index: day for index in rows if (day := times[index]) is not None}
        start = min(days.values(), default=0)
        for index, day in days.items():
            if day - start >= 1:
                return None
            result[index] = round((day - start) * DAY, 3)
    return result if any(result) else None


def _readings(table: Table) -> list[dict[str, _Time]]:
    """Return what the cells mean, under each convention that fits all of them."""
    cells = table.column("time")
    distinct = [cell for cell in dict.fromkeys(cells) if cell.strip()]
    marks = ".," if any("," in cell for cell in distinct) else "."
    readings: dict[_Convention, dict[str, _Time]] = {}
    furthest = 0
    for convention in (_Convention(mark, first) for mark in marks for first in (True, False)):
        times: dict[str, _Time] = {}
        try:
            for cell in distinct:
                times[cell] = _parse(cell.strip(), convention)
            readings[convention] = times
        except (ValueError, OverflowError):
            furthest = max(furthest, len(times))
    if not readings:
        raise _bad_time(table, distinct[furthest])
    # Spreadsheets separate with semicolons just where the comma is the decimal mark.
    local = [times for (mark, _), times in readings.items() if mark == ","]
    return local if local and table.separator == ";" else list(readings.values())


def _bad_time(table: Table, cell: str) -> OffbookError:
    cause = f'"{cell[:60]}" is not a time, or is not written like the times before it'
    repair = "Write seconds like 12.5, a clock time like 23:00:07, or 2026-03-13 23:00:07."
    return OffbookError("bad-time", cause, repair, table.place(table.column("time").index(cell)))


def _by_session(
    table: Table, sessions: Collection[Sequence[int]], times: dict[str, _Time]
) -> list[float | None]:
    cells = table.column("time")
    result: list[float | None] = [None] * len(cells)
    for rows in sessions:
        timed = [(index, times[cells[index]]) for index in rows if cells[index] in times]
        if not timed:
            continue
        form = timed[0][1].form
        adjust = _adjustment(form, [time.seconds for _, time in timed])
        for index, time in timed:
            if time.form != form:
                cause = f'"{cells[index]}" is {time.form}, but its session starts with {form}'
                repair = "Write all of a session's times in one way."
                raise OffbookError("mixed-times", cause, repair, table.place(index))
            result[index] = adjust(time.seconds)
    return result


def _adjustment(form: str, times: list[float]) -> Callable[[float], float]:
    if form in (_LOCAL, _ZONED):
        start = min(times)
        return lambda time: round(time - start, 6)
    if form == _CLOCK and max(times) < DAY:
        # Nobody pauses from 00:01 until 23:59: such a session ran past midnight.
        for early, late in pairwise(sorted(times)):
            if late - early > 18 * HOUR:
                return partial(_past_midnight, late)
    return float


def _past_midnight(start: float, time: float) -> float:
    return time + DAY if time < start else time


def _parse(text: str, convention: _Convention) -> _Time:
    """Return one cell's time, or raise ValueError."""
    mark = convention.decimal_mark
    if _NUMBERS[mark].fullmatch(text):
        number = float(re.sub(rf"[^\deE+{mark}-]", "", text).replace(",", "."))
        if not math.isfinite(number):
            raise ValueError(text)
        return _Time(_NUMBER, number)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        form = _ZONED if moment.tzinfo else _LOCAL
        return _Time(form, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())

    parts = _MOMENT.fullmatch(text)
    if not parts:
        return _Time(_LOCAL, _midnight(text, convention.day_first))
    hour, minute, second = int(parts["hour"]), int(parts["minute"]), parts["second"]
    if hour > (12 if parts["half"] else 24 if parts["date"] else math.inf):
        raise ValueError(text)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] in "pP" else 0)
    if parts["fraction"] and not second:  # a stopwatch: 02:07.5 is minutes and seconds
        hour, minute, second = 0, hour, minute
    time: float = hour * HOUR + minute * 60 + int(second or 0)
    time += float((parts["fraction"] or "0").replace(",", "."))
    if parts["sign"]:
        offset = int(parts["hours"]) * HOUR + int(parts["minutes"] or 0) * 60
        time += -offset if parts["sign"] == "+" else offset
    if not parts["date"]:
        return _Time(_CLOCK, time)
    form = _ZONED if parts["zone"] else _LOCAL
    return _Time(form, _midnight(parts["date"], convention.day_first) + time)


@lru_cache(maxsize=1024)
def _midnight(date: str, day_first: bool) -> float:
    """Return when a date starts, in seconds since 1970, or raise ValueError."""
    words = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", "", date.lower())
    words = " ".join(re.split(r"[-/.,\s]+", words)).strip()
    numeric = "%d %m" if day_first else "%m %d"
    for pattern in (f"{numeric} %Y", f"{numeric} %y", *_DATES):
        with suppress(ValueError):
            return datetime.strptime(words, pattern).replace(tzinfo=UTC).timestamp()
    raise ValueError(date)

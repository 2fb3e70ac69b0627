"""Finding the sessions of a log that names none."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from offbook.logs import limits
from offbook.logs.columns import Table
from offbook.logs.formats import stem
from offbook.logs.layouts import CHATS
from offbook.logs.moments import CLOCK, DAY, HOUR, NUMBER
from offbook.logs.times import Clock, ambiguous, mixed, past_midnight, seconds_in_unit

SILENCE = 30 * 60  # seconds that end a session
BUSY = 500  # messages. A channel that never falls silent is cut into sessions of at most this many

Seconds = NDArray[np.float64]
Numbers = NDArray[np.intp]

_FINE_PRINT = re.compile(r"(?<=:\d\d)([.,]\d+)?(Z| UTC| GMT.*|[-+][\d:]+)?$")


def split(path: Path, read: Callable[[], Iterator[Table]], time_heading: str) -> Iterator[Table]:
    """Yield a file's rows with their sessions. `read` gives its rows anew at each call.

    A session is named by when it starts, so it keeps its name when the log grows or loses others.
    """
    clock, held, size, is_chat = Clock(), list[Table](), 0, False
    for table in read():
        clock.note(table)
        size, is_chat = size + table.size, table.layout in CHATS
        held = [*held, table] if size <= limits.HELD else []

    def tables() -> Iterator[Table]:
        return iter(held) if held else read()

    form, readings = _readings(tables(), clock)
    with np.errstate(all="ignore"):  # a gap too long to count is a silence like any other
        seconds = [_in_seconds(each, form, time_heading, is_chat) for each in readings]
        (numbers, firsts), *others = (_sessions(each, is_chat) for each in seconds)
    for other, its_firsts in others:
        if len(differing := np.flatnonzero(firsts[numbers] != its_firsts[other])):
            raise ambiguous(*next(_found(tables(), differing[:1])))
    if form == CLOCK and not is_chat and _may_be_stopwatch(readings[0]):
        numbers, firsts = np.zeros_like(numbers), firsts[:1]
    names = _names(path, tables(), firsts) if len(firsts) > 1 else [stem(path)]
    done = 0
    for table in tables():
        own, done = slice(done, done + len(table)), done + len(table)
        columns = {"session": [names[number] for number in numbers[own]]} | table.columns
        if form == CLOCK and (is_chat or len(names) > 1):  # only here is it known which day it is
            cells = zip(table.column("time"), seconds[0][own].tolist(), strict=True)
            columns["time"] = [cell.strip() and str(time) for cell, time in cells]
        # Nothing says that other people played after a silence, so a name stays one person.
        if is_chat or (len(names) > 1 and "player" not in columns):
            ids = zip(table.column("player"), table.column("role"), strict=True)
            columns["player"] = [player.strip() or role for player, role in ids]
        yield replace(table, columns=columns)


def _readings(tables: Iterable[Table], clock: Clock) -> tuple[str, list[Seconds]]:
    """Return the form of the times, and what they come to in each way that they can be read.

    A row with no time takes that of the row before it.
    """
    form, readings = "", list["array[float]"]()
    for table in tables:
        meanings, cells = clock.meanings(table), table.column("time")
        readings = readings or [array("d") for _ in meanings]
        for cell, time in meanings[0].items():
            if time.form != (form := form or time.form):
                raise mixed(table, cells.index(cell), time.form, f"the log starts with {form}")
        for reading, meaning in zip(readings, meanings, strict=True):
            reading.extend(meaning[x].seconds if x in meaning else np.nan for x in cells)
    return form, [_filled(np.array(each)) for each in readings]


def _filled(times: Seconds) -> Seconds:
    if not (is_timed := ~np.isnan(times)).any():
        return np.zeros_like(times)
    return times[
        np.maximum.accumulate(np.where(is_timed, np.arange(len(times)), is_timed.argmax()))
    ]


def _in_seconds(times: Seconds, form: str, heading: str, is_chat: bool) -> Seconds:
    steps = np.diff(times, prepend=times[:1])
    if form == NUMBER:
        gaps = np.diff(np.unique(times))
        usual = float(np.median(gaps)) if len(gaps) else 1.0
        return times * seconds_in_unit(times.min(), times.max(), usual, heading)
    if form != CLOCK or times.max() >= DAY:
        return times
    if is_chat or (steps > 0).sum() >= 2 * (steps < 0).sum():
        # The rows are in order, so a clock that goes back has reached another day.
        return times + DAY * np.cumsum(steps < -(60 if is_chat else SILENCE))
    return np.array([*map(past_midnight(times.tolist()), times.tolist())])


def _may_be_stopwatch(times: Seconds) -> bool:
    """`00:05` and then `00:45` may well be 40 seconds apart."""
    return bool(times[0] < HOUR and not (times % 60).any() and (np.diff(times) >= 0).all())


def _sessions(times: Seconds, is_chat: bool) -> tuple[Numbers, Numbers]:
    """Return the number of each row's session, and the first row of each session."""
    order = np.argsort(times, kind="stable")
    pauses = np.diff(times[order], prepend=-np.inf)
    opens = pauses >= SILENCE
    for start, end in pairwise([*np.flatnonzero(opens), len(times)]) if is_chat else ():
        while end - start > BUSY:
            earliest = start + BUSY // 2
            start = earliest + pauses[earliest : min(start + BUSY, end - BUSY // 4) + 1].argmax()
            opens[start] = True
    numbers = np.empty_like(order)
    numbers[order] = np.cumsum(opens) - 1
    return numbers, order[opens]


def _names(path: Path, tables: Iterable[Table], firsts: Numbers) -> list[str]:
    names, uses, rows = {}, Counter[str](), np.sort(firsts)
    for row, (table, index) in zip(rows, _found(tables, rows), strict=True):
        time = _FINE_PRINT.sub("", " ".join(table.column("time")[index].split()), 1)
        uses[name := f"{stem(path)}:{time}".rstrip(":")] += 1
        names[row] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return [names[row] for row in firsts]


def _found(tables: Iterable[Table], rows: Numbers) -> Iterator[tuple[Table, int]]:
    """Yield the table and the index there of some of a file's rows, which are in order."""
    done = 0
    for table in tables:
        start, end = np.searchsorted(rows, [done, done + len(table)])
        yield from ((table, int(row) - done) for row in rows[start:end])
        done += len(table)

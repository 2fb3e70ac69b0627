"""Reading a chat program's text log by its layout."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

from offbook.errors import OffbookError, Place
from offbook.logs import limits
from offbook.logs.columns import Row, Table, tables_of
from offbook.logs.formats import text_lines
from offbook.logs.layouts import TEXT_LAYOUTS, TextLayout, is_speech
from offbook.logs.moments import midnight
from offbook.logs.transcript import is_turn

_OPENING = 1000  # lines that tell the layout
_COLUMNS = ("time", "role", "text")
_COLOURS = re.compile(r"\x03(\d\d?(,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]|\x1b\[[\d;]*[mK]")
_YEARLESS = re.compile(r"[^\W\d]{3} [ \d]\d (?=\d\d?:[\d:]+$)")
_LEAP_YEAR = 2000


def layout_of(path: Path) -> TextLayout | None:
    """Return the layout that a text file is in, or None if it is at most a transcript."""
    top = [line[:1000] for line in islice(_lines(path), _OPENING) if line]
    turns = sum(map(is_turn, top))
    for layout in TEXT_LAYOUTS:
        found = [*filter(None, map(re.compile(layout.message).fullmatch, top))]
        is_signed = layout.sign and any(map(re.compile(layout.sign).match, top[:20]))
        # A server may write for pages before anybody speaks.
        if is_signed and (found or layout.name == "Minecraft"):
            return layout
        others = turns - sum(is_turn(each.string) for each in found)
        is_most = len(found) > others if turns == others else len(found) > 0.9 * len(top)
        if is_most and len({each["role"] for each in found}) >= layout.crowd:
            return layout
    return None


def holds_chat(path: Path) -> bool:
    with suppress(OffbookError):
        layout = layout_of(path)
        return bool(
            layout and any(is_speech(row["text"], layout) for _, row in _rows(path, layout))
        )
    return False


def read_chat(path: Path, layout: TextLayout) -> Iterator[Table]:
    said = ((line, row) for line, row in _rows(path, layout) if is_speech(row["text"], layout))
    return tables_of(path, said, _COLUMNS, layout.name)


def _lines(path: Path) -> Iterator[str]:
    return (_COLOURS.sub("", line).rstrip() for line in text_lines(path))


def _rows(path: Path, layout: TextLayout) -> Iterator[tuple[int, Row]]:
    """Yield each message with its line."""
    patterns = layout.message, layout.day, layout.until, layout.markup
    message, day, until, markup = (re.compile(each or "(?!)") for each in patterns)
    calendar, start, size, row = _Calendar(), 0, 0, Row()
    words: list[str] = []  # the lines of the message so far
    for number, line in enumerate(_lines(path), 1):
        found = message.fullmatch(line := markup.sub("", line) if layout.markup else line)
        if words and (found or not layout.until or until.fullmatch(line)):
            yield start, row | {"text": "\n".join(words).strip()}
            words = []
        if found:
            start, size, row = number, 0, found.groupdict("")
            row["time"], words = calendar.dated(row["time"]), [row.get("text", "")]
        elif words:
            words.append(line)
            if (size := size + len(line) + 1) > limits.MAX_CELL:
                raise limits.long_cell(Place(str(path), start))
        elif found := day.fullmatch(line):
            calendar.turn_to(found["date"])
    if words:
        yield start, row | {"text": "\n".join(words).strip()}


class _Calendar:
    """Gives clock times the date that the log last announced."""

    def __init__(self) -> None:
        self._announced, self._yearless, self._is_undated = "", "", False
        self._day: date | None = None

    def turn_to(self, written: str) -> None:
        written = " ".join(part for part in written.split() if ":" not in part)
        if written != self._announced:
            self._announced = written
            try:
                self._day = date(1970, 1, 1) + timedelta(seconds=midnight(written, day_first=True))
            except ValueError:  # its month is in another language, so all we know is that it is new
                self._day = self._day and self._day + timedelta(days=1)

    def dated(self, time: str) -> str:
        if found := _YEARLESS.match(time):
            if found[0] != self._yearless:
                self._yearless = found[0]
                self.turn_to(f"{found[0]} {self._day.year if self._day else _LEAP_YEAR}")
            time = time[found.end() :]
        # A log that begins with no date goes on without, so that all its times compare.
        self._is_undated |= not self._day
        is_clock = ":" in time[:3]
        return f"{self._day} {time}" if is_clock and not self._is_undated else time

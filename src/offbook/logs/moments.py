"""One cell of the `time` column: a number, a clock time or a timestamp.

`datetime` reads the dates. A lenient parser would not do: it swaps day and month, cell by cell,
wherever one order fails.
"""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

HOUR = 3600
DAY = 24 * HOUR

NUMBER, CLOCK = "a number of seconds", "a clock time"
LOCAL, ZONED = "a timestamp with no zone", "a timestamp with a zone"

NUMBERS = {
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
_RESPELLED = [  # forms that are read as another
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\[?(\d{4})\.(\d\d)\.(\d\d)-(\d\d)\.(\d\d)\.(\d\d)\]?", r"\1-\2-\3 \4:\5:\6"),  # Unreal
        (r"\[?(\d{4}[.\d]{6})-(\d\d)\.(\d\d)\.(\d\d)[:.](\d{3})\]?", r"\1 \2:\3:\4.\5"),
        (r"(.{20,40} GMT[-+]\d{4}) \(.*\)", r"\1"),  # JavaScript names the zone
        (r"(\w{3} \w{3} [ \d]?\d) ([\d:]{8}) (\d{4})", r"\1 \3 \2"),  # C puts the year last
        (r"([-/.\d]{8,10}) (\d\d?)\.(\d\d)", r"\1 \2:\3"),  # as in Finland and Denmark
    )
]
_DATES = ("%Y %m %d", "%d%b%Y", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")


class Time(NamedTuple):
    form: str
    seconds: float


class Convention(NamedTuple):
    decimal_mark: str
    day_first: bool


def parse(text: str, convention: Convention) -> Time:
    """Return one cell's time, or raise ValueError."""
    mark = convention.decimal_mark
    if NUMBERS[mark].fullmatch(text):
        number = float(re.sub(rf"[^\deE+{mark}-]", "", text).replace(",", "."))
        if not math.isfinite(number):
            raise ValueError(text)
        return Time(NUMBER, number)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        form = ZONED if moment.tzinfo else LOCAL
        return Time(form, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())

    for pattern, plain in _RESPELLED:
        if found := pattern.fullmatch(text):
            text = found.expand(plain)
    parts = _MOMENT.fullmatch(text)
    if not parts:
        return Time(LOCAL, midnight(text, convention.day_first))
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
        return Time(CLOCK, time)
    form = ZONED if parts["zone"] else LOCAL
    return Time(form, midnight(parts["date"], convention.day_first) + time)


@lru_cache(maxsize=1024)
def midnight(date: str, day_first: bool) -> float:
    """Return when a date starts, in seconds since 1970, or raise ValueError."""
    words = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", "", date.lower())
    words = " ".join(re.split(r"[-/.,\s]+", words)).strip()
    numeric = "%d %m" if day_first else "%m %d"
    for pattern in (f"{numeric} %Y", f"{numeric} %y", *_DATES):
        with suppress(ValueError):
            return datetime.strptime(words, pattern).replace(tzinfo=UTC).timestamp()
    raise ValueError(date)

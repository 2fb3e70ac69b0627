"""Logs as people read them: `role: text` lines, and the form that the papers print.

WAITRESS: "Follow me, please"
WAITRESS GIVES dyn008(Menu) TO CUSTOMER
dyn028(Beer) APPEARS ON bar(Bar)
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from offbook.errors import OffbookError, Place
from offbook.events import WORLD
from offbook.logs import limits
from offbook.logs.columns import Row, Table, tables_of
from offbook.logs.formats import stem, text_lines

_TIME = r"(?:\[(?P<time>\d[^]]{0,40})\]\s*)?"
_NAME = r"[^\W\d][\w.'’#-]{0,30}(?: [\w.'’#-]{1,30}){0,2}"
_SAY = re.compile(
    rf"{_TIME}(?P<role>{_NAME})(?: \(to (?P<to>{_NAME})\))? ?[:：](?!//|(?<=\d:)\d)\s*(?P<text>.*)"
)
_CAPITALS = r"[A-Z][A-Z0-9_]*"
_THING = r"(?P<id>[\w.-]+)\((?P<object>[^()]+)\)"
_TARGET = rf"(?:\s+[A-Z]+\s+(?:[\w.-]+\((?P<target>[^()]+)\)|(?P<whom>{_CAPITALS})))?"
_ACT = re.compile(
    rf"{_TIME}(?P<role>{_CAPITALS})\s+(?P<verb>{_CAPITALS})"
    rf"(?:(?:\s+[A-Z]+)??\s+(?:{_THING}|(?P<who>{_CAPITALS})))?{_TARGET}"
)
_HAPPENING = re.compile(rf"{_TIME}{_THING}\s+(?P<verb>{_CAPITALS}){_TARGET}")
_QUOTED = re.compile('["“].*["”]')
_BREAK = re.compile(r"(-{3,}|={3,})(.*[-=]{3})?")
_DAY = r"\d{1,4}[-/. ]\w{1,9}[-/. ]\d{2,4}"
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?"
# How chat programs head a message, when it is not with `role:`.
_HEADING = re.compile(
    rf"""\[(?:{_DAY},?\s)?{_CLOCK}\]\s\S.* | {_DAY},?\s{_CLOCK}\s\S.*
    | (?:{_CLOCK}\s)?<[^\s<>/]+>\s.+
    | \S.{{0,40}}(?:\s[—–-]\s|\s\s|\s\[)(?:(?:{_DAY},?|Today\sat|Yesterday\sat)\s)?{_CLOCK}\]?""",
    re.VERBOSE,
)
_TITLE_LINES = 5  # that any file may have, however short it is
_COLUMNS = ("session", "time", "kind", "role", "text", "verb", "object", "id", "target", "to")

TRANSCRIPT = "transcript"


def read_transcript(path: Path) -> Iterator[Table]:
    """Without a line of dashes, the rows come with no session."""
    is_divided = any(_BREAK.fullmatch(line.strip()[:200]) for line in text_lines(path))
    return tables_of(path, _rows(path), _COLUMNS if is_divided else _COLUMNS[1:], TRANSCRIPT)


def is_turn(line: str) -> bool:
    return bool(_SAY.fullmatch(line.strip()))


def opens_as_transcript(path: Path) -> bool:
    """Whether a text file starts with people taking turns, in any layout, as notes do not."""
    with suppress(OffbookError):
        lines = [line.strip()[:200] for line in islice(text_lines(path), 200)]
        headings = sum(bool(_HEADING.fullmatch(line)) for line in lines)
        if headings > 1 and 5 * headings >= sum(map(bool, lines)):
            return True
        rows = (_row(line, set()) for line in lines)
        turns = Counter(row["role"].casefold() for row in rows if row)
        return sum(count > 1 for count in turns.values()) > 1 and turns.total() > 2 * len(turns) - 1
    return False


def _rows(path: Path) -> Iterator[tuple[int, Row]]:
    """Yield each row with its line. Lines that are no row continue what was being said."""
    name, number, is_open = stem(path), 0, False
    roles: set[str] = set()
    gaps, unread = _Gaps(), _Unread()
    for line, row, more in _paragraphs(path, roles, gaps, unread):
        if not row:
            is_open = False
            continue
        number, is_open = number + (not is_open), True
        is_quoted = row["role"].isupper() and _QUOTED.fullmatch(row.get("text", ""))
        if more and (row["kind"] == "act" or is_quoted):
            cause = "the line is neither speech nor an act"
            repair = "Write `role: text`, or `ROLE VERB id(Type) TO ROLE`, or put # before it."
            raise OffbookError("bad-transcript", cause, repair, Place(str(path), more[0][0]))
        if row["kind"] == "say":
            said = row["text"][1:-1] if is_quoted else row["text"]
            row["text"] = "\n".join([said, *(text for _, text in more)]).strip()
        yield line, row | {"session": name if number == 1 else f"{name}:{number}"}
    unread.check(path)
    if not number:
        cause = "no line is like `role: text`"
        repair = "Write one turn a line, or leave the file out if it is no transcript."
        raise OffbookError("bad-transcript", cause, repair, Place(str(path)))
    if gaps.may_part_sessions():
        cause = "a blank line here could end a session, or only be a pause"
        repair = "Put a line of --- between sessions, or at the top if the file is one session."
        raise OffbookError("ambiguous-sessions", cause, repair, Place(str(path), gaps.first))


class _Unread:
    """Lines that start no turn are a title or more speech, unless they are most of the talk."""

    def __init__(self) -> None:
        self.turns = self.kept = 0
        self._titles = self._headings = 0
        self._first_title = self._first_heading = 0

    def note(self, number: int, text: str, is_title: bool) -> None:
        if is_title:
            self._titles, self._first_title = self._titles + 1, self._first_title or number
        else:
            self.kept += 1
        if len(text) < 1000 and _HEADING.fullmatch(text):
            self._headings, self._first_heading = self._headings + 1, self._first_heading or number

    def check(self, path: Path) -> None:
        repair = "Write each turn as `role: text`, or convert the file to CSV. # starts a note."
        # The `Guild:` and `Channel:` of a Discord export look like two turns.
        is_all_lost = self._headings and self.turns <= 2 and self._titles > self.turns
        if is_all_lost or self._headings >= max(self.turns * 2 / 3, 2):
            cause = (
                f"{self._headings:,} messages are laid out by a chat program "
                "that Offbook does not know, and would be lost"
            )
            place = Place(str(path), self._first_heading)
            raise OffbookError("mostly-unread", cause, repair, place)
        if self.turns and self._titles > max(self.turns + self.kept, _TITLE_LINES):
            cause = f"{self._titles:,} lines belong to no turn, and only {self.turns:,} start one"
            raise OffbookError("mostly-unread", cause, repair, Place(str(path), self._first_title))


class _Gaps:
    """Blank lines mean nothing, unless they might be all that parts one session from the next."""

    def __init__(self) -> None:
        self.first = 0
        self.is_settled = False  # by a line of dashes, or by a turn that stands alone
        self._run = 0

    def note(self, blank: int) -> None:
        """Note a row, and the blank line just before it, if any."""
        if blank and self._run:
            self.first = self.first or blank
            self.is_settled |= self._run == 1
            self._run = 0
        self._run += 1

    def may_part_sessions(self) -> bool:
        return bool(self.first) and self._run > 1 and not self.is_settled


def _paragraphs(
    path: Path, roles: set[str], gaps: _Gaps, unread: _Unread
) -> Iterator[tuple[int, Row | None, list[tuple[int, str]]]]:
    """Yield each row with the lines that follow it, and None for a break between sessions."""
    start, row, blank, size = 0, None, 0, 0
    more: list[tuple[int, str]] = []
    for number, line in enumerate(text_lines(path), 1):
        text = line.strip()
        if not text or text.startswith(("#", "```")):
            blank = blank if text else number
            continue
        if (found := _row(text, roles)) or _BREAK.fullmatch(text[:200]):
            yield start, row, more
            start, row, more, size = number, found, [], 0
            gaps.note(blank)
            gaps.is_settled |= not found
            unread.turns += bool(found)
        elif not row:
            unread.note(number, text, is_title=True)
        else:
            unread.note(number, text, is_title=False)
            more.append((number, text))
            if (size := size + len(line)) > limits.MAX_CELL:
                raise limits.long_cell(Place(str(path), start))
        blank = 0
    yield start, row, more


def _row(text: str, roles: set[str]) -> Row | None:
    if said := _SAY.fullmatch(text):
        roles.add(said["role"])
        return said.groupdict("") | {"kind": "say"}
    if len(text) > 500 or not (done := _ACT.fullmatch(text) or _HAPPENING.fullmatch(text)):
        return None
    act = {"role": WORLD, "who": ""} | done.groupdict("")
    if not act["id"] and act["role"] not in roles:  # only somebody shouting
        return None
    act["object"] = act["object"] or act.pop("who").lower()
    act["target"] = act["target"] or act.pop("whom").lower()
    return act | {"kind": "act"}

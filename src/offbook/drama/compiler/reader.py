"""The lines of a .beats file and their indentation, before any of them has a meaning."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from offbook.errors import Mistakes, OffbookError, Place, suggest

MAX_NESTING = 40
MAX_LENGTH = 2000  # characters in a line

COMMENT = re.compile(r"(?:^|\s)(?://.*|/\*.*?\*/|<!--.*?-->)")
# Word processors scatter non-breaking spaces. Those of French punctuation are meant.
_STRAY_SPACE = re.compile(r"(?<!«)[\xa0\u202f](?![!?:;»])")
_AUTOCORRECTED = {
    **dict.fromkeys("→\uf0e0", "type ->"),
    **dict.fromkeys("•\uf0b7", "type * for a choice or - for a step"),
    **dict.fromkeys("\u200b\ufeff", "delete this invisible sign"),
}
NAME = r"[^\W\d]\w*"

_ID = re.compile(r"\w[\w.-]*")
_NOTE = re.compile(r"(?:^|\s)(?:\[(?P<option>[^\[\]]*)\]|#(?P<tag>[^\W\d][^\s#\[\]]*))$")
_MORE = re.compile(r"or\s+[\"“]")
_OPTION = re.compile(r"(known\s+to|\S*)\s*(.*)")


class Row(Struct):
    """One line, less its comment, its `[options]` and its `#tags`."""

    text: str
    place: Place
    options: dict[str, str]
    tags: list[str]
    id: str = ""  # given as `#id:name`
    rows: list["Row"] = []  # those indented under it
    more: list["Row"] = []  # those that give it more examples

    def error(self, code: str, cause: str, repair: str) -> OffbookError:
        return OffbookError(code, cause, repair, self.place)

    def at(self, fragment: str) -> Place:
        """Return the place of a piece of this line."""
        place, column = self.place, self.place.source.find(fragment, self.place.column - 1) + 1
        if not fragment or not column:
            return Place(place.file, place.line, source=place.source)
        return Place(place.file, place.line, column, place.source, len(fragment))

    def expect(self, allowed: Collection[str], has_rows: bool = False) -> None:
        """Refuse options, and lines indented under this one, that would have no meaning."""
        for name in self.options.keys() - {*allowed}:
            cause = f"[{name}] is not an option of this line"
            repair = f"{suggest(name, allowed)} For a bracket in a line, write \\["
            raise OffbookError("unknown-option", cause, repair, self.at(f"[{name}"))
        if self.rows and not has_rows:
            cause = "this is indented under a line that holds nothing"
            raise self.rows[0].error("bad-indent", cause, "Line it up with the line above.")

    def number(self, option: str) -> float | None:
        text = self.options.get(option)
        return None if text is None else read_number(text, self.at(text))


def read_number(text: str, place: Place) -> float:
    if not re.fullmatch(r"[-+]?[0-9]{1,9}(\.[0-9]{1,9})?", text):
        raise OffbookError("bad-number", f'"{text}" is not a number', "Write it like: 2.5", place)
    return float(text)


def without_comments(text: str) -> str:
    return COMMENT.sub("", text)


def read_rows(file: str, text: str, mistakes: Mistakes) -> list[Row]:
    """Return a file's outermost lines. Those that cannot be read are noted, and left out."""
    outline = _Outline()
    for number, source in enumerate(text.split("\n"), 1):
        with mistakes.noting():
            if row := _row(source, Place(file, number)):
                outline.add(row)
    return outline.top


def _row(source: str, place: Place) -> Row | None:
    if len(source) > MAX_LENGTH:
        cause = f"the line is over {MAX_LENGTH} characters long"
        raise OffbookError("too-long", cause, "Split it.", place)
    source = unicodedata.normalize("NFC", source)  # as a Mac may not have saved it
    if not (content := _STRAY_SPACE.sub(" ", without_comments(source)).strip()):
        return None
    margin = len(source) - len(source.lstrip())
    row = split_notes(content, Place(place.file, place.line, margin + 1, source, len(content)))
    if typed := _AUTOCORRECTED.get(content[0]):
        cause = f'a word processor has put "{content[0]}" (U+{ord(content[0]):04X}) here'
        raise row.error("bad-line", cause, f"Turn off its autocorrection, and {typed}.")
    return row


class _Outline:
    def __init__(self) -> None:
        self.top: list[Row] = []
        self._levels: list[tuple[int, list[Row]]] = [(0, self.top)]
        self._last: Row | None = None

    def add(self, row: Row) -> None:
        """A line of options alone belongs to the one above, and so does `or "an example"`."""
        last, levels = self._last, self._levels
        indent = len(row.place.source[: row.place.column - 1].expandtabs(4))
        is_example = last and last.text.startswith(("on ", "*")) and _MORE.match(row.text)
        if last and (is_example or not row.text):
            if twice := last.options.keys() & row.options.keys():
                raise _given_twice(min(twice), row)
            last.options |= row.options
            last.tags += row.tags
            last.id = row.id or last.id
            last.more += [row] if is_example else []
            return
        if last and indent > levels[-1][0]:
            if len(levels) >= MAX_NESTING:
                raise row.error("too-deep", f"lines nest over {MAX_NESTING} deep", "Add a beat.")
            levels.append((indent, last.rows))
        depth = max(at for at, (own, _) in enumerate(levels) if own <= indent)
        if indent != levels[depth][0]:
            cause = "this line is indented like none of those above it"
            raise row.error("bad-indent", cause, "Line it up with the lines that it follows.")
        del levels[depth + 1 :]
        levels[-1][1].append(row)
        self._last = row


def every_row(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        yield row
        yield from every_row(row.rows)


def split_notes(text: str, place: Place) -> Row:
    """Take the options and tags off the end of a line."""
    row = Row(text, place, {}, [])
    while note := _NOTE.search(row.text):
        row.text = row.text[: note.start()].rstrip()
        if (tag := note["tag"]) and tag.startswith("id:"):
            row.id = tag.removeprefix("id:")
            if not _ID.fullmatch(row.id):
                raise row.error("bad-id", f'"{row.id}" cannot be an id', "Write it like: #id:ale")
        elif tag:
            row.tags.insert(0, tag)
        elif option := _OPTION.fullmatch(note["option"].strip()):
            if (name := " ".join(option[1].split())) in row.options:
                raise _given_twice(name, row)
            row.options[name] = option[2]
    return row


def _given_twice(option: str, row: Row) -> OffbookError:
    return row.error("duplicate-option", f"[{option}] is given twice", "Join them, or remove one.")

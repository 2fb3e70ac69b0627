"""The lines of a .beats file and their indentation, before any of them has a meaning."""

import re
import unicodedata
from collections.abc import Collection

from msgspec import Struct

from offbook.errors import OffbookError, Place, suggest

MAX_NESTING = 40
MAX_LENGTH = 2000  # characters in a line

_COMMENT = re.compile(r"(?:^|\s)(?://.*|/\*.*?\*/|<!--.*?-->)")
# Word processors scatter non-breaking spaces. Those of French punctuation are meant.
_STRAY_SPACE = re.compile(r"(?<!«)[\xa0\u202f](?![!?:;»])")
_AUTOCORRECTED = {
    **dict.fromkeys("→\uf0e0", "type ->"),
    **dict.fromkeys("•\uf0b7", "type * for a choice or - for a step"),
    **dict.fromkeys("\u200b\ufeff", "delete this invisible sign"),
}
_ID = re.compile(r"\w[\w.-]*")
_NOTE = re.compile(r"(?:^|\s)(?:\[(?P<option>[^\[\]]*)\]|#(?P<tag>[^\W\d][^\s#\[\]]*))$")
_OPTION = re.compile(r"(known\s+to|\S*)\s*(.*)")


class Row(Struct):
    """One line, less its comment, its `[options]` and its `#tags`."""

    text: str
    place: Place
    options: dict[str, str]
    tags: list[str]
    id: str = ""  # given as `#id:name`
    rows: list["Row"] = []  # those indented under it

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
    return _COMMENT.sub("", text)


def read_rows(file: str, text: str) -> list[Row]:
    """Return a file's outermost lines. A line of options alone belongs to the one above."""
    top: list[Row] = []
    levels: list[tuple[int, list[Row]]] = [(0, top)]
    last = None
    for number, source in enumerate(text.split("\n"), 1):
        if len(source) > MAX_LENGTH:
            cause = f"the line is over {MAX_LENGTH} characters long"
            raise OffbookError("too-long", cause, "Split it.", Place(file, number))
        source = unicodedata.normalize("NFC", source)  # as a Mac may not have saved it
        if not (content := _STRAY_SPACE.sub(" ", without_comments(source)).strip()):
            continue
        margin = source[: len(source) - len(source.lstrip())]
        row = split_notes(content, Place(file, number, len(margin) + 1, source, len(content)))
        if typed := _AUTOCORRECTED.get(content[0]):
            cause = f'a word processor has put "{content[0]}" (U+{ord(content[0]):04X}) here'
            raise row.error("bad-line", cause, f"Turn off its autocorrection, and {typed}.")
        if not row.text and last:
            if twice := last.options.keys() & row.options.keys():
                raise _given_twice(min(twice), row)
            last.options |= row.options
            last.tags += row.tags
            last.id = row.id or last.id
            continue
        indent = len(margin.expandtabs(4))
        if last and indent > levels[-1][0]:
            levels.append((indent, last.rows))
        while indent < levels[-1][0]:
            levels.pop()
        if indent != levels[-1][0]:
            cause = "this line is indented like none of those above it"
            raise row.error("bad-indent", cause, "Line it up with the lines that it follows.")
        if len(levels) > MAX_NESTING:
            raise row.error("too-deep", f"lines nest over {MAX_NESTING} deep", "Add a beat.")
        levels[-1][1].append(row)
        last = row
    return top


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

"""The words of a line: its variants, and the values in them."""

import re
from collections.abc import Iterator

from offbook.drama.compiler.names import Names
from offbook.drama.compiler.reader import Row
from offbook.drama.script import Value

_PIECE = re.compile(
    r"\\(?P<escaped>.)|\{(?P<value>[^{}]*)\}|(?P<brace>[{}])|(?P<plain>[^\\{}]+|\\)"
)
_BAR = re.compile(r"(?<!\\)\|")


def variants(text: str) -> list[str]:
    return [each.strip() for each in _BAR.split(text)]


def parts(text: str, row: Row, names: Names) -> tuple[str | Value, ...]:
    """Return a wording as plain text and `{values}`."""
    if not text:
        raise row.error("empty-line", "there is nothing to say here", "Add words, or remove it.")
    return tuple(_parts(text, row, names))


def _parts(text: str, row: Row, names: Names) -> Iterator[str | Value]:
    plain = ""
    for piece in _PIECE.finditer(text):
        if brace := piece["brace"]:
            repair = f"Write a value like {{gold}}, and a plain brace as \\{brace}"
            raise row.error("unclosed", f'this "{brace}" has no partner', repair)
        if (written := piece["value"]) is None:
            plain += piece["escaped"] or piece["plain"]
            continue
        yield from filter(None, [plain])
        yield Value(names.value(written, row.at(written)), written.strip())
        plain = ""
    yield from filter(None, [plain])

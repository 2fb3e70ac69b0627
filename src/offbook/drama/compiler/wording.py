"""The words of a line: its variants, and the values and conditional words in them."""

import re
from collections.abc import Iterator

from offbook.drama.compiler.names import Names
from offbook.drama.compiler.reader import Row
from offbook.drama.script import Value, Wording
from offbook.facts.language import Either

MAX_CONDITIONS = 4  # in a line: each doubles what is to be voiced and translated

# A backslash makes a sign plain. Before a letter it is itself, but for the line break.
_ESCAPE = re.compile(r"\\([\W_n])")
_CONDITION = re.compile(r"(?<!\\)\{[^{}]*:")
TEST = re.compile(r"""((?:"[^"]*"|'[^']*'|“[^”]*”|[^:"'“{}])*):(.*)""")


def variants(text: str) -> list[str]:
    return [each.strip() for each in _split(text)]


def parts(text: str, row: Row, names: Names) -> Wording:
    """Return a wording as plain text and `{values}`."""
    if not text:
        raise row.error("empty-line", "there is nothing to say here", "Add words, or remove it.")
    if len(_CONDITION.findall(text)) > MAX_CONDITIONS:
        cause = f"a line can have {MAX_CONDITIONS} conditions in it at most"
        raise row.error("too-long", cause, "Split it in two.")
    return tuple(_parts(text, row, names))


def _parts(text: str, row: Row, names: Names) -> Iterator[str | Value]:
    start, signs = 0, [(at, sign) for at, sign in outermost(text) if sign != "|"]
    for number, (at, sign) in enumerate(signs):
        if sign != "{}"[number % 2] or (sign == "{" and number == len(signs) - 1):
            repair = f"Write a value like {{gold}}, and a plain brace as \\{sign}"
            raise row.error("unclosed", f'this "{sign}" has no partner', repair)
        piece, start = text[start:at], at + 1
        yield from [_value(piece, row, names)] if sign == "}" else _plain(piece)
    yield from _plain(text[start:])


def _plain(text: str) -> list[str]:
    return [_ESCAPE.sub(lambda found: found[1].replace("n", "\n"), text)] if text else []


def _value(text: str, row: Row, names: Names) -> Value:
    if not (test := TEST.fullmatch(text)):
        if len(_split(text)) > 1:
            repair = "Choose by a condition, like {n == 1: coin|coins}, or vary the whole line."
            raise row.error("bad-value", f'"{text}" is not a value', repair)
        return Value(names.value(text.strip(), row.at(text.strip())), text.strip())
    if len(options := variants(test[2])) > 2:
        cause, repair = "a condition chooses between two wordings", "Put another inside the second."
        raise row.error("bad-value", cause, repair)
    condition = names.condition(written := test[1].strip(), row.at(written))
    wordings = (tuple(_parts(each, row, names)) for each in [*options, ""][:2])
    return Value(Either(condition, "true", ""), text.strip(), tuple(wordings))


def _split(text: str) -> list[str]:
    bars = [at for at, sign in outermost(text) if sign == "|"]
    return [text[start + 1 : end] for start, end in zip([-1, *bars], [*bars, None], strict=True)]


def outermost(text: str) -> Iterator[tuple[int, str]]:
    """Yield each brace and bar that is inside no braces, with its position."""
    depth = 0
    for found in re.finditer(r"\\.|[{}|]", text):
        depth -= found[0] == "}" and depth > 0
        if not depth and len(found[0]) == 1:
            yield found.start(), found[0]
        depth += found[0] == "{"

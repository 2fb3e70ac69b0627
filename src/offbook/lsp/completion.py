"""What could be typed at a place.

A stand-in word is put there, and the file's own reader says what a name could mean in its place.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from offbook.drama.compiler.compile import HEADING
from offbook.drama.compiler.reader import NAME
from offbook.drama.script import PLAYER, SPEAKER
from offbook.lsp.index import GIVEN, OF_STORY, OF_THINGS, Index
from offbook.lsp.mentions import Kind, Mention
from offbook.lsp.reading import read
from offbook.rules.book import STANDARD_FILE

_STAND_IN = "x_being_typed"
_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"'}
_LONGEST = 200  # characters of a name


class Suggestion(NamedTuple):
    name: str
    kind: Kind


def suggestions(index: Index, file: str, offset: int) -> tuple[int, list[Suggestion]]:
    """Return where the word before `offset` begins, and what could stand there, the best first."""
    text = index.texts[file]
    start = offset - len(re.split(r"\W", text[max(offset - _LONGEST, 0) : offset])[-1])
    for attempt in _attempts(file, text[:start], re.sub(r"\A\w+", "", text[offset:])):
        for mention in read(file, attempt, index.declared).mentions:
            if mention.name == _STAND_IN and mention.role != "declares":
                names = (
                    Suggestion(name, kind)
                    for kind in mention.slot.offers
                    for name in _names(index, file, kind, mention)
                )
                return start, [*dict.fromkeys(names)]
    return start, []


def _attempts(file: str, before: str, after: str) -> Iterator[str]:
    """Yield the text as it stands, and then as it would be if its line were finished here."""
    rest_of_line, _, below = after.partition("\n")
    unclosed = before.rpartition("\n")[2]
    if file.lower().endswith(".beats"):  # one beat is enough to read, however long the script
        headings = (x.start() for x in re.finditer("(?m)^==.*", before) if HEADING.fullmatch(x[0]))
        before, below = before[max(headings, default=0) :], ""
    elif file.lower().endswith(".rules"):
        unclosed = before[max(before.rfind("\n("), 0) :]
        before, below = unclosed, ""
    for finish in ("", " = 0", "()"):  # what the left side of an effect still lacks
        yield f"{before}{_STAND_IN}{finish}{rest_of_line}\n{below}"
        yield f"{before}{_STAND_IN}{finish}{_closers(unclosed)}\n{below}"


def _closers(text: str) -> str:
    due: list[str] = []
    for sign in text:
        if due and sign == due[-1]:
            due.pop()
        elif sign in _CLOSERS:
            due.append(_CLOSERS[sign])
    return "".join(reversed(due))


def _names(index: Index, file: str, kind: Kind, mention: Mention) -> list[str]:
    is_rules = file.lower().endswith(".rules")
    given = [x for x in index.uses if x.symbol.kind == kind and x.mention.role != "uses"]
    # The library's acts are for everyone. Its other names are its own workings.
    given = [x for x in given if x.file != STANDARD_FILE or kind == "act"]
    names = [x.symbol.name for x in given]
    match kind:
        case "parameter":
            return [*mention.parameters.names]
        case "variable":
            alike = [x.symbol.name for x in given if bool(x.mention.owner) == bool(mention.owner)]
            own = [x.symbol.name for x in given if x.mention.owner == mention.owner]
            return [*own, *alike, *(OF_THINGS if mention.owner else OF_STORY)]
        case "act" if is_rules:
            return [x.mention.template.format(new=x.symbol.name) for x in given]
        case "character" if not is_rules:
            names += [] if SPEAKER in map(str.casefold, names) else [SPEAKER]
            names += [] if mention.slot.tries == ("character",) else [PLAYER]
        case _:
            names += [x for x in GIVEN.get(kind, ()) if x != "END" and (is_rules or x[0] != "_")]
    return [x for x in names if is_rules or re.fullmatch(NAME, x)]

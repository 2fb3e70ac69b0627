"""The extraction and construction patterns: those shipped, and the author's own."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from offbook.errors import OffbookError, Place
from offbook.lore.build.trex import Trex, parse_trex


class WrittenPattern(Struct, frozen=True, forbid_unknown_fields=True):
    match: str = ""
    question: str = ""
    answer: str = "{*1}"
    kind: str = "argument"
    weight: Annotated[float, Meta(ge=-1e6, le=1e6)] = 1.0
    off: bool = False


@dataclass(frozen=True)
class Pattern:
    name: str
    kind: str
    weight: float
    match: Trex
    question: Trex
    answer: Trex
    is_own: bool  # the author wrote it


def patterns(own: Mapping[str, WrittenPattern], place: Callable[[str], Place]) -> list[Pattern]:
    """Return the patterns in force. An author's takes the place of a shipped one of its name."""
    text = files(__package__).joinpath("patterns.toml").read_text("utf-8")
    written = msgspec.convert(tomllib.loads(text), dict[str, WrittenPattern]) | dict(own)
    return [
        _compile(name, pattern, place(name) if name in own else Place("patterns.toml"), name in own)
        for name, pattern in written.items()
        if not pattern.off
    ]


def _compile(name: str, written: WrittenPattern, place: Place, is_own: bool) -> Pattern:
    texts = (written.match, written.question, written.answer)
    match, question, answer = (parse_trex(text, place) for text in texts)
    if missing := (question.captures() | answer.captures()) - match.captures():
        cause = f'the pattern "{name}" uses {min(missing)}, which its match does not capture'
        raise OffbookError("bad-pattern", cause, "Capture it in `match`.", place)
    if not match.capture or question.capture != match.capture:
        cause = f'the question of "{name}" is not built on the clause that it matches'
        raise OffbookError("bad-pattern", cause, "Begin both with {*0.", place)
    return Pattern(name, written.kind, written.weight, match, question, answer, is_own)

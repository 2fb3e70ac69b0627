"""Recorded lines, each bound to the things and values of its scene."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from offbook.moves.amounts import last_named, latest
from offbook.moves.binding import Binder, Bound, Values
from offbook.moves.learn.recordings import Recording, Walk
from offbook.moves.learn.wording import template_of
from offbook.moves.reading import known_wording, terms_of

Terms = tuple[str, ...]


class Line(NamedTuple):
    role: str
    text: str
    bound: Bound
    wording: list[str]  # with slots, and without the words that the story does not keep
    terms: Terms
    template: str  # its text with slots, or nothing if it cannot be said in another scene
    worded: str  # how it named its thing
    last: float  # the `latest` amount before it


Lines = list[list[Line | None]]  # for each row of each recording


@dataclass
class LineMaker:
    binder: Binder
    vocabulary: Container[str]

    def line(self, role: str, text: str, values: Values, last: Mapping[str, float]) -> Line:
        bound = self.binder.bind(role, self.binder.names.hear(text), values, last)
        wording = known_wording(bound, self.vocabulary)
        template = ("", "") if self.binder.stale(role, bound) else template_of(text, bound, values)
        return Line(role, text, bound, wording, (*terms_of(wording),), *template, latest(last))

    def lines(self, recording: Recording) -> list[Line | None]:
        walk, lines = Walk(recording), list[Line | None]()
        for _, (event, _, _) in walk:
            role, line = event.role or "", None
            if not event.verb:
                last = last_named(walk.thread.amounts, role)
                line = self.line(role, event.text or "", walk.values, last)
                walk.thread.add_amount(role, line.bound.amount)
            lines.append(line)
        return lines

"""Recorded lines, each bound to the things and values of its scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from offbook.memory.thread.learn.recordings import Recording, Walk
from offbook.memory.thread.learn.wording import template_of
from offbook.memory.thread.reading import Binder, Bound, Values, known_wording, terms_of

Evidence = Callable[[str], Sequence[str]]  # the discourse acts that written rules find in a line
Terms = tuple[str, ...]


class Line(NamedTuple):
    role: str
    text: str
    bound: Bound
    wording: list[str]  # with slots, and without the words that the story does not keep
    acts: Sequence[str]
    terms: Terms
    template: str  # its text with slots, or nothing if it cannot be said in another scene
    worded: str  # how it named its thing


Lines = list[list[Line | None]]  # for each row of each recording


@dataclass
class LineMaker:
    binder: Binder
    vocabulary: Mapping[str, int]
    evidence: Evidence

    def line(self, role: str, text: str, values: Values) -> Line:
        bound, acts = (
            self.binder.bind(role, *self.binder.names.read(text), values),
            self.evidence(text),
        )
        wording = known_wording(bound, self.vocabulary)
        template = ("", "") if self.binder.stale(role, bound) else template_of(text, bound, values)
        return Line(role, text, bound, wording, acts, (*terms_of(wording), *acts), *template)

    def lines(self, recording: Recording) -> list[Line | None]:
        walk = Walk(recording)
        return [
            None if event.verb else self.line(event.role or "", event.text or "", walk.values)
            for _, (event, _, _) in walk
        ]

"""What stands beside a sentence of lore: its tags, its directives, and the lies that cover it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from offbook.errors import OffbookError, Place
from offbook.lore.build.directives import OF_SENTENCES, Directive

Row = tuple[Place, str, int]  # a line of a file, with its level if it is a heading

_TAG = r"#[^\W\d][^\s#\[\]().,;!?]*+"
_TAGS = re.compile(rf"""(?<=[.!?…"')])(?: {_TAG})++(?= |$)|(?: {_TAG})++(?=[.!?]?$)""")
_GOES_ON = re.compile(rf"(?:[-+*] +)?@(?:{'|'.join(OF_SENTENCES)})\b", re.I)
_STRUCTURE = re.compile(r"(?:[-+*] +)?[*_`]*@|[-+*] ")


@dataclass(eq=False)
class Statement:
    tags: tuple[str, ...] = ()
    directives: list[Directive] = field(default_factory=list)
    lie: "Statement | None" = None  # if it is part of a lie, the first sentence of that
    behind: "list[Statement]" = field(default_factory=list)  # the lies that must break first
    voiced_with: "Statement | None" = None  # the sentence whose `@says` is for this one too
    refusals: list[Directive] = field(default_factory=list)


@dataclass
class Margin:
    """What stands beside one section's sentences, gathered as they are read."""

    lies: list[Statement] = field(default_factory=list)  # that cover the whole topic
    refusals: list[Directive] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    _of_topic: list[Directive] = field(default_factory=list)
    _subject: Statement | None = None  # of the next directive
    _truth: Statement | None = None

    def below(self) -> "Margin":
        """Return the margin of a topic under this one. Lies and refusals hold there, like gates."""
        return Margin([*self.lies], [*self.refusals])

    def add(self, tags: Sequence[tuple[str, ...]]) -> None:
        """Take in true sentences, each with its tags."""
        for own in tags:
            self._subject = self._truth = Statement(own, behind=[*self.lies])
            self.statements.append(self._truth)

    def add_lie(self, tags: Sequence[tuple[str, ...]]) -> None:
        """Take in a lie. A second for the same truth is told once the first has broken."""
        covered = self._truth.behind if self._truth else self.lies
        self._subject = first = Statement(tags[0], behind=[*covered])
        first.lie = first
        rest = (Statement(own, [], first, [*covered], first) for own in tags[1:])
        self.statements += [first, *rest]
        covered.append(first)

    def note(self, directive: Directive) -> None:
        (self._subject.directives if self._subject else self._of_topic).append(directive)

    def close(self) -> None:
        """Share out what was written for the topic, and for a lie and its truth together."""
        if refusals := _named(self._of_topic, "refuse"):
            self.refusals = refusals
        shared = [each for each in self._of_topic if each[0] != "refuse"]
        self._of_topic = []
        truths = [each for each in self.statements if not each.lie]
        if shared and not truths:
            name, _, place = shared[0]
            cause = f"no true sentence stands under this heading for @{name} to belong to"
            raise OffbookError("bad-directive", cause, "Move it under its sentence.", place)
        if says := _named(shared, "says"):
            # A sentence with a lie of its own must not be given away by the topic's voice.
            plain = [
                x for x in truths if x.behind == self.lies and not _named(x.directives, "says")
            ]
            for each in plain:
                each.voiced_with = plain[0]
            for each in plain[:1]:
                each.directives += says
        for first in truths[:1]:
            first.directives += [each for each in shared if each[0] != "says"]
            for lie in (each for each in first.behind if each in self.statements):
                _inherit(lie, shared)
        for each in self.statements:
            refusals = _named(each.directives, "refuse")
            each.refusals = refusals or each.refusals or self.refusals
            for lie in each.behind if refusals else ():
                lie.refusals = _named(lie.directives, "refuse") or refusals
        # What asks for a lie asks for the truth too, once that is open. It never goes the other
        # way, since a question about the truth may give it away.
        asked: set[Statement] = set()
        for each in (x for x in self.statements if x.lie in (None, x)):
            for lie in reversed(
                [x for x in each.behind if x in self.statements and x not in asked]
            ):
                _inherit(each, lie.directives)
            asked.update(() if each.lie else each.behind)


def _named(directives: Iterable[Directive], name: str) -> list[Directive]:
    return [each for each in directives if each[0] == name]


def _inherit(statement: Statement, directives: Sequence[Directive]) -> None:
    own = statement.directives
    own += [each for each in _named(directives, "ask") if each not in own]
    name = "ask" if _named(own, "question") else "question"  # the menu has only one
    questions = ((name, *each[1:]) for each in _named(directives, "question") if each not in own)
    own += [each for each in questions if each not in own]


def untagged(line: str) -> tuple[str, list[tuple[int, list[str]]]]:
    """Return a line without the `#tags` that end its sentences, and where each run of them was."""
    text, found, done = "", [], 0
    for run in _TAGS.finditer(line) if "#" in line else ():
        text, done = text + line[done : run.start()], run.end()
        found.append((len(text) - 1, run[0].replace("#", "").split()))
    return text + line[done:], found


def joined(rows: Iterable[Row]) -> Iterator[Row]:
    """A directive with words goes on in the lines indented under it, or that begin with `|`."""
    held: Row | None = None
    for row in rows:
        place, line, level = row
        is_words = line and not level and not _STRUCTURE.match(line)
        if held and is_words and (line[0] == "|" or _margin(place) > _margin(held[0])):
            held = held[0], f"{held[1]} {line}", 0
            continue
        if held:
            yield held
        held = row if not level and _GOES_ON.match(line) else None
        if not held:
            yield row


def _margin(place: Place) -> int:
    return len(place.source) - len(place.source.lstrip())

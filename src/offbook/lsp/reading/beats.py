"""The names in a .beats file. Its rows are told apart by the compiler's patterns, in its order."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from offbook.drama.compiler.compile import ANYTIME, HEADING, TITLE
from offbook.drama.compiler.declarations import DECLARATION, FUNCTION, PROPERTY
from offbook.drama.compiler.reader import COMMENT, NAME, Row, every_row, read_rows, split_notes
from offbook.drama.compiler.statements import (
    BRANCH,
    CHANGE,
    CHOICE,
    DEED,
    ORDER,
    PAUSE,
    REACTION,
    SEND,
    SPEECH,
    STEP,
)
from offbook.errors import Mistakes, OffbookError, Place
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.mentions import IN_WORLD, Declared, Mention, Parameters, Reading, Slot, as_act
from offbook.lsp.reading.expressions import Expressions

_OPTION = re.compile(r"\[\s*(if|until|on|with|known\s+to)\s+([^\[\]]*)\]")
_CHARACTER = Slot(("character",), ("character",), True)


def read_beats(text: Excerpt, found: Reading, declared: Declared) -> None:
    _Script(text, found, declared).read()


def rows_of(text: str) -> list[Row]:
    """Return a file's outermost rows, however many mistakes it has."""
    return read_rows("", text, Unheard())


class Unheard(Mistakes):
    def add(self, error: OffbookError) -> None:
        """It is for the compiler to report it."""


class _Script:
    def __init__(self, text: Excerpt, found: Reading, declared: Declared) -> None:
        self._found, self._expressions = found, Expressions(found, declared)
        self._rows, self._is_in_beat = rows_of(text.text), False
        self._lines = [line.composed().sub(COMMENT).strip() for line in text.lines()]
        self._numbers = {x.place.line for row in every_row(self._rows) for x in (row, *row.more)}

    def read(self) -> None:
        for row in self._rows:
            if heading := HEADING.fullmatch(row.text):
                self._heading(self._text(row).group(heading, 1))
                self._options(row)
            for each in row.rows if heading else [row]:
                if declaration := DECLARATION.fullmatch(each.text):
                    text = self._text(each).group(declaration, 2)
                    self._declaration(declaration[1], text, each)
                else:
                    self._statement(each, is_outermost=True)
        for number, line in enumerate(self._lines, 1):
            if number not in self._numbers and not _is_notes(line):
                self._found.doubt(line)

    def _text(self, row: Row) -> Excerpt:
        line = self._lines[row.place.line - 1][: len(row.text)]
        return Excerpt(row.text, line.starts, line.ends)

    def _options(self, row: Row) -> None:
        """Read those that end a row, and those on lines of their own below it."""
        for notes in self._notes(row):
            for option in _OPTION.finditer(notes.text):
                text = notes.group(option, 2).strip()
                if option[1] == "on":
                    self._expressions.trigger(text)
                elif option[1] in ("if", "until"):
                    self._expressions.condition(text)
                else:
                    for name in text.all(r"[^,]+"):
                        self._found.add(name.strip(), _CHARACTER)

    def _notes(self, row: Row) -> Iterator[Excerpt]:
        for own in (row, *row.more):
            yield self._lines[own.place.line - 1][len(own.text) :]
            for number in range(own.place.line + 1, len(self._lines) + 1):
                if number in self._numbers:
                    break
                if _is_notes(line := self._lines[number - 1]):
                    yield line

    def _heading(self, text: Excerpt) -> None:
        self._is_in_beat, self._expressions.parameters = text.text != ANYTIME, Parameters()
        if not (title := TITLE.fullmatch(text.text)):
            self._found.doubt(text)
        elif self._is_in_beat:
            self._found.add(text.group(title, 1), Slot.of("beat"), "declares")
            self._parameters(text.group(title, 2))

    def _parameters(self, text: Excerpt) -> None:
        names = list(text.all(NAME))
        own = Parameters(tuple(x.text for x in names), text.span[0] if names else 0)
        self._expressions.parameters, slot = own, Slot.of("parameter")
        self._found.mentions += [
            Mention(x.text, *x.span, slot, "declares", parameters=own) for x in names
        ]

    def _declaration(self, keyword: str, text: Excerpt, row: Row) -> None:
        self._options(row)
        name = text.partition(":")[0].strip()
        if keyword == "thing":
            self._found.add(name, Slot.of("thing"), "declares")
            for inner in row.rows:
                self._property(name.text, self._text(inner))
        elif keyword == "secret":
            self._found.add(name, Slot.of("secret"), "declares")
        elif keyword == "event":
            for event in text.all(NAME):
                self._found.add(event, Slot.of("event"), "declares")
        elif keyword == "feel":
            slot = Slot(("event", "stimulus", "act"), ("act", "event"))
            acts = text.all(rf"(?<![\w.]){NAME}")
            self._found.mentions += [as_act(Mention(x.text, *x.span, slot)) for x in acts]
        elif keyword == "function":
            self._function(text)

    def _property(self, thing: str, text: Excerpt) -> None:
        if not (found := PROPERTY.fullmatch(text.text)):
            self._found.doubt(text)
            return
        span, slot = text.group(found, 1).span, Slot.of("variable")
        self._found.mentions.append(Mention(found[1], *span, slot, "declares", thing))
        if found[1] not in ("name", "plural"):
            self._expressions.value(text.group(found, 2))

    def _function(self, text: Excerpt) -> None:
        if not (found := FUNCTION.fullmatch(text.text)):
            self._found.doubt(text)
            return
        self._found.add(text.group(found, 1), Slot.of("function"), "declares")
        outer = self._expressions.parameters
        self._parameters(text.group(found, 2))
        self._expressions.value(text.group(found, 3))
        self._expressions.parameters = outer

    def _statement(self, row: Row, is_outermost: bool = False) -> None:
        text = self._text(row)
        self._options(row)
        if choice := CHOICE.fullmatch(row.text):
            self._expressions.wording(text.group(choice, 1))
        elif branch := BRANCH.fullmatch(row.text):
            self._expressions.condition(text.group(branch, "test"))
        elif step := STEP.fullmatch(row.text):
            self._found.add(text.group(step, 1), Slot.of("beat"), "declares")
        elif REACTION.fullmatch(row.text):
            self._expressions.trigger(text[2 : len(row.text.removesuffix(":"))])
        elif row.text.startswith("("):
            self._line(text, row.rows)
            return
        elif deed := DEED.fullmatch(row.text):
            self._found.add(text.group(deed, 1), _CHARACTER, "sets")
            for number in (3, 4):
                self._found.add(text.group(deed, number), IN_WORLD)
        elif speech := SPEECH.fullmatch(row.text):
            self._found.add(text.group(speech, "who"), _CHARACTER, "sets")
            self._line(text.group(speech, "words"), row.rows)
            return
        elif not PAUSE.fullmatch(row.text):
            self._instruction(text, is_first=is_outermost and not self._is_in_beat)
        for more in row.more:
            self._expressions.trigger(self._text(more)[2:])
        for inner in row.rows:
            self._statement(inner)

    def _instruction(self, text: Excerpt, is_first: bool) -> None:
        if change := CHANGE.fullmatch(text.text):
            self._expressions.effect(text.group(change, 1), "declares" if is_first else "sets")
        elif send := SEND.fullmatch(text.text):
            self._expressions.arguments(text.group(send, 2))
        elif order := ORDER.fullmatch(text.text):
            slots = {"->": Slot.of("exit", "beat"), "reveal": Slot.of("secret")}
            self._found.add(text.group(order, 2), slots.get(order[1], Slot.of("beat")))
            self._found.add(text.group(order, 3), Slot.of("ending"), "sets")
            self._expressions.arguments(text.group(order, 4))
        else:
            self._found.doubt(text)
            if re.fullmatch(NAME, text.text):  # a speaker, half typed
                self._found.add(text, _CHARACTER)

    def _line(self, words: Excerpt, more: Sequence[Row]) -> None:
        """What is indented under a line is more of its words."""
        pieces = [words]
        for text in map(self._text, every_row(more)):
            pieces += [text[:1].saying(" "), text]
        self._expressions.wording(Excerpt.joined(pieces) if more else words)


def _is_notes(line: Excerpt) -> bool:
    """Whether a line holds nothing but options and tags."""
    with suppress(OffbookError):
        return not split_notes(line.text, Place("")).text
    return False

"""A program as Yarn, in the part of the language that versions 2 and 3 share."""

import re
from collections.abc import Iterable, Iterator

from offbook.export.program import (
    Expression,
    If,
    Jump,
    Menu,
    Option,
    Program,
    Say,
    Set,
    Statement,
    op,
    spelled,
)
from offbook.story.locales.entry import digest

_MARKUP = re.compile(r"[\\{}\[\]#/<>]")
# Without this, all that stands before a colon would be taken for the speaker's name.
_NOBODY = '[character name=""][/character]'


def to_yarn(program: Program) -> str:
    head = [f"<<declare ${name} = {_value(first)}>>" for name, first in program.variables.items()]
    lines = []
    for name, body in program.nodes.items():
        lines += [f"title: {name}", "---", *head, *_Node(name).block(body), "===", ""]
        head = []
    return program.preface + "\n".join(lines)


class _Node:
    def __init__(self, name: str) -> None:
        self._name = name
        self._tags: set[str] = set()

    def block(self, body: Iterable[Statement]) -> Iterator[str]:
        for statement in body:
            match statement:
                case Set(var, value):
                    yield f"<<set ${var.name} to {_value(value)}>>"
                case Say(speaker, text, line_id):
                    tag = f" #line_id:{re.sub(r'[^-A-Za-z0-9_]', '_', line_id)}" if line_id else ""
                    yield f"{_text(text, speaker)} {self._tag(text)}{tag}"
                case Jump(target):
                    yield f"<<jump {target}>>" if target else "<<stop>>"
                case If(branches):
                    for number, (test, inner) in enumerate(branches):
                        opener = f"{'elseif' if number else 'if'} {_value(test)}"
                        yield f"<<{'else' if test is True else opener}>>"
                        yield from (f"    {line}" for line in self.block(inner))
                    yield "<<endif>>"
                case Menu():
                    yield from self._menu(statement)

    def _menu(self, menu: Menu) -> Iterator[str]:
        """Options are shown in the order written, so each question is written for each slot."""
        ranked = [
            Option(each.text, each.node, op("==", slot, number))
            for slot in menu.slots
            for number, each in (menu.ranked or {}).items()
        ]
        for option in (*ranked, *menu.options):
            test = "" if option.when is True else f" <<if {_value(option.when)}>>"
            yield f"-> {_text(option.text)}{test} {self._tag(option.text)}"
            yield f"    <<jump {option.node}>>"

    def _tag(self, text: str) -> str:
        """Return the tag by which Yarn's own translations go: the same in every export."""
        tag = digest(f"{self._name} {text}", 6)
        while tag in self._tags:
            tag = digest(tag, 6)
        self._tags.add(tag)
        return f"#line:{tag}"


def _text(text: str, speaker: str = "") -> str:
    line = f"{speaker.replace(':', '')}: {text}" if speaker else text
    line = _MARKUP.sub(r"\\\g<0>", " ".join(line.split()))
    is_misread = line.startswith(("===", "---")) or (":" in text and not speaker)
    return _NOBODY + line if is_misread else line


def _value(value: Expression) -> str:
    return spelled(value, "$", _numeral, {"floor": "floor", "random": "random_range"})


def _numeral(value: float) -> str:
    """A fraction is a quotient, since some runtimes read only one digit after a decimal point."""
    if value < 0:
        return f"(0 - {_numeral(-value)})"
    whole, _, places = f"{value:.9f}".rstrip("0").partition(".")
    return f"({int(whole + places)} / {10 ** len(places)})" if places else whole

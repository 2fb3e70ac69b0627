"""A program as Yarn, which versions 2 and 3 both compile. To version 2, `#shadow` is any tag."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from offbook.export.program import (
    Expression,
    If,
    Jump,
    Menu,
    Program,
    Say,
    Set,
    Statement,
    Var,
    op,
    spelled,
)
from offbook.story.locales.entry import digest

_MARKUP = re.compile(r"[\\{}\[\]#/<>]")
# Without this, all that stands before a colon would be taken for the speaker's name.
_NOBODY = '[character name=""][/character]'
# Yarn Spinner takes an escaped bracket anywhere but at the start of a line.
_MISREAD = ("===", "---", r"\[", r"\]")
_THEN = Var("then")  # the node of the host's to go on at. Yarn has no return from a jump


def to_yarn(program: Program, prefix: str) -> str:
    """With a `prefix` for its names, it can be one file of a project among others."""
    writer = _Writer(prefix)
    variables = {**program.variables, _THEN.name: ""} if prefix else program.variables
    head = [f"<<declare ${prefix}{name} = {writer.value(x)}>>" for name, x in variables.items()]
    bodies = {}
    # Menus go last, so that the tag to translate and record by is on the line that is spoken.
    for name in sorted(program.nodes, key=lambda name: _has_menu(program.nodes[name])):
        bodies[name] = [*writer.block(program.nodes[name], name)]
    lines = []
    for name in program.nodes:
        lines += [f"title: {prefix}{name}", "---", *head, *bodies[name], "===", ""]
        head = []
    return program.preface + "\n".join(lines)


class _Writer:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._tags: dict[str, str] = {}  # by the line as it is written
        self._taken: set[str] = set()

    def value(self, value: Expression) -> str:
        functions = {"floor": "floor", "random": "random_range"}
        return spelled(value, f"${self._prefix}", _numeral, functions)

    def block(self, body: Iterable[Statement], node: str) -> Iterator[str]:
        for statement in body:
            match statement:
                case Set(var, value):
                    yield f"<<set {self.value(var)} to {self.value(value)}>>"
                case Say(speaker, text, line_id, tags):
                    tag = f" #line_id:{re.sub(r'[^-A-Za-z0-9_]', '_', line_id)}" if line_id else ""
                    tag += "".join(" #" + re.sub(r"[^-\w:.]", "_", each) for each in tags)
                    yield f"{_text(text, speaker)} {self._tag(text, speaker, node)}{tag}"
                case Jump(""):
                    if self._prefix:
                        then = self.value(_THEN)
                        yield from (f'<<if {then} != "">>', f"    <<jump {{{then}}}>>", "<<endif>>")
                    yield "<<stop>>"
                case Jump(target):
                    yield f"<<jump {self._prefix}{target}>>"
                case If(branches):
                    for number, (test, inner) in enumerate(branches):
                        opener = f"{'elseif' if number else 'if'} {self.value(test)}"
                        yield f"<<{'else' if test is True else opener}>>"
                        yield from (f"    {line}" for line in self.block(inner, node))
                    yield "<<endif>>"
                case Menu():
                    yield from self._menu(statement, node)

    def _menu(self, menu: Menu, node: str) -> Iterator[str]:
        """Options are shown in the order written, so each question is written for each slot."""
        ranked = [
            replace(each, when=op("==", slot, number))
            for slot in menu.slots
            for number, each in (menu.ranked or {}).items()
        ]
        for option in (*ranked, *menu.options):
            test = "" if option.when is True else f" <<if {self.value(option.when)}>>"
            words = option.text, option.speaker
            yield f"-> {_text(*words)}{test} {self._tag(*words, node)}"
            yield f"    <<jump {self._prefix}{option.node}>>"

    def _tag(self, text: str, speaker: str, node: str) -> str:
        """Return the tag by which Yarn's own translations go: the same in every export.

        A line that is written again is a shadow of the first, and takes its translation.
        """
        if (line := _text(text, speaker)) in self._tags:
            return f"#shadow:{self._tags[line]}"
        tag = digest(f"{node} {text}", 6)
        while tag in self._taken:
            tag = digest(tag, 6)
        self._taken.add(tag)
        self._tags[line] = self._prefix + tag
        return f"#line:{self._tags[line]}"


def _has_menu(body: Iterable[Statement]) -> bool:
    return any(isinstance(statement, Menu) for statement in body)


def _text(text: str, speaker: str) -> str:
    line = f"{speaker.replace(':', '')}: {text}" if speaker else text
    line = _MARKUP.sub(r"\\\g<0>", " ".join(line.split()))
    is_misread = line.startswith(_MISREAD) or (":" in text and not speaker)
    return _NOBODY + line if is_misread else line


def _numeral(value: float) -> str:
    """A fraction is a quotient, since some runtimes read only one digit after a decimal point."""
    if value < 0:
        return f"(0 - {_numeral(-value)})"
    whole, _, places = f"{value:.9f}".rstrip("0").partition(".")
    return f"({int(whole + places)} / {10 ** len(places)})" if places else whole

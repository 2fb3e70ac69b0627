"""A program as ink."""

import re
from collections.abc import Iterable, Iterator

from offbook.export.program import (
    Expression,
    If,
    Jump,
    Menu,
    Op,
    Option,
    Program,
    Say,
    Set,
    Statement,
    Var,
    by_number,
    identifier,
    op,
    spelled,
)

# Markup anywhere, and what would make a line a choice, a knot or a declaration.
_MARKUP = re.compile(r"[\\{}\[\]|#~/*<>]|^[-+=(]|^(?=VAR|CONST|LIST|INCLUDE|EXTERNAL|TODO).")
_CHOSEN, _NUMBER = Var("chosen"), Var("number")


def to_ink(program: Program, prefix: str) -> str:
    """With a `prefix` for its names, it is a tunnel of another story. With none, it is a story."""
    writer = _Writer(prefix)
    variables = {**program.variables, _CHOSEN.name: 0}
    lines = [f"VAR {prefix}{name} = {writer.value(first)}" for name, first in variables.items()]
    if not prefix:
        lines += ["", f"-> {next(iter(program.nodes))}"]
    for name, body in program.nodes.items():
        lines += ["", f"=== {prefix}{name} ===", *writer.block(body, name)]
    return program.preface + "\n" + "\n".join(lines) + "\n"


class _Writer:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def value(self, value: Expression) -> str:
        return spelled(value, self._prefix, _numeral, {"floor": "FLOOR", "random": "RANDOM"})

    def block(self, body: Iterable[Statement], node: str) -> Iterator[str]:
        for statement in body:
            match statement:
                case Set(var, value):
                    yield f"~ {self.value(var)} = {self.value(value)}"
                case Say(speaker, text, line_id, tags):
                    tag = f" #line_id:{_text(line_id)}" if line_id else ""
                    tag += "".join(f" #{_text(each)}" for each in tags)
                    yield _text(f"{speaker}: {text}" if speaker else text) + tag
                case Jump(""):
                    yield "->->" if self._prefix else "-> END"
                case Jump(target):
                    yield f"-> {self._prefix}{target}"
                case If(branches):
                    yield "{"
                    for test, inner in branches:
                        yield f"- {'else' if test is True else self.value(test)}:"
                        yield from (f"    {line}" for line in self.block(inner, node))
                    yield "}"
                case Menu():
                    yield from self._menu(statement, node)

    def _menu(self, menu: Menu, node: str) -> Iterator[str]:
        """A ranked choice takes its words from a function, and goes by its number to its answer."""
        ranked, value = menu.ranked or {}, self.value
        words, chosen = (self._prefix + identifier(what, node) for what in ("Words", "Chosen"))
        unused = sorted({*range(1, max(ranked, default=0))} - {*ranked})
        for slot in menu.slots if ranked else ():
            tests = [
                op(">", slot, 0),
                op("<=", slot, max(ranked)),
                *(op("!=", slot, n) for n in unused),
            ]
            yield f"+ {{{value(Op('and', (*tests,)))}}} [{{{words}({value(slot)})}}]"
            yield from (f"    ~ {value(_CHOSEN)} = {value(slot)}", f"    -> {chosen}")
        yield from map(self._option, menu.options)
        if ranked:
            jumps = by_number(_CHOSEN, {n: [Jump(each.node)] for n, each in ranked.items()})
            yield from ("", f"=== {chosen} ===", *self.block([*jumps, Jump(node)], node))
            says = by_number(_NUMBER, {n: [Say("", each.text)] for n, each in ranked.items()})
            yield from ("", f"=== function {words}({value(_NUMBER)}) ===", *self.block(says, node))

    def _option(self, option: Option) -> str:
        test = "" if option.when is True else f"{{{self.value(option.when)}}} "
        return f"+ {test}[{_text(option.text)}] -> {self._prefix}{option.node}"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _numeral(value: float) -> str:
    digits = f"{value:.9f}".rstrip("0") if isinstance(value, float) else str(value)
    return digits + "0" * digits.endswith(".")

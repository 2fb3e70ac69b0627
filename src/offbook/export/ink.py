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
_CHOSEN = Var("chosen")


def to_ink(program: Program) -> str:
    lines = [f"VAR {name} = {_value(first)}" for name, first in program.variables.items()]
    lines += [f"VAR {_CHOSEN.name} = 0", "", f"-> {next(iter(program.nodes))}"]
    for name, body in program.nodes.items():
        lines += ["", f"=== {name} ===", *_block(body, name)]
    return program.preface + "\n" + "\n".join(lines) + "\n"


def _block(body: Iterable[Statement], node: str) -> Iterator[str]:
    for statement in body:
        match statement:
            case Set(var, value):
                yield f"~ {var.name} = {_value(value)}"
            case Say(speaker, text, line_id):
                tag = f" #line_id:{_text(line_id)}" if line_id else ""
                yield _text(f"{speaker}: {text}" if speaker else text) + tag
            case Jump(target):
                yield f"-> {target or 'END'}"
            case If(branches):
                yield "{"
                for test, inner in branches:
                    yield f"- {'else' if test is True else _value(test)}:"
                    yield from (f"    {line}" for line in _block(inner, node))
                yield "}"
            case Menu():
                yield from _menu(statement, node)


def _menu(menu: Menu, node: str) -> Iterator[str]:
    """A ranked choice takes its words from a function, and goes by its number to its answer."""
    ranked, words, chosen = menu.ranked or {}, identifier("Words", node), identifier("Chosen", node)
    unused = sorted({*range(1, max(ranked, default=0))} - {*ranked})
    for slot in menu.slots if ranked else ():
        tests = [
            op(">", slot, 0),
            op("<=", slot, max(ranked)),
            *(op("!=", slot, n) for n in unused),
        ]
        yield f"+ {{{_value(Op('and', (*tests,)))}}} [{{{words}({slot.name})}}]"
        yield from (f"    ~ {_CHOSEN.name} = {slot.name}", f"    -> {chosen}")
    yield from map(_option, menu.options)
    if ranked:
        jumps = by_number(_CHOSEN, {number: [Jump(each.node)] for number, each in ranked.items()})
        yield from ("", f"=== {chosen} ===", *_block([*jumps, Jump(node)], node))
        says = by_number(Var("number"), {n: [Say("", each.text)] for n, each in ranked.items()})
        yield from ("", f"=== function {words}(number) ===", *_block(says, node))


def _option(option: Option) -> str:
    test = "" if option.when is True else f"{{{_value(option.when)}}} "
    return f"+ {test}[{_text(option.text)}] -> {option.node}"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _value(value: Expression) -> str:
    return spelled(value, "", _numeral, {"floor": "FLOOR", "random": "RANDOM"})


def _numeral(value: float) -> str:
    digits = f"{value:.9f}".rstrip("0") if isinstance(value, float) else str(value)
    return digits + "0" * digits.endswith(".")

"""What ink and Yarn have in common: variables, conditions, lines, options and jumps."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from offbook.story.locales.entry import digest

MARK = "Exported from Offbook"  # in the first line, so that only such a file is ever replaced

_CHAIN = 4  # tests in a row, past which a choice by number is halved instead


@dataclass(frozen=True)
class Var:
    name: str


@dataclass(frozen=True)
class Op:
    sign: str  # as both languages spell it, or else "floor" or "random"
    operands: "tuple[Expression, ...]"


Constant = bool | int | float | str
Expression = Constant | Var | Op


@dataclass(frozen=True)
class Set:
    var: Var
    value: Expression


@dataclass(frozen=True)
class If:
    branches: "Sequence[tuple[Expression, Sequence[Statement]]]"  # a last test of True is `else`


@dataclass(frozen=True)
class Say:
    speaker: str  # empty for narration
    text: str
    line_id: str = ""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Jump:
    node: str  # empty ends the story


@dataclass(frozen=True)
class Option:
    text: str
    node: str
    when: Expression = True
    speaker: str = ""  # who says these same words, if it is chosen


@dataclass(frozen=True)
class Menu:
    """Each of `slots` holds the number of one of `ranked`, or else 0. `options` come after them."""

    options: Sequence[Option]
    slots: Sequence[Var] = ()
    ranked: Mapping[int, Option] | None = None


Statement = Set | If | Say | Jump | Menu


@dataclass(frozen=True)
class Program:
    title: str
    left_out: Sequence[str]
    variables: Mapping[str, Constant]  # with their first values
    nodes: Mapping[str, Sequence[Statement]]  # the first is where play starts

    @property
    def preface(self) -> str:
        """The comment at the top, which both languages write alike."""
        lines = [f"{MARK}: {self.title}", "Edit the story and export again, and not this file."]
        lines += ["", "Not carried over:", *(f"- {each}" for each in self.left_out)]
        return "".join(f"// {' '.join(line.split())}".rstrip() + "\n" for line in lines)


def identifier(*parts: str) -> str:
    """Return a name that both languages allow, and that other parts seldom get."""
    name = "_".join(parts).replace("-", "_")
    plain = re.sub(r"[^A-Za-z0-9_]", "", name)
    return name if plain == name else f"{plain}_{digest(name, 3)}"


def prefix_of(name: str) -> str:
    """Return what stands before each name in a file of this name, to keep it from a host's."""
    prefix = identifier(*re.split(r"[\s.]+", name))
    return f"{prefix}_" if prefix[:1].isalpha() else f"story_{prefix}_"


def op(sign: str, *operands: Expression) -> Op:
    return Op(sign, operands)


def all_of(tests: Iterable[Expression]) -> Expression:
    return _joined("and", True, tests)


def any_of(tests: Iterable[Expression]) -> Expression:
    return _joined("or", False, tests)


def not_(test: Expression) -> Expression:
    return not test if isinstance(test, bool) else op("not", test)


def when(test: Expression, *body: Statement) -> list[Statement]:
    return first_of([(test, body)])


def first_of(branches: Iterable[tuple[Expression, Sequence[Statement]]]) -> list[Statement]:
    """Return what runs the first branch whose test holds, less all that can never run."""
    live = []
    for test, body in branches:
        if test is not False:
            live.append((test, body))
        if test is True:
            break
    while live and not live[-1][1]:
        live.pop()
    return [] if not live else [*live[0][1]] if live[0][0] is True else [If(live)]


def by_number(var: Var, bodies: Mapping[int, Sequence[Statement]]) -> list[Statement]:
    """Return what runs the body of the number in a variable. Neither language has arrays."""
    numbers = sorted(bodies)
    if len(numbers) <= _CHAIN:
        return first_of((op("==", var, number), bodies[number]) for number in numbers)
    middle = len(numbers) // 2
    low, high = (
        by_number(var, {number: bodies[number] for number in half})
        for half in (numbers[:middle], numbers[middle:])
    )
    return first_of([(op("<", var, numbers[middle]), low), (True, high)])


def spelled(
    value: Expression, sigil: str, numeral: Callable[[float], str], functions: Mapping[str, str]
) -> str:
    """Return an expression's text, given how a language writes variables, numbers and calls."""
    match value:
        case Var(name):
            return sigil + name
        case Op(sign, operands):
            texts = [(spelled(x, sigil, numeral, functions), isinstance(x, Op)) for x in operands]
            if sign in functions:
                return f"{functions[sign]}({', '.join(text for text, _ in texts)})"
            inner = [f"({text})" if is_compound else text for text, is_compound in texts]
            return f"not {inner[0]}" if sign == "not" else f" {sign} ".join(inner)
        case bool():
            return str(value).lower()
        case str():
            return f'"{value}"'
        case _:
            return numeral(value)


def paragraphs(text: str) -> list[str]:
    """Return a text as lines. A single line break in an author's file is only wrapping."""
    return [line for each in re.split(r"\n\s*\n", text) if (line := " ".join(each.split()))]


def _joined(sign: str, neutral: bool, tests: Iterable[Expression]) -> Expression:
    left = [test for test in dict.fromkeys(tests) if test is not neutral]
    if any(isinstance(test, bool) for test in left):
        return not neutral
    return neutral if not left else left[0] if len(left) == 1 else Op(sign, tuple(left))

"""Template expressions, and whether a line matches one.

`step` takes every gap at which an expression may start and returns every gap at which it may end.
Each part of a template is stepped through once, so no template can make matching backtrack.
"""

from collections.abc import Iterator

from msgspec import Struct

from offbook.facts.arithmetic import equal
from offbook.facts.language import Variable
from offbook.facts.store import Atom
from offbook.rules.line import Line, Span


class Expression(Struct, frozen=True, tag=True, array_like=True, gc=False):
    def step(self, line: Line, starts: int) -> int:
        raise NotImplementedError

    def children(self) -> "tuple[Template, ...]":
        return ()


class Group(Expression, frozen=True):
    parts: "tuple[Template, ...]"

    def children(self) -> "tuple[Template, ...]":
        return self.parts


class Wrapper(Expression, frozen=True):
    """Unless it says otherwise, matches what its part does."""

    part: "Template"

    def step(self, line: Line, starts: int) -> int:
        return self.part.step(line, starts)

    def children(self) -> "tuple[Template, ...]":
        return (self.part,)


class Word(Expression, frozen=True):
    word: str

    def step(self, line: Line, starts: int) -> int:
        return (starts & line.where.get(self.word, 0)) << 1


class AnyWord(Expression, frozen=True):
    """`?`"""

    def step(self, line: Line, starts: int) -> int:
        ends = (starts & ~line.last) << 1
        return ends | (ends & line.joined) << 1


class AnyWords(Expression, frozen=True):
    """`*`"""

    def step(self, line: Line, starts: int) -> int:
        return starts and 2 * line.last - (starts & -starts)


class Spanned(Expression, frozen=True):
    """`@list`, `<word:N>` or `{fact ?arg}`. Arguments left off the end may be anything."""

    name: str
    args: tuple[Atom | Variable, ...] = ()

    def step(self, line: Line, starts: int) -> int:
        ends = 0
        for span in line.find(self.name):
            if starts >> span.start & 1 and self.accepts(span):
                ends |= 1 << span.end
        return ends

    def accepts(self, span: Span) -> bool:
        for wanted, arg in zip(self.args, span.args, strict=False):
            if not (isinstance(wanted, Variable) or equal(wanted, arg)):
                return False
        return len(self.args) <= len(span.args)


class Series(Group, frozen=True):
    """`(x y)`. With no parts it takes no words, so `[x]` is a choice of `x` and that."""

    def step(self, line: Line, starts: int) -> int:
        for part in self.parts:
            if not (starts := part.step(line, starts)):
                break
        return starts


class Choice(Group, frozen=True):
    """`(x | y)`"""

    def step(self, line: Line, starts: int) -> int:
        ends = 0
        for part in self.parts:
            ends |= part.step(line, starts)
        return ends


class Occurs(Group, frozen=True):
    """`(tand x y)`: a stretch in which every part is found. `tor` and `toc` have one part."""

    def step(self, line: Line, starts: int) -> int:
        if not starts:
            return 0
        # A stretch can always grow, so only the first start and each part's first end matter.
        ends = anywhere = 2 * line.last - (starts & -starts)
        for part in self.parts:
            found = part.step(line, anywhere)
            if not found:
                return 0
            ends &= -(found & -found)
        return ends


class Absent(Wrapper, frozen=True):
    """`(tnot x)`. It looks at the likeliest reading, or `well` would rule out `(tnot will)`."""

    def step(self, line: Line, starts: int) -> int:
        return 0 if self.part.step(line.as_typed(), 2 * line.last - 1) else starts


class Retracting(Wrapper, frozen=True):
    """`-x`"""


class Capture(Wrapper, frozen=True):
    """`?name:x`, which binds the words that `x` matched."""

    variable: str


class Shared(Wrapper, frozen=True):
    """An expression that several templates hold, and that a line is matched against once."""

    number: int
    reads_facts: bool

    def step(self, line: Line, starts: int) -> int:
        key = self.number, starts, line.facts_added if self.reads_facts else 0
        ends = line.matched.get(key)
        if ends is None:
            ends = line.matched[key] = self.part.step(line, starts)
        return ends


Template = (
    Word
    | AnyWord
    | AnyWords
    | Spanned
    | Series
    | Choice
    | Occurs
    | Absent
    | Retracting
    | Capture
    | Shared
)

NOTHING = Series(())


def matches(template: Template, line: Line) -> bool:
    """Return whether a template covers the line, taking each variable as a wildcard."""
    return template.step(line, 1) >= line.last


def walk(template: Template, negated: bool = True) -> Iterator[Template]:
    """Yield a template and all its parts, those under `tnot` only if `negated`."""
    stack = [template]
    while stack:
        yield (node := stack.pop())
        if negated or not isinstance(node, Absent):
            stack += reversed(node.children())


def variables(node: Template) -> list[str]:
    """Return the variables that this expression itself binds."""
    if isinstance(node, Spanned):
        return [arg.name for arg in node.args if isinstance(arg, Variable)]
    return [node.variable] if isinstance(node, Capture) else []

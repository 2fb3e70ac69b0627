"""What a script declares for the whole story: its things, and its functions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from offbook.drama.compiler.reader import NAME, Row, every_row, read_rows
from offbook.drama.script import PLAYER, SPEAKER, Thing
from offbook.errors import Mistakes, OffbookError
from offbook.facts.grammar import tree_of
from offbook.facts.parse import BUILT_IN, Function, Scope
from offbook.facts.store import STORY
from offbook.words.plurals import plural_of
from offbook.words.tokens import plain_words

DECLARATION = re.compile(r"(arc|feel|event|secret|thing|function)\s+(.+)")
PARAMETERS = rf"\(\s*((?:{NAME}\s*(?:,\s*{NAME}\s*)*)?)\)"

FUNCTION = re.compile(rf"({NAME})\s*{PARAMETERS}\s*=\s*(.*)")
PROPERTY = re.compile(rf"(?:~\s*)?({NAME})\s*=\s*(.*)")
_QUOTED = re.compile(r"""["'“‘](.*\S.*)["'”’]""")
_MAY_BE_THINGS = ("text", "name", "variable", "lookup", "call", "either")
_OWNER = re.compile(rf"({NAME})\.{NAME}")


class Declarations:
    def __init__(self, rows: Sequence[Row], mistakes: Mistakes) -> None:
        """`rows` are the outermost lines of every file."""
        self.things: dict[str, Thing] = {}
        self.values: list[tuple[str, str, str, Row]] = []  # thing, variable, its first value
        self.functions: dict[str, Function] = {}
        self._rows, self._mistakes = rows, mistakes
        for row, text in declared(rows, "thing"):
            with mistakes.noting():
                self._thing(row, text)
        for row, text in declared(rows, "function"):
            with mistakes.noting():
                self._function(row, text)

    @classmethod
    def of(cls, files: Mapping[str, str]) -> "Declarations":
        """Return what can be read of them. It is for the compiler to report mistakes."""
        unheard = Mistakes()
        rows = [row for file, text in files.items() for row in read_rows(file, text, unheard)]
        return cls(
            [x for row in rows for x in (row, *(row.rows * row.text.startswith("==")))], unheard
        )

    def scope(self, cast: Iterable[str] = ()) -> Scope:
        things = {name: name for name in (*self.things, *cast)}
        return Scope(self.functions, things, self._holders() - {*things})

    def _thing(self, row: Row, text: str) -> None:
        row.expect((), has_rows=True)
        name, _, others = map(str.strip, text.partition(":"))
        if not re.fullmatch(NAME, name) or name in (PLAYER, SPEAKER, STORY):
            repair = "Use letters, digits and _, like: thing kings_ale: King's Ale, beer"
            raise row.error("bad-name", f'"{name}" cannot be the name of a thing', repair)
        if earlier := self.things.get(name):
            cause = f'"{name}" is also the name of the thing at {earlier.place}'
            raise row.error("duplicate-name", cause, "Rename one of them.")
        said = {"name": name.replace("_", " ")}
        for inner in row.rows:
            with self._mistakes.noting():
                said |= self._property(name, inner)
        self.things[name] = Thing(
            id=name,
            file=row.place.file,
            line=row.place.line,
            name=said["name"],
            plural=said.get("plural") or plural_of(said["name"]),
            aliases=tuple(x.strip(' "“”') for x in others.split(",") if plain_words(x)),
        )

    def _property(self, thing: str, row: Row) -> dict[str, str]:
        """Keep a variable's first value, or return how the thing is said."""
        row.expect(())
        if not (found := PROPERTY.fullmatch(row.text)):
            raise row.error("bad-line", "cannot read this line", "Write it like: price = 5")
        variable, value = found.groups()
        if variable not in ("name", "plural"):
            self.values.append((thing, variable, value, row))
            return {}
        if not (quoted := _QUOTED.fullmatch(value)):
            repair = f'Write it like: {variable} = "{value or thing}"'
            raise row.error("bad-value", f"a thing's {variable} is words in quotes", repair)
        return {variable: quoted[1].strip()}

    def _function(self, row: Row, text: str) -> None:
        if row.rows or not (found := FUNCTION.fullmatch(text)):
            repair = "Write it like: function cost(item, n) = item.price * n"
            raise row.error("bad-line", "cannot read this function", repair)
        name, parameters, body = found.groups()
        if name in BUILT_IN or name in self.functions:
            cause = f'there is a function named "{name}" already'
            raise row.error("duplicate-name", cause, "Choose another name.")
        tree = tree_of(body, "condition", row.at(body))
        self.functions[name] = Function(parameters_in(parameters, row), tree)

    def _holders(self) -> set[str]:
        """Return the variables that are set to things, and never to a number or other words."""
        rows = [*every_row(self._rows)]
        things = {"", *self.things, *(x for row in rows for x in _OWNER.findall(row.text))}
        values: dict[str, list[Any]] = defaultdict(list)
        for row in (row for row in rows if row.text.startswith("~")):
            with suppress(OffbookError):
                tree: Any = tree_of(row.text[1:].strip(), "effect", row.place)
                if tree.children[0].data == "name":
                    is_sum = tree.data == "update"
                    values[str(tree.children[0].children[0])] += [
                        tree if is_sum else tree.children[1]
                    ]
        found = set()
        for name, own in values.items():
            texts = [each.children[0][1:-1] for each in own if each.data == "text"]
            is_plain = all(each.data in _MAY_BE_THINGS for each in own) and things >= {*texts}
            if is_plain and (name in things or any(map(self._is_thing, own))):
                found.add(name)
        return found

    def _is_thing(self, tree: Any) -> bool:
        word = str(tree.children[0]).strip("\"'“”‘’") if tree.children else ""
        return tree.data == "variable" or word in (*self.things, SPEAKER, PLAYER)


def declared(rows: Iterable[Row], keyword: str) -> Iterator[tuple[Row, str]]:
    for row in rows:
        if (found := DECLARATION.fullmatch(row.text)) and found[1] == keyword:
            yield row, found[2]


def parameters_in(text: str, row: Row) -> tuple[str, ...]:
    names = tuple(text.replace(",", " ").split())
    if len({*names, PLAYER, SPEAKER}) < len(names) + 2:
        cause = "each parameter needs a name of its own, which is not player or speaker"
        raise row.error("duplicate-name", cause, "Rename it.")
    return names

"""The names in a condition, a value or an effect, as `facts.parse` would take them."""

import re
from collections.abc import Collection
from typing import Any

from offbook.drama.compiler.reader import NAME
from offbook.drama.compiler.wording import TEST, outermost
from offbook.drama.memory import ENDING
from offbook.drama.script import PLAYER, SPEAKER
from offbook.errors import OffbookError, Place
from offbook.facts.grammar import tree_of
from offbook.facts.parse import BUILT_IN
from offbook.facts.store import STORY
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.mentions import (
    ATOM,
    Declared,
    Mention,
    Parameters,
    Reading,
    Role,
    Slot,
    argument_slots,
    as_act,
    called,
    is_typed,
)

_VALUE = Slot(
    ("thing", "character", "variable"), ("parameter", "variable", "thing", "function", "character")
)
_TEST = Slot(
    ("thing", "act", "event", "stimulus", "character", "variable"),
    (*_VALUE.offers, "fact", "act", "event"),
)
_TRIGGER = Slot(_TEST.tries, ("act", "event", "stimulus", "variable", "fact"))
_CALL = Slot.of("function", "act", "event", "stimulus", "fact")
_OWNER = Slot(("thing", "character", "object", "beat", "word"), ATOM.offers)
_QUOTED = Slot(("thing", "word"), ("thing",))


class Expressions:
    def __init__(
        self, found: Reading, declared: Declared, bound: Collection[str] = (SPEAKER, PLAYER)
    ) -> None:
        """`bound` are the names that the engine gives a meaning here."""
        self._found, self._declared, self._bound = found, declared, bound
        self.parameters = Parameters()
        self._text, self._is_spoken, self._is_counted = Excerpt.of(""), False, False

    def condition(self, text: Excerpt, is_spoken: bool = False) -> None:
        if tree := self._tree(text, "condition", is_spoken):
            self._test(tree, _TEST)

    def trigger(self, text: Excerpt) -> None:
        if tree := self._tree(text, "condition"):
            self._test(tree, _TRIGGER)

    def value(self, text: Excerpt, is_spoken: bool = False) -> None:
        if tree := self._tree(text, "condition", is_spoken):
            self._term(tree)

    def arguments(self, text: Excerpt) -> None:
        tree = self._tree(text[: len(text.text.rstrip(", "))], "arguments")
        for each in tree.children if tree else ():
            self._term(each)

    def effect(self, text: Excerpt, role: Role = "sets") -> None:
        if not (tree := self._tree(text, "effect")):
            return
        first, *rest = tree.children
        if tree.data in ("assert_fact", "retract_fact"):
            name, *args = first.children
            slot = called(Slot.of("fact"), len(args))
            self._add(name, slot, role if tree.data == "assert_fact" else "uses")
            self._fact(name, args)
            return
        if first.data == "name":
            self._name(first.children[0], Slot.of("variable"), role)
        else:
            self._lookup(first, role)
        self._term(rest[-1])

    def wording(self, text: Excerpt) -> None:
        """Only what stands between braces is read: the rest is spoken."""
        opened = None
        for at, sign in outermost(text.text):
            if sign == "{":
                opened = at
            elif sign == "}" and opened is not None:
                value, opened = text[opened + 1 : at], None
                if test := TEST.fullmatch(value.text):
                    self.condition(value.group(test, 1), is_spoken=True)
                    self.wording(value.group(test, 2))
                else:
                    self.value(value, is_spoken=True)
        if opened is not None:
            self._found.doubt(text[opened:])

    def _tree(self, text: Excerpt, start: str, is_spoken: bool = False) -> Any:
        self._text, self._is_spoken = text, is_spoken
        try:
            return tree_of(text.text, start, Place(""))
        except OffbookError:
            self._found.doubt(text)
            return None

    def _test(self, tree: Any, slot: Slot) -> None:
        match tree.data, tree.children:
            case "any_of" | "all_of" | "negate" | "brackets", parts:
                for part in parts:
                    self._test(part, slot)
            case "name", [name]:
                self._name(name, slot)
            case "text", _:  # in an `on` line, an example
                pass
            case _:
                self._term(tree)

    def _term(self, tree: Any, quoted: Slot = _QUOTED) -> None:
        match tree.data, tree.children:
            case "name", [name]:
                self._name(name, _VALUE)
            case "text", [text]:
                self._quoted(text, quoted)
            case "lookup", _:
                self._lookup(tree, "uses")
            case "brackets" | "signed", [*_, inner]:
                self._term(inner, quoted)
            case "operation", [left, _, right]:
                self._term(left, _compared_with(right))
                self._term(right, _compared_with(left))
            case "either", [then, test, otherwise]:
                self._term(then, quoted)
                self._test(test, _TEST)
                self._term(otherwise, quoted)
            case "call", [name, *args]:
                self._call(name, args)
            case "any_of" | "all_of" | "negate", _:
                self._test(tree, _TEST)

    def _call(self, name: Any, args: list[Any]) -> None:
        self._add(name, called(_CALL, len(args)))
        if name in ("count", "list"):
            outer, self._is_counted = self._is_counted, name == "count"
            for each in args:
                self._test(each, _TEST)
            self._is_counted = outer
        elif name != "visits" and (name in BUILT_IN or name in self._declared.functions):
            for each in args:
                self._term(each)
        else:
            self._fact(name, args)

    def _fact(self, name: Any, args: list[Any]) -> None:
        for each, slot in zip(args, argument_slots(name, len(args)), strict=True):
            if not self._thing(each, slot) and is_typed(slot) and not self._is_counted:
                self._found.doubt(self._text, slot.offers)

    def _lookup(self, tree: Any, role: Role) -> None:
        owner, name = tree.children
        self._thing(owner, _OWNER)
        whose = str(owner.children[-1])
        self._add(name, Slot.of("variable"), role, "" if whose == STORY else whose)

    def _thing(self, tree: Any, slot: Slot) -> bool:
        """Take what stands before a dot or in a fact. Return whether it is a plain name."""
        if tree.data == "text":
            self._quoted(tree.children[0], slot)
        elif tree.data != "name":
            self._term(tree)
            return False
        elif (name := tree.children[0]) in self._declared.holders:
            self._name(name, Slot.of("variable"))
            return False
        elif name != STORY:
            self._name(name, slot._replace(offers=("parameter", *slot.offers)))
            return name not in self.parameters.names
        return True

    def _name(self, name: Any, slot: Slot, role: Role = "uses") -> None:
        if name in self.parameters.names:
            self._add(name, Slot.of("parameter"))
        elif name not in self._bound:
            self._add(name, slot, role)
            if name == ENDING and self._is_spoken and self._text.text.strip() == name:
                self._found.doubt(self._text, ("beat",))  # by default it is the last beat's name

    def _quoted(self, text: Any, slot: Slot) -> None:
        if re.fullmatch(NAME, text[1:-1]):
            self._mention(self._text[text.start_pos + 1 : text.end_pos - 1], slot, "uses", "")

    def _add(self, name: Any, slot: Slot, role: Role = "uses", owner: str = "") -> None:
        self._mention(self._text[name.start_pos : name.end_pos], slot, role, owner)

    def _mention(self, name: Excerpt, slot: Slot, role: Role, owner: str) -> None:
        found = Mention(name.text, *name.span, slot, role, owner, self.parameters, self._is_spoken)
        if "act" in slot.tries and name.text[0].isupper():  # which no variable or fact can be
            found = as_act(found._replace(slot=slot._replace(tries=(*slot.tries[:-1], "act"))))
        self._found.mentions.append(found)


def _compared_with(other: Any) -> Slot:
    """Return what a word in quotes can mean, on the other side of a sign."""
    match other.data, str(other.children[-1]) if other.children else "":
        case "name", name if name == ENDING:
            return Slot(("ending", "beat", "word"), ("ending", "beat"), True)
        case ("variable", "?words") | ("lookup", "name" | "plural"):
            return Slot(("word",), ())
    return _QUOTED._replace(any_case=True)

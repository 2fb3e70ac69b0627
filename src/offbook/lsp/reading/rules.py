"""The names in a .rules file. The words of a template are what players type, and are no names."""

import re
from collections.abc import Sequence

from offbook.errors import OffbookError
from offbook.facts.store import STORY
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.mentions import (
    ATOM,
    Mention,
    Reading,
    Role,
    Slot,
    argument_slots,
    as_act,
    called,
    is_typed,
)
from offbook.rules.compiler.parse_example import EXAMPLE_KEYWORDS
from offbook.rules.compiler.reader import Form, Source, read_forms

_FACT = Slot.of("act", "fact")
_ENTRY = Slot(("thing", "word"), (), True)
_LIST = re.compile(r"-?(?:\?[\w-]+:)?-?@(.+)")


def read_rules(text: Excerpt, found: Reading) -> None:
    try:
        forms = read_forms(Source("", text.text))
    except OffbookError as error:
        # What stands above the mistake can still be read, while a rule is half typed.
        line = error.diagnostic.place.line if error.diagnostic.place else 1
        above = len("\n".join(text.text.split("\n")[: line - 1]))
        cut = max(text.text.rfind("\n(", 0, above + 2), 0)
        found.doubt(text[cut:])
        read_rules(text[:cut], found)
    else:
        _Rules(text, found).definitions(forms)


class _Rules:
    def __init__(self, text: Excerpt, found: Reading) -> None:
        self._text, self._found = text, found

    def definitions(self, forms: Sequence[Form]) -> None:
        for form in forms:
            match form.head, form.items[1:]:
                case "defrule", [_, *body]:
                    role: Role = "uses"
                    for item in body:
                        role = "sets" if item.is_name("=>") else role
                        self._clause(item, role)
                case "defbeat", [name, *body]:
                    self._found.add(self._name(name), Slot.of("beat"))
                    self.definitions(body)
                case "defact", [name, *_]:
                    self._fact_name(name, Slot.of("act"), "declares")
                case "deflasting", names:
                    for name in names:
                        self._fact_name(name, _FACT, "declares")
                case "defconstant", [_, value]:
                    self._term(value, ATOM)
                case "defcharacter", [name, *_]:
                    self._found.add(self._name(name), Slot.of("character"), "declares")
                case "deflist", [name, *entries]:
                    self._list(name, entries)
                case "include", [name]:
                    self._found.includes.append(name.text)
                case "template", _:
                    self._template(form)
                case _:
                    self._found.doubt(self._text[form.start : form.end])

    def _name(self, form: Form) -> Excerpt:
        quoted = form.kind == "string"
        end = form.start if form.kind == "group" else form.end - quoted
        return self._text[form.start + quoted : end]

    def _list(self, name: Form, entries: Sequence[Form]) -> None:
        self._found.add(self._name(name)[name.text.startswith("@") :], Slot.of("list"), "declares")
        for entry in entries:
            if entry.items:
                self._found.add(self._name(entry.items[0]), _ENTRY, "sets")
            elif entry.text.isidentifier():
                # It is both a value and a word to be typed, and the word must stay.
                span, both = self._text[entry.start : entry.end].span, "({new} {written})"
                self._found.mentions.append(
                    Mention(entry.text, *span, _ENTRY, "sets", template=both)
                )

    def _clause(self, form: Form, role: Role) -> None:
        match form.head, form.items[1:]:
            case "template", _:
                self._template(form)
            case "not" | "exists" | "and" | "or" | "assert" | "retract" | "given", items:
                for item in items:
                    self._clause(item, "uses" if form.head == "retract" else role)
            case "test" | "set", items:
                for item in items:
                    self._term(item, ATOM, role if item is items[0] else "uses")
            case head, [first, *items] if head in EXAMPLE_KEYWORDS and first.kind == "string":
                for item in items:
                    self._clause(item, "uses")
            case head, _ if head not in ("declare", "undefrule") and form.items:
                self._fact(form, role)

    def _template(self, form: Form) -> None:
        for item in form.items:
            if item.kind == "name" and (listed := _LIST.fullmatch(item.text)):
                self._found.add(self._name(item).group(listed, 1), Slot.of("list"))
            elif item.text == "{" and item.items:
                self._fact(item, "uses")
            else:
                self._template(item)

    def _fact(self, form: Form, role: Role) -> None:
        name, *args = form.items
        self._fact_name(name, called(_FACT, len(args)), role)
        for arg, slot in zip(args, argument_slots(name.text, len(args)), strict=True):
            self._term(arg, slot)
            if is_typed(slot) and arg.text.startswith("?") and arg.text != "?":
                self._found.doubt(self._text[form.start : form.end], slot.offers)

    def _fact_name(self, form: Form, slot: Slot, role: Role) -> None:
        if name := self._name(form):
            self._found.mentions.append(as_act(Mention(name.text, *name.span, slot, role)))

    def _term(self, form: Form, slot: Slot, role: Role = "uses") -> None:
        for operand in form.items[1:]:
            self._term(operand, ATOM)
        owner, *names = [*self._name(form).all(r"[^.]+")] or [self._name(form)]
        if not all(x.text.removeprefix("?").isidentifier() for x in (owner, *names)):
            return
        if form.kind == "string" and names:
            return
        if owner.text != STORY and not owner.text.startswith("?"):
            self._found.add(owner, slot)
        for before, name in zip([owner, *names], names, strict=False):
            whose = "" if before.text == STORY else before.text
            own = role if name is names[-1] else "uses"
            self._found.mentions.append(
                Mention(name.text, *name.span, Slot.of("variable"), own, whose)
            )

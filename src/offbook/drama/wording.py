"""Putting a scene's values into a written line."""

import re
from collections.abc import Callable, Iterator

from offbook.drama.promptbook import PromptBook
from offbook.drama.script import Value, Wording
from offbook.facts.arithmetic import is_true, number, shown
from offbook.facts.evaluate import Bindings, gathered, listed, value_of
from offbook.facts.language import Gather, Lookup, Term
from offbook.facts.store import Atom, FactStore

_ARTICLE = re.compile(r"\b([aA])n? $")
_VOWEL = re.compile(r"(?!uni|us[eu]|eu|one\b)[aeiou]|hour|honest|heir", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(^|[.!?] |\n)$")


def worded(wording: Wording, book: PromptBook, facts: FactStore, bindings: Bindings) -> str:
    """A thing agrees with what stands before it: "an apple", "3 apples"."""

    def name(value: Atom) -> str:
        thing = book.things.get(str(value))
        return thing.name if thing else book.cast.name(shown(value))

    text, count = "", None
    for part in flattened(wording, lambda test: is_true(value_of(test, facts, bindings))):
        if isinstance(part, str):
            text += part
            count = count if part == " " else None
            continue
        term, form = part.term, ""
        value = value_of(term, facts, bindings)
        if value == "" and isinstance(term, Lookup) and term.variable in ("name", "plural"):
            owner = str(value_of(term.thing, facts, bindings))
            value, form = (owner, term.variable) if owner in book.things else ("", "")
        if isinstance(term, Gather) and term.is_listed:
            text += listed([*map(name, gathered(term, facts, bindings))])
        elif thing := book.things.get(str(value)):
            is_several = form == "plural" or (not form and count not in (None, 1))
            text = _joined(text, thing.plural if is_several else thing.name)
        else:
            text += name(value)
        count = number(value) if shown(number(value)) == shown(value) else None
    return text


def flattened(wording: Wording, holds: Callable[[Term], bool]) -> Wording:
    """Return a wording with each of its conditions decided."""
    if not any(isinstance(part, Value) and part.options for part in wording):
        return wording
    parts: list[str | Value] = [""]
    for part in _chosen(wording, holds):
        if isinstance(part, str) and isinstance(last := parts[-1], str):
            # Words that are left out must leave no space behind.
            parts[-1] = (last.removesuffix(" ") if part[:1] in " .,;!?" else last) + part
        else:
            parts.append(part)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        parts[end] = strip(each) if isinstance(each := parts[end], str) else each
    return tuple(filter(None, parts))


def _chosen(wording: Wording, holds: Callable[[Term], bool]) -> Iterator[str | Value]:
    for part in wording:
        if isinstance(part, Value) and part.options:
            yield from _chosen(part.options[0 if holds(part.term) else -1], holds)
        else:
            yield part


def _joined(text: str, name: str) -> str:
    if _SENTENCE_START.search(text):
        return text + name[:1].upper() + name[1:]
    return _ARTICLE.sub(r"\1n " if _VOWEL.match(name) else r"\1 ", text) + name

"""Cutting the slots out of a recorded line, and judging the words around them."""

import re

from offbook.moves.binding import Bound, Values
from offbook.moves.slots import THING, escape
from offbook.words.markers import END, START, UNKNOWN
from offbook.words.privacy import Privacy

_SLOT = re.compile(r"\{[^{}]*\}")


def allows_term(term: str, privacy: Privacy) -> bool:
    """Judge a word or a pair from a line's wording. Slots and markers are nobody's words."""
    words = [word for word in _SLOT.sub(" ", term).split() if word not in (START, END, UNKNOWN)]
    return privacy.allows_tokens(words)


def allows_cue(cue: str, privacy: Privacy) -> bool:
    private = cue.partition("|")[2]
    if cue[0] == "~":
        return allows_term(private, privacy)
    return cue[0] != "=" or privacy.allows_value(private)


def template_of(text: str, bound: Bound, values: Values) -> tuple[str, str]:
    """Return a line with slots, and how it worded its thing; empty if it cannot be cut cleanly."""
    if any(each.is_refused or each.number > 1 for each in bound.things):
        return "", ""  # the line would say more about its things than a slot can
    named = [(each.start, each.end, THING) for each in bound.things if each.thing == bound.thing]
    current = values(bound.thing) if bound.slots else {}
    parts, at, worded = [], 0, ""
    for first, last, slot in sorted([*named, *bound.slots]):
        span = bound.parse.span(first, last)
        if not span or "{" in slot or "}" in slot:
            return "", ""
        start, end = _widened(text, span, current.get(slot, ""))
        if start < at:
            return "", ""
        parts += [escape(text[at:start]), f"{{{slot}}}"]
        worded = worded or (text[start:end].lower() if slot == THING else "")
        at = end
    return "".join([*parts, escape(text[at:])]), worded


def _widened(text: str, span: tuple[int, int], value: str) -> tuple[int, int]:
    """Take in the signs that belong to a value, as with "-5" and "Take care."."""
    start = text.lower().find(value.lower(), max(span[1] - len(value), 0), span[0] + len(value))
    return (start, start + len(value)) if value and 0 <= start <= span[0] else span

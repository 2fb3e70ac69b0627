"""Slots: the places in a line that hold a value or a thing, and filling them from a scene."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import regex

from offbook.facts.store import TYPE, FactStore
from offbook.words.markers import END, START
from offbook.words.privacy import WITHHELD

THING = "thing"

_SLOT = regex.compile(r"\{\{|\}\}|(?:\b(an?) )?\{([^{}]+)\}", regex.IGNORECASE)


def frames(role: str, variable: str, words: Sequence[str], start: int, end: int) -> tuple[str, str]:
    """Name the place of a value in a line, by the word before it and by the word after."""
    before, after = words[start - 1] if start else START, words[end] if end < len(words) else END
    return f"{role}: {before} {{{variable}}}", f"{role}: {{{variable}}} {after}"


def current_values(
    values: Mapping[str, tuple[str, str, int]], facts: FactStore, thing: str = ""
) -> dict[str, str]:
    """Return each variable's value now, the latest last. A thing's own values come before all."""
    current = {variable: each[0] for variable, each in values.items()}
    for instance in facts.instances(thing)[-1:] if thing else ():
        for variable, value in facts.things[instance].items():
            current.pop(variable, None)
            current[variable] = str(value)
    return {name: value for name, value in current.items() if name != TYPE and value != WITHHELD}


@lru_cache(4096)
def slots_of(template: str) -> tuple[str, ...]:
    return tuple(found[2] for found in _SLOT.finditer(template) if found[2])


def literal_parts(template: str) -> list[str]:
    """Return the wording around a template's slots."""
    return _SLOT.sub(
        lambda found: f"{found[1] or ''}\0" if found[2] else found[0][0], template
    ).split("\0")


def escape(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def fill(template: str, values: Mapping[str, str]) -> str:
    """Return the line. `values` must hold every slot."""

    def filled(found: regex.Match[str]) -> str:
        article, slot = found[1], found[2]
        if not slot:
            return found[0][0]
        value = values[slot]
        if article and value[0].isalpha():
            article = article[0] + ("n" if value[0].lower() in "aeiou" else "")
        if slot == THING and found.start() == 0 and not article and _is_capitalised(template):
            value = value[0].upper() + value[1:]
        return f"{article} {value}" if article else value

    return _SLOT.sub(filled, template)


def _is_capitalised(template: str) -> bool:
    """Whoever ends a line with a full stop also starts it with a capital."""
    return template.rstrip().endswith((".", "!"))

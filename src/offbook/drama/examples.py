"""Lines that a player might type, which head reactions: `on "can I return the {thing}?"`."""

import re
from collections.abc import Mapping
from functools import cache

# What each slot binds, in the order of an example's arguments.
SLOTS = {
    "thing": ("?thing", "?count"),
    "character": ("?character",),
    "number": ("?number",),
    "words": ("?words",),
}
SLOT = re.compile(r"\{\s*\??([^{}]*?)\s*\}")
_DETERMINED = re.compile(r"\b(the|an?|my|your|this|that|some) \{thing\}", re.IGNORECASE)


def example(text: str) -> str:
    """Return the stimulus that is a line which means this one."""
    return '"' + " ".join(SLOT.sub(r"{\1}", text).split()) + '"'


@cache
def slots_in(example: str) -> tuple[str, ...]:
    return tuple(slot for slot in SLOTS if f"{{{slot}}}" in example)


def wordings(is_named: bool) -> dict[str, str]:
    """Return the word that stands in each slot, for a line that names its thing or says "it"."""
    return {"thing": "item" if is_named else "it", "character": "John", "number": "10"}


def filled(example: str, words: Mapping[str, str]) -> str:
    """Return an example as a line that could be typed."""
    text = example[1:-1]
    if words.get("thing") == "it":
        text = _DETERMINED.sub("{thing}", text)
    return SLOT.sub(lambda slot: words.get(slot[1], ""), text)

"""Which facts and variables a built story's conditions and effects mention."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import astuple

from offbook.facts.language import LUCK, Assert, Assign, Lookup, Pattern
from offbook.facts.store import STORY


def names_read(value: object) -> set[str]:
    """Return the facts and variables that anything within a value mentions."""
    return {_name(part) for part in parts_of(value) if isinstance(part, Pattern | Lookup)}


def names_set(value: object) -> set[str]:
    """Return the facts and variables that the effects within a value set."""
    effects = [part for part in parts_of(value) if isinstance(part, Assert | Assign)]
    return {_name(each.fact if isinstance(each, Assert) else each.place) for each in effects}


def draws(value: object) -> bool:
    """Whether anything within a value calls `random`. Encoding is far quicker than `parts_of`."""
    return encode(Lookup(STORY, LUCK)) in encode(value)


def parts_of(value: object) -> Iterator[Struct]:
    """Yield every struct within a value."""
    if isinstance(value, Struct):
        yield value
        value = astuple(value)
    elif isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, tuple | list):
        for each in value:
            yield from parts_of(each)


def _name(part: Pattern | Lookup) -> str:
    return part.name if isinstance(part, Pattern) else part.variable

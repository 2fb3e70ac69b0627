"""Reaching into JSON objects: `author.name` is the `name` inside `author`."""

from typing import Any

_DEPTH = 5


def flattened(found: dict[str, Any], depth: int = _DEPTH) -> dict[str, Any]:
    """Return an object with each nested field under a dotted key as well."""
    flat: dict[str, Any] = {}
    for key, value in found.items() if depth else ():
        if type(inner := only_item(value)) is dict:
            flat |= {f"{key}.{x}": each for x, each in flattened(inner, depth - 1).items()}
    return flat | found if flat else found


def only_item(value: Any) -> Any:
    """Return the item of a list of one, None for an empty list, and anything else as it is."""
    while type(value) is list and len(value) < 2:
        value = value[0] if value else None
    return value

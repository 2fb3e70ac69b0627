"""The protocol's types for TypeScript, made from its JSON Schema."""

import json
from typing import Any

from offbook.story.protocol.schema import schema

_PLAIN = {"integer": "number"}


def declarations() -> str:
    interfaces = []
    for name, shape in sorted(schema()["$defs"].items()):
        fields = [_field(key, each, shape["required"]) for key, each in shape["properties"].items()]
        interfaces.append("\n".join([f"{_comment(shape)}export interface {name} {{", *fields, "}"]))
    return "\n\n".join(interfaces) + "\n"


def _field(name: str, shape: dict[str, Any], required: list[str]) -> str:
    return f"{_comment(shape, '  ')}  {name}{'' if name in required else '?'}: {_type(shape)};"


def _comment(shape: dict[str, Any], indent: str = "") -> str:
    text = " ".join(shape.get("description", "").split())
    return f"{indent}/** {text} */\n" if text else ""


def _type(shape: dict[str, Any]) -> str:
    match shape:
        case {"$ref": reference}:
            return str(reference).rpartition("/")[2]
        case {"anyOf": choices}:
            return " | ".join(dict.fromkeys(map(_type, choices)))
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"prefixItems": items}:
            return f"[{', '.join(map(_type, items))}]"
        case {"type": "array"}:
            return f"Array<{_type(shape.get('items', {}))}>"
        case {"type": "object"}:
            return f"Record<string, {_type(shape.get('additionalProperties', {}))}>"
        case {"type": str(plain)}:
            return _PLAIN.get(plain, plain)
    return "unknown"

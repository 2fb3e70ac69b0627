"""Write the JSON Schema of a new stored format.

Usage: python scripts/write_schemas.py

A format's schema is written once, and then never changes: a test holds the code to it. To move a
field, raise the format's VERSION, add a step to migrations.py, and run this.
"""

import json
from pathlib import Path

import msgspec

from offbook.character.blackboard import SceneState
from offbook.story.built import BuiltStory
from offbook.story.formats import archive, saves

FOLDER = Path(saves.__file__).with_name("schemas")
FORMATS = {f"save-{saves.VERSION}": SceneState, f"story-{archive.VERSION}": BuiltStory}

# The member of the zip that holds it, where in that it starts, and its shape.
_ARRAY = msgspec.json.schema(tuple[str, int, list[int]])


def schema_of(shape):
    """Return what is stored of a class, and nothing of what Python calls it."""
    schema = msgspec.json.schema(shape, schema_hook=lambda _: _ARRAY)
    numbers = {f"#/$defs/{name}": f"#/$defs/{n}" for n, name in enumerate(schema["$defs"])}

    def bare(node):
        if isinstance(node, list):
            return [bare(each) for each in node]
        if not isinstance(node, dict):
            return numbers.get(node, node) if isinstance(node, str) else node
        notes = {key for key in ("title", "description") if isinstance(node.get(key), str)}
        return {key: bare(value) for key, value in node.items() if key not in notes}

    return bare(
        schema | {"$defs": {str(n): each for n, each in enumerate(schema["$defs"].values())}}
    )


def main():
    for name, shape in FORMATS.items():
        if not (path := FOLDER / f"{name}.json").exists():
            schema = schema_of(shape)
            rows = (f'  "{key}": {json.dumps(each)}' for key, each in schema["$defs"].items())
            body = ",\n".join(rows)
            path.write_text(f'{{"$ref": "{schema["$ref"]}", "$defs": {{\n{body}\n}}}}\n')


if __name__ == "__main__":
    main()

"""The names in a story's TOML files. tomllib gives no positions, so tree-sitter reads them."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from offbook.lore.build import quests
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.mentions import Declared, Kind, Mention, Reading, Role, Slot
from offbook.lsp.reading.expressions import Expressions
from offbook.world import load as world

SETTINGS, QUESTS, WORLD = TABLES = "offbook.toml", "quests.toml", "world.toml"

Path = tuple[str, ...]  # the keys that lead to something

_TOML = Language(tree_sitter_toml.language())
_ESCAPE = re.compile(r"\\(?:u\w{4}|U\w{8}|\s+|.)")
_MAX_DEPTH = 20
_DECLARED: dict[Path, Kind] = {
    (SETTINGS, "cast"): "character",
    (QUESTS, "tokens"): "token",
    (QUESTS, "places"): "place",
    (QUESTS, "events"): "incident",
    (WORLD, "places"): "place",
    (WORLD, "roles"): "character",
    **{(WORLD, table): "object" for table in ("kinds", "types", "objects")},
}


def read_tables(text: Excerpt, found: Reading, file: str, declared: Declared) -> None:
    # With one byte for each character, its offsets are the text's.
    root = Parser(_TOML).parse(text.text.encode("ascii", "replace")).root_node
    if root.has_error:
        found.doubt(text)
    expressions = Expressions(found, declared, world.BOUND if file == WORLD else quests.BOUND)
    for path, node in _keys_and_strings(root, (file,), text):
        if node.type == "string":
            _string(path, _content(node, text), found, expressions)
        elif name := _content(node, text):
            _key(path, name, "{key}" if node.type == "bare_key" else "{new}", found)


def _key(path: Path, name: Excerpt, template: str, found: Reading) -> None:
    match path:
        case _ if path[:-1] in _DECLARED:
            found.add(name, Slot.of(_DECLARED[path[:-1]]), "declares", template)
        case "world.toml", "roles" | "types" | "objects", owner, _:
            slot = Slot.of("variable")
            found.mentions.append(
                Mention(name.text, *name.span, slot, "declares", owner, template=template)
            )


def _string(path: Path, text: Excerpt, found: Reading, expressions: Expressions) -> None:
    role: Role = "sets" if path[-1] == "gives" else "uses"
    match path:
        case "offbook.toml", "cast", _, "name" | "role":
            found.add(text, Slot.of("character"), "declares")
        case ("offbook.toml", "player") | ("quests.toml", *_, "people" | "who"):
            found.add(text, Slot(("character",), ("character",), True))
        case "quests.toml", _, _, "needs" | "gives":
            found.add(text, Slot.of("token"), role)
        case ("quests.toml", "start") | ("quests.toml", "events", _, "at"):
            found.add(text, Slot.of("place"))
        case ("quests.toml", *_, "when") | ("world.toml", "verbs", _, "when"):
            expressions.condition(text)
        case "quests.toml", "setup":
            expressions.effect(text, "declares")
        case ("quests.toml", _, _, "then") | ("world.toml", "verbs", _, "effects"):
            expressions.effect(text)
        case "world.toml", "types" | "objects", _, "type":
            found.add(text, Slot.of("object"), "sets")
        case "world.toml", "roles" | "types" | "objects", _, "place":
            found.add(text, Slot.of("place"))
        case "world.toml", "roles" | "types" | "objects", _, _:
            found.add(text, Slot(("thing", "word"), ()))
        case ("world.toml", "kinds", _) | (
            "world.toml",
            "verbs",
            _,
            "objects" | "targets" | "roles",
        ):
            found.add(text, Slot.of("character", "object"))


def _keys_and_strings(node: Node, path: Path, text: Excerpt) -> Iterator[tuple[Path, Node]]:
    """A key holds for what follows it in the same table or pair."""
    todo = [(node, path, 0)]
    while todo:
        node, path, depth = todo.pop()
        below = []
        for child in node.named_children:
            if child.type.endswith("_key"):
                for key in _parts(child):
                    path = (*path, _content(key, text).text)
                    yield path, key
            elif child.type == "string":
                yield path, child
            elif depth < _MAX_DEPTH:
                below.append((child, path, depth + 1))
        todo += reversed(below)


def _parts(key: Node) -> list[Node]:
    last: list[Node] = []
    while key.type == "dotted_key":
        key, *rest = key.named_children
        last += rest
    return [key, *reversed(last)]


def _content(node: Node, text: Excerpt) -> Excerpt:
    written = text[node.start_byte : node.end_byte]
    if node.type == "bare_key":
        return written
    marks = 3 if written.text.startswith(('"""', "'''")) else 1
    inside = written[marks:-marks]
    return inside.sub(_ESCAPE, _unescaped) if written.text.startswith('"') else inside


def _unescaped(escape: re.Match[str]) -> str:
    with suppress(tomllib.TOMLDecodeError):
        return str(tomllib.loads(f'x = """{escape[0]}"""')["x"])
    return escape[0]

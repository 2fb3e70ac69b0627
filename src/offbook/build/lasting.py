"""beats.lock: the ids that written lines were exported with, so that a moved line keeps its own.

An id that the writer has not given comes from a line's words and its beat. When a line turns up
under a new one, and the lock has the same words under an id that is now free, it gets that back.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import blake2s
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from offbook.drama.script import Line, Node, Reaction, Script, Variant
from offbook.files import read_toml
from offbook.story.locales.entry import digest

LOCK = "beats.lock"

_HEAD = """\
# Written by `offbook export`: each written line's id, and a digest of its speaker and words.
# Keep it with the story, so that a line that is moved keeps its id.
format = 1

[lines]
"""


class _Lock(Struct, forbid_unknown_fields=True):
    format: Literal[1] = 1
    lines: dict[str, str] = {}


def earlier_ids(folder: Path, script: Script, files: Mapping[str, str]) -> dict[str, str]:
    """Return the id that each moved line had, by the one that it was just compiled with."""
    if not (locked := _read(folder)):
        return {}
    lines = dict(_lines(script))
    taken = {*lines, *(node.id for node in script.nodes())}
    written = {id_ for text in files.values() for id_ in re.findall(r"#id:([\w.-]+)", text)}
    free = defaultdict(list)
    for id_, words in locked.items():
        if id_ not in taken:
            free[words].append(id_)
    moved = [id_ for id_ in lines if id_ not in locked and id_ not in written]
    return {id_: free[lines[id_]].pop(0) for id_ in moved if free[lines[id_]]}


def renamed(script: Script, ids: Mapping[str, str]) -> Script:
    def visit(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        if not isinstance(value, Node | Variant):
            return value
        fields = {name: visit(each) for name, each in asdict(value).items()}
        return replace(value, **fields | {"id": ids.get(value.id, value.id)})

    if not ids:
        return script
    edition = blake2s(f"{script.edition}{ids}".encode(), digest_size=8).hexdigest()
    beats, reactions = visit(script.beats), visit(script.reactions)
    return replace(script, edition=edition, beats=beats, reactions=reactions)


def encode_lock(folder: Path, script: Script) -> bytes:
    """Lines that have been cut stay at the end, in case they come back."""
    lines = dict(_lines(script))
    lines |= {id_: words for id_, words in _read(folder).items() if id_ not in lines}
    rows = (" = ".join(json.dumps(x, ensure_ascii=False) for x in row) for row in lines.items())
    return (_HEAD + "".join(f"{row}\n" for row in rows)).encode()


def _read(folder: Path) -> dict[str, str]:
    return read_toml(folder / LOCK, _Lock).lines if (folder / LOCK).exists() else {}


def _lines(script: Script) -> Iterator[tuple[str, str]]:
    for node in script.nodes():
        if isinstance(node, Line):
            yield from ((each.id, digest(f"{node.speaker}: {each}", 8)) for each in node.variants)
        elif isinstance(node, Reaction) and node.text:
            yield node.text.id, digest(f"* {node.text}", 8)

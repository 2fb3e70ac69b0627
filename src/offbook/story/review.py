"""The author's last word on learned lines, kept in lines.lock so that it outlasts relearning."""

import re
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from offbook.errors import OffbookError, Place
from offbook.files import read_toml
from offbook.lore.build.lock import read_lock, write_lock
from offbook.memory.censor import Decision

LOCK = "lines.lock"


class _Head(Struct):
    learned: dict[str, Decision] = {}


def read_decisions(folder: Path) -> dict[str, Decision]:
    """Return the `[learned.ID]` tables of a story's lock."""
    path = folder / LOCK
    return read_toml(path, _Head).learned if read_lock(path).text else {}


def record_decision(folder: Path, id_: str, decision: Decision | None) -> None:
    """Write one decision, or with None remove it. The rest of the lock stays as it was typed."""
    path = folder / LOCK
    lock, wanted = read_lock(path), read_decisions(folder)
    table = re.compile(rf"^\[learned\.{re.escape(id_)}\].*\n(?:\w+ *=.*\n?)*\n?", re.M)
    head = table.sub("", lock.head).rstrip() + "\n"
    wanted.pop(id_, None)
    if decision:
        wanted[id_] = decision
        # A JSON string is also a TOML one.
        fields = msgspec.to_builtins(decision).items()
        lines = (f"{name} = {msgspec.json.encode(value).decode()}\n" for name, value in fields)
        head += f"\n[learned.{id_}]\n{''.join(lines)}".replace("\x7f", "\\u007f")
    if not _holds(head, wanted):
        cause = f"the decision on {id_} is written in a form that cannot be replaced safely"
        raise OffbookError("bad-lock", cause, "Edit it in the file.", Place(str(path)))
    write_lock(path, replace(lock, head=head), lock.entries)


def _holds(head: str, decisions: dict[str, Decision]) -> bool:
    try:
        return msgspec.convert(tomllib.loads(head), _Head).learned == decisions
    except ValueError:
        return False

"""The author's last word on lines, kept in lines.lock so that it outlasts relearning."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from offbook.censor.censor import Decision, Kin
from offbook.errors import OffbookError, Place, unknown
from offbook.files import parse_toml, read_toml
from offbook.locks import locking
from offbook.lore.build.lock import Lock, read_lock, write_lock

LOCK = "lines.lock"


class _Head(Struct):
    learned: dict[str, Decision] = {}


def read_decisions(folder: Path) -> dict[str, Decision]:
    """Return the `[learned.ID]` tables of a story's lock."""
    path = folder / LOCK
    return read_toml(path, _Head).learned if read_lock(path).text else {}


@locking()
def decide_lines(
    folder: Path,
    choices: Mapping[str, Decision | None],
    texts: Mapping[str, str],
    kin: Mapping[str, Kin] | None = None,
) -> dict[str, str]:
    """Record decisions on the learned lines that have these `texts`, or none if one is wrong.

    Each takes the place of any earlier decision on the line's `kin`. Returns the rewordings
    that are gone, by id.
    """
    earlier = read_decisions(folder)
    banned = {id_ for id_, decision in earlier.items() if decision.ban}
    for id_, decision in choices.items():
        if id_ not in texts and (decision or id_ not in earlier):
            raise unknown("line", id_, texts)
        if decision and decision.say and banned & {id_, *(kin or {}).get(id_, Kin()).ids}:
            raise _still_banned(id_)
    checked = {id_: each and each.upon(texts[id_]) for id_, each in choices.items()}
    for id_, decision in checked.items():
        own = (kin or {}).get(id_, Kin())
        if decision and (decision.ban or decision.say):
            was = "" if own.is_personal else decision.was
            decision = replace(decision, twins=own.marks, was=was)
        if decision and not decision.ban:
            decision = replace(decision, cues=own.cues)
        record_decision(folder, id_, decision)
        for twin in sorted((earlier.keys() & {*own.ids}) - checked.keys()):
            record_decision(folder, twin, None)
    kept = {(id_, each.say) for id_, each in read_decisions(folder).items()}
    return {id_: x.say for id_, x in earlier.items() if x.say and (id_, x.say) not in kept}


@locking()
def record_decision(folder: Path, id_: str, decision: Decision | None) -> None:
    """Write one decision on a learned line, or with None remove it."""
    fields = msgspec.json.decode(msgspec.json.encode(decision))  # with lists, as TOML reads back
    write_table(folder / LOCK, "learned", id_, fields or {})


@locking()
def decide_question(folder: Path, id_: str, **fields: str | bool) -> None:
    """Write one decision on a line of lore, or with no fields remove it. Its `note` stays."""
    if earlier := read_lock(folder / LOCK).decisions.get(id_):
        if earlier.ban and fields.keys() & {"question", "answer", "full"}:
            raise _still_banned(id_)
        # A decision whose line has changed is set aside until it changes too.
        is_repeated = fields and replace(earlier, **fields) == earlier
        fields["note"] = f"{earlier.note} (confirmed)".lstrip() if is_repeated else earlier.note
    write_table(
        folder / LOCK, "lines", id_, {name: value for name, value in fields.items() if value}
    )


def tables_in(lock: Lock, group: str) -> dict[str, Any]:
    """Return a group's decisions, by id, with the keys that were written."""
    return _tables(lock.head, group) or {}


def _still_banned(id_: str) -> OffbookError:
    cause = f"the line {id_} is banned, so it cannot be reworded"
    return OffbookError("banned-line", cause, "Take the ban back first.")


def write_table(path: Path, group: str, id_: str, fields: Mapping[str, object]) -> None:
    """Replace the table `[group.id]`. The rest of the lock stays as it was typed."""
    lock = read_lock(path)
    table = re.compile(rf"^\[{group}\.{re.escape(id_)}\].*\n(?:\w+ *=.*\n?)*\n?", re.M)
    head, wanted = table.sub("", lock.head).rstrip() + "\n", tables_in(lock, group)
    wanted.pop(id_, None)
    if fields:
        wanted[id_] = fields
        # A JSON string is also a TOML one.
        lines = (f"{name} = {msgspec.json.encode(v).decode()}\n" for name, v in fields.items())
        head += f"\n[{group}.{id_}]\n{''.join(lines)}".replace("\x7f", "\\u007f")
    if _tables(head, group) != wanted:
        cause = f"the decision on {id_} is written in a form that cannot be replaced safely"
        raise OffbookError("bad-lock", cause, "Edit it in the file.", Place(str(path)))
    write_lock(path, replace(lock, head=head), lock.entries)


def _tables(head: str, group: str) -> dict[str, Any] | None:
    try:
        return dict(parse_toml(head, dict[str, Any], Path(LOCK)).get(group, {}))
    except (OffbookError, TypeError, ValueError):
        return None

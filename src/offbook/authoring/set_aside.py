"""The author's decisions on lore that no longer apply, because an edit changed their pair."""

from pathlib import Path

from offbook.build.decisions import LOCK, decide_question, write_table
from offbook.lore.build.lock import Decision, read_lock
from offbook.lore.model import Lore

_CODES = ("stale-decision", "lost-line")


def set_aside(lore: Lore, folder: Path) -> dict[str, Decision]:
    """Return the decisions that the build warned of, by id. An id may be of no line now."""
    named = {word for each in lore.warnings if each.code in _CODES for word in each.cause.split()}
    decisions = read_lock(folder / LOCK).decisions if named else {}
    return {id_: decision for id_, decision in decisions.items() if id_ in named}


def confirm(folder: Path, id_: str, decision: Decision) -> None:
    """Make a decision again, on its line as that now stands."""
    words = {name: getattr(decision, name) for name in ("question", "answer", "full")}
    decide_question(folder, id_, approve=decision.approve, **words)


def drop(folder: Path, id_: str) -> None:
    """Remove a decision with its note, which alone would still be set aside."""
    write_table(folder / LOCK, "lines", id_, {})

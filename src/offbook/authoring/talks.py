"""talks.jsonl: scenes of typed lines, each labelled with the reply that it should get."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

import msgspec

from offbook.authoring.source import TALKS
from offbook.errors import OffbookError, Place
from offbook.files import read_text, write_files
from offbook.locks import locking
from offbook.story.turn import Turn


class Step(TypedDict, total=False):
    """It has one of `say`, `choose`, `do` and `set`."""

    say: str
    choose: str  # the id of a menu's item
    to: str | None
    do: str  # a line as the terminal takes it, such as "/go mill"
    set: list[Any]  # the arguments of `Scene.set`
    right: list[str]  # what the reply must give; "a|b" is either. Empty if there is no answer
    also: list[str]  # what it may give too
    polarity: Literal["yes", "no"]


class Talk(TypedDict):
    steps: list[Step]
    seed: NotRequired[int]
    role: NotRequired[str]


_REPAIR = 'Write one talk on each line, like {"steps": [{"say": "hello", "right": ["on Greet"]}]}'


def read_talks(folder: Path) -> dict[int, Talk]:
    """Return a story's talks, by their lines in the file."""
    rows = enumerate(_rows(folder), 1)
    return {number: _talk(row, number) for number, row in rows if row.strip()}


def step_of(line: str, last: Turn) -> Step:
    """Return the step for a typed line. A menu's item goes by its id, since numbers change."""
    head, _, rest = (line := line.strip()).partition(" ")
    if item := {str(number): each for number, each in enumerate(last.menu, 1)}.get(line):
        return {"choose": item.id, "to": item.to or None}
    if line.startswith("@") and len(head) > 1 and rest:
        return {"say": rest, "to": head[1:].rstrip(":,")}
    return {"say": line} if line and line[0] not in "/@" else {"do": line}


@locking()
def add_talk(folder: Path, talk: Talk) -> None:
    rows = [*_rows(folder), json.dumps(talk, ensure_ascii=False)]
    _write(folder, rows)


@locking()
def change_talk(folder: Path, number: int, seen: Talk, change: Callable[[Talk], object]) -> None:
    """Change the talk on a line, if it still has the moves that were seen. With none, it goes."""
    talk = read_talks(folder).get(number)
    if not talk or moves_of(talk) != moves_of(seen):
        cause = f"{TALKS} has changed since this was shown, so nothing was written"
        raise OffbookError("changed-elsewhere", cause, "Try again.")
    rows = _rows(folder)
    change(whole := json.loads(rows[number - 1]))  # which keeps keys that mean nothing here
    rows[number - 1 : number] = [json.dumps(whole, ensure_ascii=False)] if whole["steps"] else []
    _write(folder, rows)


def relabel(talk: Talk, at: int, right: Sequence[str]) -> None:
    """Replace all of a step's labels."""
    step = talk["steps"][at]
    step.pop("also", None)
    step.pop("polarity", None)
    step["right"] = [*right]


def moves_of(talk: Talk) -> str:
    """Return all that decides how a talk plays, which its labels do not."""
    moves = [[x.get(key) for key in ("say", "choose", "to", "do", "set")] for x in talk["steps"]]
    return json.dumps([talk.get("seed"), talk.get("role"), moves])


def _talk(row: str, number: int) -> Talk:
    try:
        talk = msgspec.json.decode(row, type=Talk)
        for step in talk["steps"]:
            if len(step.keys() & {"say", "choose", "do", "set"}) != 1:
                raise msgspec.ValidationError("a step needs one of say, choose, do and set")
            if "set" in step:
                shape = tuple[str, str | float | bool, str]
                msgspec.convert([*step["set"], ""] if len(step["set"]) < 3 else step["set"], shape)
    except (msgspec.DecodeError, RecursionError) as error:
        place = Place(TALKS, number)
        raise OffbookError("bad-talk", f"this is not a talk: {error}", _REPAIR, place) from None
    return talk


def _rows(folder: Path) -> list[str]:
    text = read_text(folder / TALKS).rstrip() if (folder / TALKS).exists() else ""
    return text.split("\n") if text else []


def _write(folder: Path, rows: Sequence[str]) -> None:
    path = folder / TALKS
    ending = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
    write_files({path: "".join(row + ending for row in rows).encode()})

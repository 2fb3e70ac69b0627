"""Targets for what Offbook wrote itself. Each four bytes of input are one wrong value in it."""

import io
import json
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np

import offbook
from fuzz.mutate import Document
from fuzz.playing import example, play
from offbook.loading import EXAMPLES, locate
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log

FIXTURE = str(Path(__file__).parents[1] / "tests" / "fixtures" / "story-v1.offbook")

TAUGHT = "taught"  # a small story that learned from examples and logs, with no world of its own

_STORIES = ("dinner", "village", "restaurant", FIXTURE)
_BUILT = ("dinner", "village", FIXTURE, FIXTURE, TAUGHT)
_EXAMPLES = "text,act\n" + "".join(
    f"{words} {ending},{act}\n"
    for words, act in [("a beer", "Order"), ("the bill", "Pay"), ("nice day", "")]
    for ending in ("please", "now", "for me", "I think", "today")
)


def saves(data: bytes, folder: Path) -> None:
    choice, changes = _choices(data)
    name = _STORIES[choice % 4]
    save = _save(name, choice // 4 % 8).mutated(changes)
    play(example(name), example(name).resume(save), choice)


def stories(data: bytes, folder: Path) -> None:
    choice, changes = _choices(data)
    source = _BUILT[choice % 5]
    members = dict(_members(source))
    if choice % 20 in (3, 4):
        for random in changes:
            name = random.choice([name for name in members if name.endswith(".npy")])
            members[name] = _with_wrong_numbers(members[name], random)
    else:
        members["story.json"] = _story(source).mutated(changes)
    with ZipFile(path := folder / "a.offbook", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    story = offbook.load(path)
    play(story, story.start(), choice)


def archives(data: bytes, folder: Path) -> None:
    """The input is the whole file."""
    (path := folder / "a.offbook").write_bytes(data)
    offbook.load(path).start()


def choices() -> list[bytes]:
    return [Random(seed).randbytes(5) for seed in range(200)]


def story_choices() -> list[bytes]:
    """Also builds the stories, which would otherwise be taken for a hang on one input."""
    for name in _BUILT:
        _story(name)
    return choices()


def small_archive() -> list[bytes]:
    members = dict(_members("dinner"))
    story = json.loads(members["story.json"])
    members["story.json"] = json.dumps(story | {"rules": {}, "script": {}}).encode()
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content, compress_type=8 * name.endswith(".json"))
    return [buffer.getvalue()]


def _choices(data: bytes) -> tuple[int, list[Random]]:
    return sum(data[:1]), [Random(data[at : at + 4]) for at in range(1, min(len(data), 13), 4)]


@cache
def _save(name: str, seed: int) -> Document:
    scene = example(name).start(seed=seed, engine=seed == 7)
    play(example(name), scene, seed, calls=3 * seed)
    return Document(scene.save())


@cache
def _story(name: str) -> Document:
    return Document(_members(name)["story.json"])


@cache
def _members(name: str) -> dict[str, bytes]:
    with (
        TemporaryDirectory() as folder,
        ZipFile(_teach(Path(folder)) if name == TAUGHT else locate(name)) as archive,
    ):
        return {member: archive.read(member) for member in archive.namelist()}


def _teach(folder: Path) -> Path:
    (folder / "examples.csv").write_text(_EXAMPLES)
    offbook.teach(folder / "examples.csv", folder, encoder=False)
    games = islice(read_sessions([EXAMPLES / "restaurant" / "logs"]), 6)
    write_log(folder / "logs" / "games.jsonl", [row for game in games for row in game.events])
    offbook.load(folder, trust_logs=True).write(path := folder / "taught.offbook")
    return path


def _with_wrong_numbers(content: bytes, random: Random) -> bytes:
    array = np.load(io.BytesIO(content))
    if array.dtype.kind == "f":
        wrong = [np.nan, np.inf, -1, 0, np.finfo(array.dtype).max]
    else:
        wrong = [0, 1, 100, np.iinfo(array.dtype).min, np.iinfo(array.dtype).max]
    start = random.randrange(len(array) or 1)
    array[start : start + random.choice((1, 10, 1000))] = random.choice(wrong)
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()

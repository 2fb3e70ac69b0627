"""Targets for what authors write, and for what players and games send."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec.structs import replace

import offbook
from fuzz.playing import example, no_refusal, play
from offbook import OffbookError, Story
from offbook.authoring.transcripts import differences, read_transcript
from offbook.authoring.typed import play_typed
from offbook.build.decisions import read_decisions
from offbook.build.folder import compile_beats
from offbook.errors import Place
from offbook.facts.evaluate import apply, holds
from offbook.facts.parse import parse_condition, parse_effect
from offbook.facts.store import FactStore
from offbook.lore.build.lock import read_lock, write_lock
from offbook.lore.build.source import sections
from offbook.rules.check import check_rules
from offbook.rules.compile import compile_rules
from offbook.rules.state import State
from offbook.rules.understander import Understander
from offbook.story.protocol.connection import Connection
from offbook.story.protocol.replies import Start

Run = Callable[[bytes, Path], None]

_CAST = b'player = "visitor"\n[cast.visitor]\n[cast.mara]\n[cast.wren]\n[cast.edda]\n'
_LORE = b"# The bell\nWren stole [the bell](#bell).\nI saw [the theft](#theft).\n"


def rules(data: bytes, folder: Path) -> None:
    understander = Understander(compile_rules([saved(folder / "a.rules", data)]))
    check_rules(understander.book)
    state, facts = State(), FactStore()
    # The file's own words are the likeliest to fire its rules.
    words = re.findall(r"[a-z]+", data.decode(errors="replace"))
    examples = [each.text for rule in understander.book.rules for each in rule.examples]
    for line in (*examples[:4], " ".join(words[:40]), " ".join(words[-6:]) + "?"):
        with suppress(OffbookError):
            heard = understander.understand(line, state, facts)
            heard.row(), str(heard.why)
        understander.switch(state, next(iter(understander.book.beats), None))


def templates(data: bytes, folder: Path) -> None:
    rules(
        b"(deflist drink ale wine) (defrule r (template %b) => (assert (DAHeard)))" % data, folder
    )


def facts(data: bytes, folder: Path) -> None:
    store, bound = FactStore({"knows": [("mara", "bell"), ("wren", 2)]}), {"actor": "mara"}
    for line in _text(data).split("\n")[:20]:
        with suppress(OffbookError):
            apply([parse_effect(line, Place("a", 1, 1), bound)], store, bound)
        with suppress(OffbookError):
            holds(parse_condition(line, Place("a", 1, 1), bound), store, bound)


def beats(data: bytes, folder: Path) -> None:
    built = example("dinner").built
    story = Story(replace(built, script=compile_beats(built, {"a.beats": _text(data)}).script))
    play(story, story.start(), crc32(data))


def lore_source(data: bytes, folder: Path) -> None:
    sections(_text(data), "a.md")


def story_file(name: str, beside: dict[str, bytes]) -> Run:
    """Return a target that builds and plays a folder in which one file is the input."""

    def run(data: bytes, folder: Path) -> None:
        (folder / "lines.lock").unlink(missing_ok=True)
        for each, content in (beside | {name: data}).items():
            saved(folder / each, content)
        offbook.load(folder).write(folder / "a.offbook")
        with no_refusal():
            story = offbook.load(folder / "a.offbook")
        play(story, story.start(), crc32(data))

    return run


lore = story_file("lore/mara.md", {"offbook.toml": _CAST})
quests = story_file("quests.toml", {"offbook.toml": _CAST, "lore/mara.md": _LORE})
world = story_file("world.toml", {})
settings = story_file("offbook.toml", {"rules/a.rules": b"(defact DAGreet)"})


def lock(data: bytes, folder: Path) -> None:
    path = saved(folder / "lines.lock", data)
    before, learned = read_lock(path), read_decisions(folder)
    write_lock(path, before, before.entries)
    assert (read_lock(path).decisions, read_decisions(folder)) == (before.decisions, learned)


def transcripts(data: bytes, folder: Path) -> None:
    transcript = read_transcript(saved(folder / "a.transcript", data))
    differences(example("dinner"), replace(transcript, lines=transcript.lines[:30]))


def typed(data: bytes, folder: Path) -> None:
    story = _any_example(data)
    scene = story.start()
    turn = scene.opening
    for line in data.decode(errors="surrogateescape").split("\n")[:12]:
        with suppress(OffbookError):
            story.understand(line).row()
        with suppress(OffbookError):
            story.ask(line)
        with suppress(OffbookError):
            turn = play_typed(scene, line, turn)
    play(story, scene, calls=1)


def protocol(data: bytes, folder: Path) -> None:
    story = _any_example(data)
    connection = Connection(story, Start(engine=len(data) % 2 == 1))
    for line in data.split(b"\n")[:16]:
        msgspec.json.encode(connection.call(line))
    play(story, connection.first, calls=2)


def _any_example(data: bytes) -> Story:
    return example(("dinner", "restaurant", "village")[crc32(data) % 3])


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def saved(path: Path, data: bytes) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path

"""Targets for logs, and for the other tables that people bring."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace

import offbook
from fuzz.playing import no_refusal, play
from fuzz.written import Run, saved
from offbook import OffbookError, Story
from offbook.hearing.teach.examples import read_examples
from offbook.logs import limits
from offbook.logs.read import read_sessions
from offbook.norms.ratings import agreement, read_ratings
from offbook.story.locales.build import build_locales

_MAPPED = {"role": "speaker", "text": "message", "session": "chat"}
_BEATS = b"~ n = 2\n== a\nAda: It's {n} pence. #id:fare\n* Pay. #id:pay\n    Ada: Ta. #id:ta\n"


def logs(*suffixes: str) -> Run:
    def run(data: bytes, folder: Path) -> None:
        for suffix in suffixes:
            path = saved(folder / f"log{suffix}", data)
            columns = _MAPPED if b"speaker" in data else None
            with suppress(OffbookError):
                whole = list(read_sessions([path], columns))
                with patch.multiple(limits, CHUNK=64, HELD_ROWS=3), no_refusal():
                    assert list(read_sessions([path], columns)) == whole, "streaming differs"

    return run


def times(data: bytes, folder: Path) -> None:
    rows = [b'%d,say,a,hi,"%b"' % (n // 3, time) for n, time in enumerate(data.split(b"\n"))]
    path = saved(folder / "log.csv", b"\n".join([b"session,kind,role,text,time", *rows]))
    list(read_sessions([path]))


def tables(data: bytes, folder: Path) -> None:
    path = saved(folder / "table.csv", data)
    with suppress(OffbookError):
        agreement(read_ratings(path))
    read_examples(path)


def learning(data: bytes, folder: Path) -> None:
    """Whatever is learned must be a story that opens again, and plays."""
    log = saved(folder / "log.csv", data[:3000])
    offbook.learn(log, trust_logs=len(data) % 2 == 0).write(path := folder / "a.offbook")
    with no_refusal():
        story = offbook.load(path)
    play(story, story.start())


def translations(data: bytes, folder: Path) -> None:
    story, suffix = _ferry(folder), "po" if b"msg" in data else "csv"
    saved(folder / suffix / f"fr.{suffix}", data)
    story = Story(replace(story.built, locales=build_locales(folder / suffix, story)))
    play(story, story.start(locale="fr"), calls=3)


@cache
def _ferry(folder: Path) -> Story:
    return offbook.load(saved(folder / "a.beats", _BEATS))

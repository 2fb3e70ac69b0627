"""`play`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from offbook.cli.common import (
    JsonOption,
    MethodOption,
    SeedOption,
    StoryArgument,
    TrustOption,
    emit,
    open_story,
)
from offbook.errors import OffbookError, Place
from offbook.logs.formats import log_format
from offbook.story.load import locate
from offbook.story.protocol import Connection
from offbook.story.scene import Scene


def play(
    story: StoryArgument,
    role: Annotated[str | None, typer.Option("--as", help="The role that you take.")] = None,
    seed: SeedOption = 0,
    method: MethodOption = None,
    json: JsonOption = False,
    engine: Annotated[
        bool, typer.Option("--engine", help="With --json: your game carries out the acts.")
    ] = False,
    trust_logs: TrustOption = False,
    log: Annotated[Path | None, typer.Option(help="Record the scene in this new file.")] = None,
) -> None:
    """Play a story in the terminal, or with --json, over standard input and output."""
    if engine and not json:
        raise OffbookError("bad-option", "only a program can be the engine", "Add --json.")
    if log:
        log_format(log)
        if log.exists():
            repair = "Name a new file."
            raise OffbookError("would-overwrite", "the log exists", repair, Place(str(log)))
    if not json:
        from offbook.cli.sitting import Sitting
        from offbook.cli.terminal import Terminal

        sitting = Sitting(locate(story), lambda: open_story(story, trust_logs, method), role, seed)
        try:
            Terminal(sitting).run()
        finally:
            _record(sitting.scene, log)
        return
    loaded = open_story(story, trust_logs, method)
    scene = loaded.start(role, seed, engine=engine)
    connection = Connection(loaded, scene)
    emit(connection.opening())
    try:
        for line in sys.stdin.buffer:
            # .NET writers put a byte-order mark before their first line.
            if call := line.removeprefix(b"\xef\xbb\xbf").strip():
                emit(connection.call(call))
    finally:
        _record(connection.scene, log)


def _record(scene: Scene, log: Path | None) -> None:
    if log:
        from offbook.logs.write import write_log

        write_log(log, scene.log)

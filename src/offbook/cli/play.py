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
    open_story,
)
from offbook.errors import OffbookError, Place
from offbook.loading import locate
from offbook.logs.formats import log_format
from offbook.story.protocol.connection import Connection
from offbook.story.protocol.messages import Start
from offbook.story.scene import Scene


def play(
    story: StoryArgument,
    role: Annotated[str | None, typer.Option("--as", help="The role that you take.")] = None,
    seed: SeedOption = 0,
    method: MethodOption = None,
    locale: Annotated[str | None, typer.Option(help="Play in this translation.")] = None,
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
        from offbook.authoring.sitting import Sitting
        from offbook.cli.terminal import Terminal

        sitting = Sitting(
            locate(story), lambda: open_story(story, trust_logs, method), role, seed, locale
        )
        try:
            Terminal(sitting).run()
        finally:
            _record(sitting.scene, log)
        return
    connection = Connection(
        open_story(story, trust_logs, method), Start(role, seed, engine, locale)
    )
    try:
        connection.converse(sys.stdin.buffer, sys.stdout.buffer)
    finally:
        _record(connection.first, log)


def _record(scene: Scene, log: Path | None) -> None:
    if log:
        from offbook.logs.write import write_log

        write_log(log, scene.log)

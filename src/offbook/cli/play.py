"""`play`."""

import sys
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
from offbook.errors import OffbookError
from offbook.story.load import locate
from offbook.story.protocol import Connection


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
) -> None:
    """Play a story in the terminal, or with --json, over standard input and output."""
    if engine and not json:
        raise OffbookError("bad-option", "only a program can be the engine", "Add --json.")
    if not json:
        from offbook.cli.sitting import Sitting
        from offbook.cli.terminal import Terminal

        Terminal(
            Sitting(locate(story), lambda: open_story(story, trust_logs, method), role, seed)
        ).run()
        return
    loaded = open_story(story, trust_logs, method)
    scene = loaded.start(role, seed, engine=engine)
    connection = Connection(loaded, scene)
    emit(connection.opening())
    for line in sys.stdin.buffer:
        # .NET writers put a byte-order mark before their first line.
        if call := line.removeprefix(b"\xef\xbb\xbf").strip():
            emit(connection.call(call))

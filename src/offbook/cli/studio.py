"""`offbook studio`."""

import sys
import webbrowser
from threading import Thread
from typing import Annotated

import typer

from offbook.cli.common import StoryArgument, console
from offbook.errors import missing_extra


def studio(
    story: StoryArgument,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The page's port; 0 for any free one.")
    ] = None,
    database: Annotated[
        str | None, typer.Option(metavar="URL", help="Where playtests are kept, as for `serve`.")
    ] = None,
    playtest_host: Annotated[
        str, typer.Option(help="Where playtesters connect; 0.0.0.0 for your whole network.")
    ] = "127.0.0.1",
    playtest_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Their port: the last one, or with --public, 8000."),
    ] = None,
    public: Annotated[
        str | None, typer.Option(metavar="URL", help="Their address, behind a tunnel or proxy.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page, if run in a terminal.")] = True,
) -> None:
    """Open the author's page: play, edit, record playtests, and see what was learned."""
    from offbook.authoring.source import Source

    source = Source.of(story)
    with missing_extra("studio"):
        from offbook.studio.app import run
        from offbook.studio.playtest import Hosting

    def ready(address: str) -> None:
        console.print(f"The studio is at {address} until you press Ctrl-C.")
        if browser and sys.stdout.isatty():
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    if playtest_port is None:
        playtest_port = 8000 if public else 0  # a tunnel must know where to lead
    run(source, port, Hosting(database, playtest_host, playtest_port, public), ready)

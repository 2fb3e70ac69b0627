"""`serve`."""

import gc
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from offbook.cli.common import StoryArgument, TrustOption, console, open_story, printable
from offbook.errors import missing_extra
from offbook.loading import load
from offbook.server.location import default_database

DatabaseOption = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        envvar="OFFBOOK_DATABASE",
        help="A SQLAlchemy URL of SQLite or PostgreSQL. By default, the story's own SQLite file.",
    ),
]


def serve(
    story: StoryArgument,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    database: DatabaseOption = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    public: Annotated[
        str | None, typer.Option(metavar="URL", help="The address of your proxy or tunnel.")
    ] = None,
    origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL",
            help="A site or app whose pages may call: https://*.example.org, capacitor://localhost",
        ),
    ] = None,
    trust_local: Annotated[
        bool,
        typer.Option(
            "--trust-local",
            help="Let programs on this machine set, save and load with no token. Use no proxy.",
        ),
    ] = False,
    max_scenes: Annotated[int, typer.Option(min=1, help="How many may be open.")] = 5000,
    trust_logs: TrustOption = False,
) -> None:
    """Serve a story's scenes over HTTP and WebSocket, and a page that records people at play.

    The authors' token is OFFBOOK_TOKEN. If that is not set, one is made up and shown.
    """
    with missing_extra("server"):
        from offbook.server.access import Access
        from offbook.server.app import Server
        from offbook.server.limits import Limits

    token = os.environ.get("OFFBOOK_TOKEN") or None
    access = Access(host, public, origin or (), token, trust_local)
    loaded, folder = open_story(story, trust_logs), Path(story) if Path(story).is_dir() else None
    url = database or default_database(story)
    reopen = partial(load, folder, trust_logs=trust_logs) if folder else None
    server = Server(loaded, url, access, Limits(open_scenes=max_scenes), folder, reopen)
    with server.listening(port) as (running, listener, link), suppress(KeyboardInterrupt):
        console.print(printable(f"Players:  {link}\nAPI:      {link}docs"))
        if public:
            console.print(printable(f"Listens:  on {host}, port {listener.getsockname()[1]}"))
        console.print(printable(f"Database: {server.database.name}"))
        console.print(f"Token:    {'as in OFFBOOK_TOKEN' if token else access.token}")
        _shorten_pauses()
        running.run([listener])


def _shorten_pauses() -> None:
    # A full collection walks every open scene while calls wait, and scenes leave no cycles.
    gc.freeze()
    gc.set_threshold(5000, 5, 100)
    # A commit takes the interpreter's lock back after each row, and by default waits 5 ms for it.
    sys.setswitchinterval(0.0001)

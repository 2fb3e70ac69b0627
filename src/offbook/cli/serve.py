"""`serve`."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from offbook.cli.common import StoryArgument, TrustOption, console, open_story, printable
from offbook.errors import missing_extra
from offbook.loading import load
from offbook.server.location import default_database

if TYPE_CHECKING:
    from offbook.server.access import Access
    from offbook.server.app import Server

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
    max_scenes: Annotated[
        int, typer.Option(min=1, help="How many may be open in a process.")
    ] = 5000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="How many processes serve.")] = 1,
    trust_logs: TrustOption = False,
) -> None:
    """Serve a story's scenes over HTTP and WebSocket, and a page that records people at play.

    The authors' token is OFFBOOK_TOKEN. If that is not set, one is made up and shown.
    """
    with missing_extra("server"):
        from offbook.server.access import Access
        from offbook.server.workers import shorten_pauses, start_workers

    token = os.environ.get("OFFBOOK_TOKEN") or None
    access = Access(host, public, origin or (), token, trust_local)
    make = partial(
        _server, story, database or default_database(story), access, max_scenes, trust_logs
    )
    server = make()
    with server.listening(port) as (running, listener, link), suppress(KeyboardInterrupt):
        start_workers(workers - 1, make, listener)
        console.print(printable(f"Players:  {link}\nAPI:      {link}docs"))
        if public:
            console.print(printable(f"Listens:  on {host}, port {listener.getsockname()[1]}"))
        console.print(printable(f"Database: {server.database.name}"))
        console.print(f"Token:    {'as in OFFBOOK_TOKEN' if token else access.token}")
        shorten_pauses()
        running.run([listener])


def _server(story: str, url: str, access: "Access", max_scenes: int, trust_logs: bool) -> "Server":
    from offbook.server.app import Server
    from offbook.server.limits import Limits

    loaded, folder = open_story(story, trust_logs), Path(story) if Path(story).is_dir() else None
    reopen = partial(load, folder, trust_logs=trust_logs) if folder else None
    return Server(loaded, url, access, Limits(open_scenes=max_scenes), folder, reopen)

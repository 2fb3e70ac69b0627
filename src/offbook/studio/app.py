"""Serving the studio, to this machine alone."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from nicegui import app, ui

from offbook.authoring.source import Source
from offbook.errors import OffbookError
from offbook.server.access import Access, Rank
from offbook.server.sockets import bound
from offbook.server.web import Guard
from offbook.studio.frame import frame
from offbook.studio.playtest import Hosting
from offbook.studio.studio import Studio

HOST = "127.0.0.1"
_STATIC = Path(__file__).with_name("static")
# Vue compiles its templates in the page, and so needs eval. No other site is ever asked.
_POLICY = (
    "default-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'"
)


def run(source: Source, port: int | None, hosting: Hosting, ready: Callable[[str], object]) -> None:
    """Serve until Ctrl-C. `ready` is given the page's address. Call it once a process."""
    listener, studio = _listen(port), Studio(source, hosting)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        watching = asyncio.create_task(studio.watch())
        ready(f"http://{HOST}:{listener.getsockname()[1]}/")
        yield
        watching.cancel()
        studio.close()

    site = FastAPI(lifespan=lifespan, openapi_url=None)
    site.middleware("http")(_with_policy)
    app.add_static_files("/static", _STATIC, max_cache_age=0)
    ui.add_head_html(
        '<link rel="stylesheet" href="/static/studio.css">'
        '<script type="module" src="/static/studio.js"></script>',
        shared=True,
    )
    ui.run_with(
        site,
        root=lambda: frame(studio),
        title="Offbook studio",
        favicon="🎭",
        language="en-US",
        tailwind=False,
        reconnect_timeout=30,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    guarded = Guard(site, Access(host=HOST, trust_local=True))
    config = uvicorn.Config(guarded, log_level="warning", timeout_graceful_shutdown=1)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    """With no port given, take the usual one if it is free, and else any."""
    if port is None:
        with suppress(OffbookError):
            return bound(HOST, 8350)
    return bound(HOST, port or 0)


async def _with_policy(
    request: Request, answer: Callable[[Request], Awaitable[Response]]
) -> Response:
    if request.scope["rank"] == Rank.PLAYER:  # it came through a proxy or a tunnel
        return Response("The studio is for this machine only.", 403)
    response = await answer(request)
    response.headers["Content-Security-Policy"] = _POLICY
    return response

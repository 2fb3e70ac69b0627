"""The server for one story and one database."""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from offbook.errors import OffbookError
from offbook.server import web
from offbook.server.access import Access
from offbook.server.limits import Limits
from offbook.server.openapi import Spec
from offbook.server.parts import Parts
from offbook.server.routes import authors, play, scenes
from offbook.server.sockets import bound, own_address
from offbook.story.protocol.messages import VERSION, Failure, Fault
from offbook.story.story import Story

_DESCRIPTION = "A WebSocket at /scenes/{id} takes the same calls as POST does, one a message."


class Server:
    """`app` is the ASGI application. A player who is forgotten also leaves the logs of `folder`.

    The server then goes on with the story that `reopen` gives, which has not learned from them.
    """

    def __init__(
        self,
        story: Story,
        database: str,
        access: Access | None = None,
        limits: Limits | None = None,
        folder: Path | None = None,
        reopen: Callable[[], Story] | None = None,
    ) -> None:
        self.access = access or Access()
        self._parts = Parts(story, database, limits or Limits(), folder, reopen)
        self.database, self.recordings = self._parts.database, self._parts.recordings
        self.app: ASGIApp = web.Guard(_routes(self._parts), self.access, self._parts.requests)
        if pattern := self.access.origin_pattern:
            self.app = CORSMiddleware(
                self.app, allow_origin_regex=pattern, allow_methods=["*"], allow_headers=["*"]
            )

    @property
    def story(self) -> Story:
        """Set it from any thread, and open scenes go on in the new one."""
        return self._parts.story

    @story.setter
    def story(self, story: Story) -> None:
        self._parts.offer(story)

    @contextmanager
    def listening(self, port: int) -> Iterator[tuple[uvicorn.Server, socket.socket, str]]:
        """Take a port, or with 0 any, and give the link for players. All is closed at the end."""
        try:
            with bound(self.access.host, port) as listener:
                config = uvicorn.Config(
                    self.app,
                    log_level="warning",
                    access_log=False,  # it would hold scenes' ids and players' addresses
                    lifespan="off",
                    server_header=False,
                    ws_max_size=self._parts.limits.game_bytes,
                    timeout_keep_alive=65,  # longer than proxies keep an idle connection
                    timeout_graceful_shutdown=5,
                )
                yield uvicorn.Server(config), listener, self._link(listener.getsockname()[1])
        finally:
            self.close()

    @contextmanager
    def running(self, port: int = 0) -> Iterator[str]:
        """Serve from another thread while the block runs, and give the link for players."""
        with self.listening(port) as (server, listener, link):
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            while not server.started and thread.is_alive():
                time.sleep(0.005)
            try:
                yield link
            finally:
                server.should_exit = True
                thread.join()

    def announce_closing(self) -> None:
        """Let players know that the server will stop on purpose. It blocks for a moment."""
        self._parts.games.announce_closing()

    def close(self) -> None:
        self._parts.erasure.close()
        self._parts.journal.close()
        self.database.close()

    def _link(self, port: int) -> str:
        host = self.access.host
        if host in ("0.0.0.0", "::"):
            host = own_address()
        host = f"[{host}]" if ":" in host else host
        return (self.access.public or f"http://{host}:{port}").rstrip("/") + "/"


def _routes(parts: Parts) -> FastAPI:
    app = FastAPIOffline(
        title="Offbook",
        version=str(VERSION),
        description=_DESCRIPTION,
        redoc_url=None,
        redirect_slashes=False,
        swagger_ui_parameters={"validatorUrl": None},
        telemetry={"tracing": False, "metrics": False, "logs": False, "operation_spans": False},
    )
    spec = Spec(app)
    scenes.add_scene_routes(app, spec, parts)
    play.add_play_routes(app, spec, parts)
    authors.add_author_routes(app, spec, parts)

    @app.exception_handler(OffbookError)
    async def refuse(_: Request, error: OffbookError) -> Response:
        return web.refusal(error)

    @app.exception_handler(RequestValidationError)
    async def refuse_parameter(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        cause = f"{' '.join(map(str, first['loc']))}: {first['msg']}"
        return web.refusal(OffbookError("bad-call", cause, "See /docs."))

    @app.exception_handler(HTTPException)
    async def refuse_route(_: Request, error: HTTPException) -> Response:
        failure = Failure(Fault("no-route", f"{error.detail}. See /docs."))
        response = web.json(failure, error.status_code)
        response.headers.update(error.headers or {})
        return response

    return app

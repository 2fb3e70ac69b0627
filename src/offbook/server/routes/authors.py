"""The health route, which is open, and the authors' routes, which need the token everywhere."""

import asyncio
import re
from functools import partial

import msgspec
from fastapi import Depends, FastAPI, Request, Response
from msgspec import Struct

from offbook.errors import OffbookError
from offbook.events import Event
from offbook.server import web
from offbook.server.access import Rank, needs_token
from offbook.server.openapi import Spec
from offbook.server.parts import Parts
from offbook.server.recordings import Recorded

_LINES = "application/jsonl"


class Health(Struct, frozen=True):
    """The server is up, and can store calls."""

    open_scenes: int
    status: str = "ok"


async def _check_token(request: Request) -> None:
    if web.rank_of(request) < Rank.AUTHOR:
        raise needs_token("this is for the story's authors")


def add_author_routes(app: FastAPI, spec: Spec, parts: Parts) -> None:
    guarded = [Depends(_check_token)]

    @app.get("/health", **spec.of("server", Health))
    async def health() -> Response:
        await asyncio.to_thread(parts.journal.check)
        return web.json(Health(len(parts.scenes)))

    @app.get("/games", dependencies=guarded, **spec.of("authors", list[Recorded]))
    async def list_the_games(complete: bool = False) -> Response:
        return web.json(await asyncio.to_thread(parts.recordings.games, complete))

    @app.get("/games/log", dependencies=guarded, **spec.of("authors", Event, media_type=_LINES))
    async def export_the_games(complete: bool = True) -> Response:
        """Gives a log: one row a line."""
        games = await asyncio.to_thread(parts.recordings.games, complete)
        rows = [row for game in games for row in game.session.events]
        return web.json(msgspec.json.Encoder().encode_lines(rows), media_type=_LINES)

    @app.delete("/players/{id}", dependencies=guarded, **spec.of("authors", int))
    async def forget_a_player(id: str) -> Response:
        """Gives the number of games deleted."""
        forget = partial(asyncio.to_thread, parts.erasure.forget, id, is_author=True)
        if not re.fullmatch("[0-9a-f]+", id) or not (count := await forget()):
            repair = "Give an id from the `player` column."
            raise OffbookError("unknown-player", "no game has that player", repair)
        return web.json(count)

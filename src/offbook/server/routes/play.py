"""The players' page, and what it calls."""

import asyncio
from hashlib import blake2b
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, Header, Request, Response
from fastapi.responses import FileResponse
from msgspec import Struct
from msgspec.structs import replace

from offbook.server import web
from offbook.server.access import Rank, address
from offbook.server.limits import Rate
from offbook.server.openapi import Spec
from offbook.server.parts import Parts
from offbook.server.routes.scenes import KeyedCall
from offbook.server.survey import AGES, TRAITS, Age, Profile, Survey, Trait
from offbook.server.view import Status
from offbook.story.protocol import replies

_PAGE = Path(__file__).parents[1] / "page"
_FILES = {
    "/": (_PAGE / "index.html", "text/html"),
    "/palette.css": (_PAGE.parents[1] / "palette.css", "text/css"),
    "/page.css": (_PAGE / "page.css", "text/css"),
    "/page.js": (_PAGE / "page.js", "text/javascript"),
    "/table.js": (_PAGE / "table.js", "text/javascript"),
    "/kept.js": (_PAGE / "kept.js", "text/javascript"),
    "/common.js": (_PAGE / "common.js", "text/javascript"),
}
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Invitation(Struct, frozen=True):
    """What the page says before a game, and asks after it."""

    title: str
    description: str
    notice: str
    names: dict[str, str]
    traits: tuple[Trait, ...]
    ages: tuple[Age, ...]


class Join(Struct, forbid_unknown_fields=True):
    """With `alone`, a character takes the other seat at once, unless somebody is waiting."""

    alone: bool = False


class Poll(Struct, forbid_unknown_fields=True):
    """`cursor` is that of the last reply."""

    cursor: str = ""
    is_typing: bool = False


async def _player(
    offbook_player: Annotated[
        str, Header(min_length=32, max_length=200, description="A random key that the page keeps.")
    ],
) -> str:
    """Return a player's id, from which their key cannot be worked out."""
    return blake2b(offbook_player.encode(), digest_size=8).hexdigest()


Player = Annotated[str, Depends(_player)]


def add_play_routes(app: FastAPI, spec: Spec, parts: Parts) -> None:
    games, lobby, limits = parts.games, parts.lobby, parts.limits
    moves = Rate(limits.moves, "moves")

    async def page(request: Request) -> Response:
        file, type_ = _FILES[request.scope["route"].path]
        return FileResponse(file, headers=_HEADERS, media_type=type_)

    for path in _FILES:
        app.get(path, include_in_schema=False)(page)

    @app.get("/play", **spec.of("recording", Invitation))
    async def read_the_invitation() -> Response:
        story = parts.story
        settings, names = story.settings, {role: story.cast.name(role) for role in story.cast.parts}
        told = settings.title, settings.description, settings.recording.notice
        return web.json(Invitation(*told, names, TRAITS, AGES))

    @app.post("/play/join", **spec.of("recording", None, Join))
    async def join_a_game(player: Player, request: Request) -> Response:
        """Agree to be recorded, and wait for a partner."""
        join = web.parsed(await web.body(request, limits), Join)
        if web.rank_of(request) == Rank.PLAYER:
            parts.starts.count(address(request.scope))
        await games.join(player, join.alone)
        return web.json(None)

    @app.post("/play/poll", **spec.of("recording", Status, Poll))
    async def ask_for_news(player: Player, request: Request) -> Response:
        """Also tells the server that the player is still there."""
        poll = web.parsed(await web.body(request, limits), Poll)
        return web.json(await games.status(player, poll.cursor, poll.is_typing))

    @app.post("/play/move", **spec.of("recording", None, KeyedCall))
    async def make_a_move(player: Player, request: Request) -> Response:
        """Takes `say` and `act`; and when the table offers them, `choose` and `go`."""
        call = replies.decode(await web.body(request, limits), KeyedCall)
        moves.count(player)
        await games.move(player, replace(call, why=False), call.key)
        return web.json(None)

    @app.post("/play/leave", **spec.of("recording", None))
    async def leave(player: Player) -> Response:
        """Stop waiting, or go from the game to its survey."""
        await asyncio.to_thread(lobby.leave, player)
        return web.json(None)

    @app.put("/play/survey", **spec.of("recording", None, Survey))
    async def answer_the_survey(player: Player, request: Request) -> Response:
        """Marks the game that the player has left as complete."""
        survey = web.parsed(await web.body(request, limits), Survey)
        await asyncio.to_thread(lobby.finish, player, survey)
        return web.json(None)

    @app.delete("/play/survey", **spec.of("recording", None))
    async def skip_the_survey(player: Player) -> Response:
        await asyncio.to_thread(lobby.finish, player, None)
        return web.json(None)

    @app.get("/play/profile", **spec.of("recording", Profile))
    async def read_your_profile(player: Player) -> Response:
        return web.json(await asyncio.to_thread(lobby.profile, player))

    @app.delete("/play/profile", **spec.of("recording", int))
    async def delete_your_data(player: Player) -> Response:
        """Gives the number of games deleted."""
        return web.json(await asyncio.to_thread(parts.erasure.forget, player, is_author=False))

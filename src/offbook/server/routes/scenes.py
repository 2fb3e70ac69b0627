"""The protocol: starting a scene, calling it over HTTP or WebSocket, and reading its log."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated

import msgspec
from fastapi import FastAPI, Request, Response, WebSocket, WebSocketDisconnect
from msgspec import Meta
from msgspec.structs import asdict, replace
from starlette.requests import HTTPConnection

from offbook.errors import OffbookError
from offbook.events import Event
from offbook.server import web
from offbook.server.access import Rank, address, needs_token
from offbook.server.journal import Once, session_name, unknown_scene
from offbook.server.limits import Rate
from offbook.server.openapi import Spec
from offbook.server.parts import Parts
from offbook.server.scenes import Held
from offbook.story.protocol import audience, replies
from offbook.story.protocol.messages import Call, Message, Reply, Start
from offbook.story.scene import Scene

_ID = re.compile("[0-9a-f]{32}")
_START_KEY = 32  # characters, which as hex digits are as hard to guess as any id

Key = Annotated[
    Annotated[str, Meta(min_length=1, max_length=200)] | None,
    Meta(description="Sent again with the same key, a call gets its first reply."),
]


class KeyedCall(Call):
    """One request of a scene. Besides `to`, `why` and `key`, it has exactly one field."""

    key: Key = None


class KeyedMessage(Message):
    """What the WebSocket of all scenes takes. Its `scene` is an id, and a `start` has none."""

    key: Key = None
    resume: bool | None = None


class Opening(Reply, frozen=True, kw_only=True):
    """A new scene's first turn."""

    id: Annotated[str, Meta(description="Whoever has this can play the scene.")]


def add_scene_routes(app: FastAPI, spec: Spec, parts: Parts) -> None:
    scenes, limits = parts.scenes, parts.limits
    rate = Rate(limits.calls, "calls to one scene")

    async def answer(id_: str, call: KeyedCall, rank: Rank, key: str | None = None) -> bytes:
        if call.why and rank < Rank.AUTHOR:
            raise needs_token("`why` can hold secrets, and is for authors")
        if rank == Rank.PLAYER:
            rate.count(id_)
        # With the rank in it, a player cannot fetch a reply that was made for an author.
        key = call.key or key
        once = Once.of(key, (rank, replace(call, key=None))) if key else None
        return await scenes.apply(id_, lambda held: _perform(parts, held, call, rank), once)

    async def begin(caller: HTTPConnection, start: Start, key: str | None = None) -> Opening:
        story, rank = parts.story, web.rank_of(caller)
        if key and len(key) < _START_KEY:
            cause = f"the key of a start has under {_START_KEY} characters"
            raise OffbookError("bad-call", cause, "The id is made from it, so make it random.")
        if rank == Rank.PLAYER:
            parts.starts.count(address(caller.scope))
            # Another role may know what the player is meant to find out.
            if start.engine or (start.player and story.cast.find(start.player) not in parts.roles):
                raise audience.not_for_players("take that role, or be the engine")
        scenes.check_room()
        scene, reply = replies.begin(story, start)
        id_ = await scenes.add(story, scene, Once.of(key, (rank, start)) if key else None)
        return Opening(id=id_, **asdict(_seen(reply, scene, rank)))

    async def resume(id_: str, rank: Rank) -> Opening:
        if rank == Rank.PLAYER:
            rate.count(id_)
        held, story = await scenes.read(id_), parts.story
        reply = replies.reopening(story, scene := held.scene(story))
        return Opening(id=id_, **asdict(_seen(reply, scene, rank)))

    async def keep_a_line(socket: WebSocket, reply_to: Callable[[bytes], Awaitable[bytes]]) -> None:
        rank = web.rank_of(socket)
        await socket.accept()
        with suppress(WebSocketDisconnect):
            while (message := await socket.receive())["type"] == "websocket.receive":
                text = message.get("bytes") or (message.get("text") or "").encode()
                try:
                    if rank == Rank.PLAYER:
                        parts.requests.count(address(socket.scope))
                    web.check_size(len(text), rank, limits)
                    reply = await reply_to(text)
                except OffbookError as error:
                    reply = bytes(web.refusal(error).body)
                await socket.send_text(reply.decode())

    # Routes are tried in order, so the busiest is first.
    @app.post("/scenes/{id}", **spec.of("scenes", Reply, KeyedCall))
    async def call_a_scene(id: str, request: Request) -> Response:
        """Answered once it is stored. The header `Idempotency-Key` does as `key` does."""
        text, key = await web.body(request, limits), request.headers.get("idempotency-key")
        id_, call = _checked(id), replies.decode(text, KeyedCall)
        return web.json(await answer(id_, call, web.rank_of(request), key))

    @app.post("/scenes", **spec.of("scenes", Opening, Start))
    async def start_a_scene(request: Request) -> Response:
        return web.json(await begin(request, web.parsed(await web.body(request, limits), Start)))

    @app.get("/scenes/{id}/log", **spec.of("scenes", list[Event]))
    async def read_a_log(id: str, request: Request) -> Response:
        if is_player := web.rank_of(request) == Rank.PLAYER:
            rate.count(_checked(id))
        held, name = await scenes.read(_checked(id)), session_name(id)
        assert held.state
        rows = held.state.log
        if is_player:
            scene = held.scene(parts.story)
            rows = audience.Sight(scene.stage, scene.player).rows(rows)
        return web.json([replace(row, session=name) for row in rows])

    @app.delete("/scenes/{id}", **spec.of("scenes", None))
    async def delete_a_scene(id: str) -> Response:
        await scenes.delete(_checked(id))
        return web.json(None)

    @app.websocket("/scenes/{id}")
    async def keep_a_line_to_a_scene(id: str, socket: WebSocket) -> None:
        """Each message is a call, and gets one reply."""
        rank = web.rank_of(socket)
        await keep_a_line(
            socket, lambda text: answer(_checked(id), replies.decode(text, KeyedCall), rank)
        )

    @app.websocket(web.ALL_SCENES)
    async def keep_a_line_to_all_scenes(socket: WebSocket) -> None:
        """The socket holds nothing, so a game that loses it goes on with another."""
        rank = web.rank_of(socket)

        async def reply_to(text: bytes) -> bytes:
            message = replies.decode(text, KeyedMessage)
            if message.start is not None:
                if message.scene is not None:
                    cause = "the server names each scene that it starts"
                    raise OffbookError("bad-call", cause, 'Leave out "scene", and keep the "id".')
                return msgspec.json.encode(await begin(socket, message.start, message.key))
            id_ = _checked(message.scene or "")
            if message.resume is not None:
                return msgspec.json.encode(await resume(id_, rank))
            if message.close is False:
                raise OffbookError("bad-call", '"close" can only be true', "Leave it out.")
            if message.close:
                await scenes.delete(id_)
                return msgspec.json.encode(Reply([], [], ended=True))
            fields = {name: getattr(message, name) for name in KeyedCall.__struct_fields__}
            return await answer(id_, KeyedCall(**fields), rank)

        await keep_a_line(socket, reply_to)


def _perform(parts: Parts, held: Held, call: Call, rank: Rank) -> bytes:
    story = parts.story
    try:
        before = held.scene(story)
        if rank == Rank.PLAYER:
            audience.check_call(before.stage, call)
        scene, reply = replies.perform(story, before, call)
    except OffbookError as error:
        raise audience.discreet(error) if rank == Rank.PLAYER else error from None
    if scene is not before:
        held.take(story, scene)
    if held.gone:
        reply, held.gone = replace(reply, gone=held.gone), []
    return msgspec.json.encode(_seen(reply, scene, rank))


def _seen(reply: Reply, scene: Scene, rank: Rank) -> Reply:
    return audience.Sight(scene.stage, scene.player).reply(reply) if rank == Rank.PLAYER else reply


def _checked(id_: str) -> str:
    if not _ID.fullmatch(id_):
        raise unknown_scene()
    return id_

"""JSON in and out, errors as statuses, and the guard that every request passes."""

import asyncio
import logging
from typing import TypeVar

import msgspec
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from offbook.errors import OffbookError
from offbook.server.access import Access, Rank, address
from offbook.server.limits import Limits, Rate
from offbook.story.protocol.replies import failure

T = TypeVar("T")

# Any other error is a mistake in the call, and gets 400.
STATUSES = {
    "needs-token": 401,
    "not-for-players": 403,
    "wrong-host": 403,
    "wrong-origin": 403,
    "unknown-scene": 404,
    "unknown-player": 404,
    "too-slow": 408,
    "key-reused": 409,
    "not-playing": 409,
    "not-all-deleted": 409,
    "scene-too-long": 409,
    "too-large": 413,
    "too-fast": 429,
    "too-many-scenes": 429,
    "internal": 500,
    "busy": 503,
    "no-database": 503,
    "disk-full": 507,
}
ALL_SCENES = "/scenes"  # the path of the WebSocket that the engines' clients use
_BODY_SECONDS = 20
_REASON_BYTES = 123  # all that a WebSocket's closing frame holds
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
_log = logging.getLogger("offbook.server")


def json(value: object, status: int = 200, media_type: str = "application/json") -> Response:
    """Bytes are taken to be JSON already."""
    content = value if isinstance(value, bytes) else msgspec.json.encode(value)
    return Response(content, status, _HEADERS, media_type)


def refusal(error: OffbookError) -> Response:
    response = json(failure(error), status := STATUSES.get(error.code, 400))
    if status in (429, 503, 507):
        response.headers["retry-after"] = "1"
    if status == 401:
        response.headers["www-authenticate"] = "Bearer"
    if status >= 500 and error.__cause__:
        _log.error("%s: %s", error.code, error.__cause__)
    return response


def rank_of(connection: HTTPConnection) -> Rank:
    rank: Rank = connection.scope["rank"]
    return rank


def check_size(size: int, rank: Rank, limits: Limits) -> None:
    if size > (most := limits.game_bytes if rank else limits.player_bytes):
        raise OffbookError("too-large", f"the request is over {most:,} bytes", "Send less.")


async def body(request: Request, limits: Limits) -> bytes:
    """Return what was sent, whatever its content type says."""
    rank, received = rank_of(request), bytearray()
    check_size(int(request.headers.get("content-length", 0)), rank, limits)
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                received += chunk
                check_size(len(received), rank, limits)
    except (TimeoutError, ClientDisconnect):
        raise OffbookError("too-slow", "the request did not all arrive", "Send it again.") from None
    return bytes(received).removeprefix(b"\xef\xbb\xbf")


def parsed(text: bytes, shape: type[T]) -> T:
    """An empty body stands for `{}`."""
    try:
        return msgspec.json.decode(text or b"{}", type=shape)
    except (ValueError, RecursionError) as error:
        code = "bad-call" if isinstance(error, msgspec.ValidationError) else "bad-json"
        raise OffbookError(code, str(error), "See /docs for what this route takes.") from None


class Guard:
    """ASGI middleware: turns away other sites' pages and hasty players, and ranks the rest."""

    def __init__(self, app: ASGIApp, access: Access, rate: Rate | None = None) -> None:
        self._app, self._access, self._rate = app, access, rate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            try:
                scope["rank"] = self._access.rank(scope)
                if self._rate and scope["rank"] == Rank.PLAYER:
                    self._rate.count(address(scope))
            except OffbookError as error:
                if scope["type"] == "websocket":
                    return await _turn_away(error, scope, send)
                return await refusal(error)(scope, receive, send)
        return await self._app(scope, receive, send)


async def _turn_away(error: OffbookError, scope: Scope, send: Send) -> None:
    if scope["path"] == ALL_SCENES:
        # Engines cannot read why a handshake failed, but can read why a socket was closed.
        await send({"type": "websocket.accept"})
    said = f"{error.code}: {error.diagnostic.cause}".encode()
    reason = said[:_REASON_BYTES].decode(errors="ignore")
    await send({"type": "websocket.close", "code": 1008, "reason": reason})

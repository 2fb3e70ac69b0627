"""Who may reach the server, and as what."""

import re
import secrets
import socket
from collections.abc import Iterable, Mapping
from enum import IntEnum
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.types import Scope

from offbook.errors import OffbookError

_TOKEN_LENGTH = 16
_PORTS = {"http": 80, "https": 443}  # which browsers leave out of an origin
_SUBDOMAINS = r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*"
# What proxies and tunnels add to a request.
_RELAYED = frozenset(
    {b"forwarded", b"via", b"x-forwarded-for", b"x-forwarded-host", b"x-forwarded-proto"}
    | {b"x-real-ip", b"cf-connecting-ip", b"true-client-ip"}
)


class Rank(IntEnum):
    PLAYER = 0  # plays, and sees only what a player of the story would
    GAME = 1  # a trusted program on this machine: it may also set facts, save and load
    AUTHOR = 2  # has the token: it may also ask why, and read or delete recorded games


class Access:
    """`host` is where the server listens, and `public` the URL of a proxy or tunnel before it.

    Pages of the `origins` may call it too, and in one of those `*.` stands for any subdomain. With
    no `token`, one is made up. A proxy can look just like a program on this machine, so those are
    games only with `trust_local`.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        public: str | None = None,
        origins: Iterable[str] = (),
        token: str | None = None,
        trust_local: bool = False,
    ) -> None:
        if trust_local and (public or not _is_loopback(host)):
            cause = "--trust-local is for a server that only this machine can reach"
            raise OffbookError("bad-option", cause, "Leave it out, and give your game the token.")
        if token is not None and len(token) < _TOKEN_LENGTH:
            cause = f"the token has under {_TOKEN_LENGTH} characters"
            raise OffbookError("bad-option", cause, "Give a long random one, or none.")
        self.host, self.public = host, public
        self.token = token or secrets.token_urlsafe(24)
        if public and not re.fullmatch(r"https?://[^*]+", public, re.IGNORECASE):
            raise _no_url(public)
        self.origins = [_origin(url) for url in (*origins, *filter(None, [public]))]
        self.origin_pattern = "|".join(map(re.escape, self.origins)).replace(r"\*", _SUBDOMAINS)
        self._trusts_local = trust_local
        self._names = {host.lower(), "localhost", public and urlsplit(public).hostname}
        if not _is_loopback(host):
            self._names |= {(own := socket.gethostname().lower()), f"{own}.local"}
        self._bearer = f"Bearer {self.token}".encode()

    def rank(self, scope: Scope) -> Rank:
        """Return who is asking, or raise if a page of another site is."""
        headers: dict[bytes, bytes] = dict(scope["headers"])
        if (given := headers.get(b"authorization", b"")).startswith(b"Bearer "):
            if not secrets.compare_digest(given, self._bearer):
                raise needs_token("the token is wrong")
            return Rank.AUTHOR
        name = self._checked_host(headers)
        # An older nginx adds no header, but it does speak HTTP/1.0.
        is_direct = _RELAYED.isdisjoint(headers) and scope.get("http_version") != "1.0"
        is_here = _is_loopback(name) and _is_loopback(address(scope))
        return Rank.GAME if self._trusts_local and is_direct and is_here else Rank.PLAYER

    def _checked_host(self, headers: Mapping[bytes, bytes]) -> str:
        host, origin = (headers.get(h, b"").decode("latin-1").lower() for h in (b"host", b"origin"))
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # Another site can point a name of its own at this machine, but cannot own an address.
        if name not in self._names and not _is_address(name):
            repair = "If that is a proxy or tunnel of yours, give its URL to `serve --public`."
            raise OffbookError("wrong-host", f'this server does not go by "{name}"', repair)
        is_own = origin.partition("://")[2] == host
        if origin and not is_own and not re.fullmatch(self.origin_pattern, origin):
            repair = "Give a proxy's or tunnel's URL to `serve --public`, or a site's to --origin."
            raise OffbookError("wrong-origin", f"pages of {origin} may not call here", repair)
        return name


def address(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


def needs_token(cause: str) -> OffbookError:
    repair = 'Send the header "Authorization: Bearer TOKEN", with the token that `serve` gave.'
    return OffbookError("needs-token", cause, repair)


def _origin(url: str) -> str:
    """A game that is wrapped as an app has a scheme of its own, as in capacitor://localhost."""
    try:
        parts = urlsplit(url.lower())
        name, port = parts.hostname, parts.port
    except ValueError:
        raise _no_url(url) from None
    if not name or not parts.scheme:
        raise _no_url(url)
    if "*" in parts.netloc and not re.fullmatch(r"\*(\.[^.*]+){2,}", name):
        cause = f'in "{url}", the * does not stand for the subdomains of one site'
        raise OffbookError("bad-option", cause, "Write it as https://*.example.org")
    is_usual = port and port == _PORTS.get(parts.scheme)
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if is_usual else parts.netloc}"


def _no_url(url: str) -> OffbookError:
    return OffbookError("bad-option", f'"{url}" is no URL', "Write it as https://play.example.org")


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _is_loopback(name: str) -> bool:
    return name in ("127.0.0.1", "localhost") or (
        _is_address(name) and ip_address(name).is_loopback
    )

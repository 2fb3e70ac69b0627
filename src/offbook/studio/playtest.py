"""The players' server, which has a port of its own, and the games that it has recorded."""

import asyncio
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

from offbook.authoring.forgetting import Forgotten, forget_everywhere
from offbook.authoring.source import Source
from offbook.errors import OffbookError
from offbook.events import Session
from offbook.files import write_files
from offbook.server.access import Access
from offbook.server.database import Database
from offbook.server.location import default_database, default_file
from offbook.server.recordings import Recorded, Recordings
from offbook.server.sockets import bound
from offbook.story.story import Story
from offbook.studio.derived import Derived

if TYPE_CHECKING:
    from offbook.server.app import Server

_REFRESH = 2  # seconds between looks at the recordings
_PORT = "playtest-port"  # a file beside the database
_PORTS = range(20_000, 30_000)  # below those that systems hand out to connections


class Hosting(NamedTuple):
    database: str | None = None
    host: str = "127.0.0.1"
    port: int = 0  # 0 for the story's own
    public: str | None = None


class Playtest:
    def __init__(self, source: Source, hosting: Hosting) -> None:
        self.hosting = hosting
        self.link = ""  # while it is open
        self.games: list[Recorded] = []
        self.edition = 0  # of the games
        self.reading = Derived(self._round, self.read)
        self._rounds, self._due = 0, 0.0
        self._source = source
        self._server: Server | None = None
        self._running = ExitStack()
        self._recordings: Recordings | None = None
        self._lock = Lock()

    @property
    def sessions(self) -> list[Session]:
        return [game.session for game in self.games]

    @property
    def is_local(self) -> bool:
        """Whether the link works on this machine only."""
        return urlsplit(self.link).hostname in ("127.0.0.1", "localhost", "::1")

    def open(self, story: Story) -> None:
        from offbook.server.app import Server

        folder = self._folder()
        with self._lock:
            if not self._server:
                access = Access(host=self.hosting.host, public=self.hosting.public)
                server = Server(story, self._url(), access, folder=folder)
                port = self.hosting.port or self._own_port()
                try:
                    self.link = self._running.enter_context(server.running(port))
                except OffbookError as error:
                    repair = "Free it, since players know that address, or give --playtest-port."
                    raise OffbookError(error.code, error.diagnostic.cause, repair) from None
                self._server = server
                self._keep_port(port)

    def offer(self, story: Story) -> None:
        if self._server:
            self._server.story = story

    def close(self) -> None:
        with self._lock:
            if self._server:
                self._server.announce_closing()
            self._running.close()
            self._server, self.link = None, ""

    async def read(self) -> list[Recorded]:
        start = time.monotonic()
        games = await asyncio.to_thread(self.read_now)
        # Thousands of games take a while to read, and so are read less often.
        self._due = start + max(_REFRESH, 10 * (time.monotonic() - start))
        if games != self.games:
            self.games, self.edition = games, self.edition + 1
        return games

    async def forget(self, player: str) -> Forgotten:
        """Delete a player's games, from the story's folder too if it has one."""
        if recordings := self._stored():
            done = await asyncio.to_thread(recordings.forget, player, self._folder())
        else:
            done = await asyncio.to_thread(forget_everywhere, self._source.folder(), player)
        self.reading.clear()
        await self.read()
        return done

    def read_now(self) -> list[Recorded]:
        """Return the games as the database has them. It blocks."""
        return recordings.games() if (recordings := self._stored()) else []

    def _folder(self) -> Path | None:
        return self._source.folder() if self._source.is_open_folder else None

    def _own_port(self) -> int:
        """Return the story's last port. A browser keeps its player by the address, port and all."""
        path = default_file(self._source.given).with_name(_PORT)
        with suppress(OSError, ValueError):
            if 0 < (port := int(path.read_bytes())) < 2**16:
                return port
        first = crc32(bytes(path))
        for port in (_PORTS[(first + step) % len(_PORTS)] for step in range(50)):
            with suppress(OffbookError), bound(self.hosting.host, port):
                break
        return port

    def _keep_port(self, port: int) -> None:
        with suppress(OffbookError):  # the same one is worked out next time, if it is free
            default_database(self._source.given)  # makes the folder
            write_files({default_file(self._source.given).with_name(_PORT): b"%d\n" % port})

    def _round(self) -> int:
        if time.monotonic() >= self._due and not self.reading.is_busy:
            self._rounds, self._due = self._rounds + 1, time.monotonic() + _REFRESH
        return self._rounds

    def _url(self) -> str:
        return self.hosting.database or default_database(self._source.given)

    def _stored(self) -> Recordings | None:
        """Only a playtest makes the story's own database: looking at a story leaves none."""
        with self._lock:
            exists = self.hosting.database or default_file(self._source.given).exists()
            if exists and not self._recordings:
                self._source.refuse_links()
                self._recordings = Recordings(Database(self._url()))
            return self._recordings

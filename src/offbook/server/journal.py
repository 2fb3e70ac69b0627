"""Scenes in the database: the state as it stands, and what each call added to the log."""

import asyncio
import time
import zlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2b
from typing import NamedTuple

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from offbook.character.blackboard import SceneState
from offbook.errors import OffbookError
from offbook.events import Event
from offbook.server.database import Conflict, Database
from offbook.server.tables import calls, scenes
from offbook.story.formats import saves

_ROWS = msgspec.json.Decoder(list[Event])
_ADD_SCENE, _ADD_CALL = scenes.insert(), calls.insert()
_UPDATE = scenes.update().where(scenes.c.id == sa.bindparam("scene"))


class Once(NamedTuple):
    """Hashes of a call's key, and of the call."""

    key: bytes
    request: bytes

    @classmethod
    def of(cls, key: object, request: object) -> "Once":
        return cls(
            *(blake2b(msgspec.json.encode(x), digest_size=16).digest() for x in (key, request))
        )


class Entry(NamedTuple):
    """What one call leaves behind. Number 0 opens a scene."""

    scene: str
    number: int
    first: int
    rows: bytes | None
    key: bytes | None
    request: bytes | None
    reply: bytes | None
    state: bytes

    @classmethod
    def of(
        cls,
        scene: str,
        number: int,
        state: SceneState,
        first: int,
        once: Once | None = None,
        reply: bytes | None = None,
    ) -> "Entry":
        """`first` is how many rows of the log are stored already."""
        new = state.log[first:]
        rows = msgspec.json.encode(new) if new or not first else None
        packed = zlib.compress(saves.dump(replace(state, log=[])).encode(), 1)
        key, request = once or (None, None)
        return cls(scene, number, first, rows, key, request, reply, packed)


class Stored(NamedTuple):
    number: int
    state: SceneState | None  # none if it is as the reader has it, or if a game has yet to open
    reply: bytes | None  # to the call with the key that was asked about


class Passage(NamedTuple):
    rows: list[Event]
    reply: bytes | None


def unknown_scene() -> OffbookError:
    return OffbookError("unknown-scene", "there is no such scene", "Start one with POST /scenes.")


def session_name(id_: str) -> str:
    """Return a scene's name in logs. Its id would let any reader of them play it."""
    return blake2b(id_.encode(), digest_size=6).hexdigest()


def joined(parts: Iterable[tuple[int, bytes]]) -> list[Event]:
    """Return a log from the `first` and `rows` of its calls."""
    log: list[Event] = []
    for first, rows in parts:
        log[first:] = _ROWS.decode(rows)
    return log


class Journal:
    """Entries that arrive during one commit share the next, so a busy server syncs no oftener."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1, "offbook-journal")
        self._queue: list[tuple[Entry, asyncio.Future[None]]] = []
        self._writer: asyncio.Task[None] | None = None
        self.trouble: OffbookError | None = None  # why the last write failed, if it did

    async def append(self, entry: Entry) -> None:
        """Return once the entry is on disk. `Conflict` means that its number or key is taken."""
        done = asyncio.get_running_loop().create_future()
        self._queue.append((entry, done))
        if not self._writer or self._writer.done():
            self._writer = asyncio.create_task(self._drain())
        await asyncio.shield(done)

    def read(self, id_: str, is_game: bool, known: int | None, once: Once | None) -> Stored:
        """Return a scene, less its state if the number of its last call is `known`."""
        with self._database.reading() as connection:
            named = scenes.c.id == id_, scenes.c.is_game == is_game
            found = connection.execute(sa.select(scenes).where(*named)).first()
            if not found:
                raise unknown_scene()
            # Another process may be adding calls meanwhile.
            so_far = calls.c.scene == id_, calls.c.number <= found.number
            reply = once and _reply(connection, id_, once)
            if found.number == known or not found.state:
                return Stored(found.number, None, reply)
            parts = sa.select(calls.c.first, calls.c.rows).where(*so_far, calls.c.rows.is_not(None))
            log = joined(connection.execute(parts.order_by(calls.c.number)))
        return Stored(
            found.number, replace(saves.restore(zlib.decompress(found.state)), log=log), reply
        )

    def passages(self, id_: str, after: int, until: int) -> list[Passage]:
        """Return what came of each of some calls."""
        wanted = calls.c.scene == id_, calls.c.number > after, calls.c.number <= until
        query = sa.select(calls.c.rows, calls.c.reply).where(*wanted).order_by(calls.c.number)
        with self._database.reading() as connection:
            return [Passage(_ROWS.decode(a or b"[]"), b) for a, b in connection.execute(query)]

    def delete(self, id_: str) -> None:
        with self._database.writing() as connection:
            named = scenes.c.id == id_, ~scenes.c.is_game
            if not connection.execute(scenes.delete().where(*named)).rowcount:
                raise unknown_scene()

    def check(self) -> None:
        """Raise unless the database answers; and, if the last write failed, takes one now."""
        if self.trouble:
            with self._database.writing() as connection:
                row = {"id": "", "is_game": False, "started": 0, "number": 0, "state": bytes(2**16)}
                connection.execute(_ADD_SCENE, row)
                connection.execute(scenes.delete().where(scenes.c.id == ""))
            self.trouble = None
        with self._database.reading() as connection:
            connection.execute(sa.select(scenes.c.id).limit(1)).all()

    def close(self) -> None:
        self._thread.shutdown()

    async def _drain(self) -> None:
        while self._queue:
            batch, self._queue = self._queue, []
            # In one order, the batches of two processes cannot deadlock.
            batch.sort(key=lambda each: each[0].scene)
            entries = [entry for entry, _ in batch]
            loop = asyncio.get_running_loop()
            errors = await loop.run_in_executor(self._thread, self._write, entries)
            for (_, done), error in zip(batch, errors, strict=True):
                if error:
                    done.set_exception(error)
                else:
                    done.set_result(None)

    def _write(self, entries: Sequence[Entry]) -> list[Exception | None]:
        """Return what went wrong with each entry. One conflict does not hold back the others."""
        try:
            self._commit(entries)
        except Conflict as conflict:
            if len(entries) == 1:
                return [conflict]
            half = len(entries) // 2
            return self._write(entries[:half]) + self._write(entries[half:])
        except Exception as error:
            self.trouble = error if isinstance(error, OffbookError) else None
            return [error] * len(entries)
        self.trouble = None
        return [None] * len(entries)

    def _commit(self, entries: Sequence[Entry]) -> None:
        new = [
            {"id": e.scene, "is_game": False, "started": time.time(), "number": 0, "state": e.state}
            for e in entries
            if not e.number
        ]
        old = [
            {"scene": e.scene, "number": e.number, "state": e.state} for e in entries if e.number
        ]
        with self._database.writing() as connection:
            if new:
                connection.execute(_ADD_SCENE, new)
            columns = Entry._fields[:-1]
            connection.execute(_ADD_CALL, [dict(zip(columns, e, strict=False)) for e in entries])
            if old:
                connection.execute(_UPDATE, old)


def _reply(connection: sa.Connection, id_: str, once: Once) -> bytes | None:
    keyed = calls.c.scene == id_, calls.c.key == once.key
    found = connection.execute(sa.select(calls.c.request, calls.c.reply).where(*keyed)).first()
    if found and found.request != once.request:
        cause = "this key was used for a different call"
        raise OffbookError("key-reused", cause, "Give each new call a new key.")
    return found.reply if found else None

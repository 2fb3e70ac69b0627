"""Open scenes. Calls to one take turns, and none is answered before it is stored.

Memory only spares reading: a copy that is out of date loses to the database, and is read again.
"""

import asyncio
import logging
import secrets
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from hashlib import blake2b

from offbook.character.blackboard import SceneState
from offbook.errors import OffbookError
from offbook.server.database import Conflict
from offbook.server.journal import Entry, Journal, Once
from offbook.server.limits import Limits
from offbook.story.formats import saves
from offbook.story.scene import Scene
from offbook.story.story import Story

_TRIES = 50  # against other processes that keep calling the same scene
_PASSES = 5  # of the event loop, from a commit to its answers


@dataclass(slots=True)
class Held:
    """A scene in memory, as of one call."""

    number: int
    state: SceneState | None
    gone: list[str] = field(default_factory=list)  # what an edit took, yet to be reported
    _scene: Scene | None = None
    _story: Story | None = None

    def scene(self, story: Story) -> Scene:
        """Return the scene, carried over into this story if it was last played in another."""
        if not self._scene or self._story is not story:
            assert self.state
            self.take(story, story.resume(saves.dump(self.state)))
        assert self._scene
        return self._scene

    def take(self, story: Story, scene: Scene) -> None:
        self._story, self._scene, self.state = story, scene, scene.state
        self.gone = scene.opening.gone


@dataclass(slots=True)
class _Slot:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    callers: int = 0
    touched: float = 0
    held: Held | None = None
    rows: int = 0


class Scenes:
    """Use it from one event loop."""

    def __init__(self, journal: Journal, limits: Limits) -> None:
        self._journal, self._limits = journal, limits
        self._slots: OrderedDict[str, _Slot] = OrderedDict()  # the least lately called first
        self._callers = self._rows = 0
        self._queue = asyncio.Lock()

    def __len__(self) -> int:
        self._tidy()
        return len(self._slots)

    def check_room(self) -> None:
        if len(self) >= self._limits.open_scenes:
            cause = f"the server has {self._limits.open_scenes:,} scenes open, which is its limit"
            raise OffbookError("too-many-scenes", cause, "Try again in a few minutes.")

    async def add(self, story: Story, scene: Scene, once: Once | None = None) -> str:
        """Store a new scene, and return its id. A retry gets the same id, and stores nothing."""
        # The id is a hash, so that a caller cannot choose it.
        id_ = blake2b(b"".join(once), digest_size=16).hexdigest() if once else new_id()
        (held := Held(0, None)).take(story, scene)
        async with self._turn(id_) as slot:
            with suppress(Conflict):
                await self._journal.append(Entry.of(id_, 0, scene.state, 0))
                self._keep(slot, held)
        return id_

    async def read(self, id_: str, is_game: bool = False) -> Held:
        """Return a scene as the database now has it. Use it before awaiting anything else."""
        async with self._turn(id_, is_game) as slot:
            held, _ = await self._refreshed(id_, is_game, slot.held, None)
            self._keep(slot, held)
            return held

    async def apply(
        self, id_: str, change: Callable[[Held], bytes], once: Once | None, is_game: bool = False
    ) -> bytes:
        """Change a scene, store it, and return the reply; or return the first reply to a retry.

        `change` runs again only on a newer state of the scene. If it raises, the copy that it
        worked on is dropped, so nothing that it did lasts.
        """
        async with self._turn(id_, is_game) as slot:
            held = slot.held
            self._keep(slot, None)  # until it is known to match the database again
            for _ in range(_TRIES):
                is_checked = not held
                if not held:
                    held, earlier = await self._refreshed(id_, is_game, None, once)
                    if earlier:
                        self._keep(slot, held)
                        return earlier
                await self._queue_up()
                log, number = held.state.log if held.state else [], held.number
                first = len(log)
                try:
                    reply = change(held)
                    held.number += 1
                    self._check_length(held, first)
                except Exception as error:
                    if is_checked or await self._is_current(id_, is_game, number, once):
                        raise _as_refusal(error) from error.__cause__
                    held = None
                    continue
                assert held.state
                # A load brings its own log. A carried-over scene has a copy of the same one.
                is_same = held.state.log is log or held.state.log[:first] == log[:first]
                kept = reply if once or is_game else None
                entry = Entry.of(id_, held.number, held.state, first * is_same, once, kept)
                try:
                    await self._journal.append(entry)
                except Conflict:
                    held = None
                else:
                    self._keep(slot, held)
                    return reply
        raise _busy("other servers keep changing this scene")

    async def delete(self, id_: str) -> None:
        async with self._turn(id_) as slot:
            self._keep(slot, None)
            await asyncio.to_thread(self._journal.delete, id_)

    async def _queue_up(self) -> None:
        """Wait for earlier calls to be played, and let those that are stored be answered.

        An answer takes several passes of the event loop. If each pass played all the calls that
        had come, a busy server would answer none until it had caught up.
        """
        async with self._queue:
            for _ in range(_PASSES):
                await asyncio.sleep(0)

    async def _refreshed(
        self, id_: str, is_game: bool, held: Held | None, once: Once | None
    ) -> tuple[Held, bytes | None]:
        known = held.number if held else None
        stored = await asyncio.to_thread(self._journal.read, id_, is_game, known, once)
        if not held or stored.number != known:
            held = Held(stored.number, stored.state)
        return held, stored.reply

    async def _is_current(self, id_: str, is_game: bool, number: int, once: Once | None) -> bool:
        """Whether a scene's last call is still `number`, and none has had the key."""
        stored = await asyncio.to_thread(self._journal.read, id_, is_game, number, once)
        return stored.number == number and not stored.reply

    def _check_length(self, held: Held, before: int) -> None:
        limits, rows = self._limits, len(held.state.log) if held.state else 0
        if rows > max(limits.scene_rows, before) or held.number > limits.scene_calls:
            cause = f"a scene holds {limits.scene_rows:,} rows and {limits.scene_calls:,} calls"
            raise OffbookError("scene-too-long", f"{cause} at most", "Start a new scene.")

    @asynccontextmanager
    async def _turn(self, id_: str, is_game: bool = False) -> AsyncIterator[_Slot]:
        name = f"game {id_}" if is_game else id_  # so that no game is ever found as a scene
        slot = self._slots.get(name) or _Slot()
        if (
            slot.callers >= self._limits.calls_in_line
            or self._callers >= self._limits.calls_in_hand
        ):
            raise _busy("too many calls are waiting their turn")
        self._slots[name] = slot
        self._slots.move_to_end(name)
        slot.touched = time.monotonic()
        slot.callers += 1
        self._callers += 1
        try:
            async with slot.lock:
                yield slot
        finally:
            slot.callers -= 1
            self._callers -= 1
            state = slot.held and slot.held.state
            if not slot.callers and (not state or (state.ended and not is_game)):
                self._keep(self._slots.pop(name), None)
            self._tidy()

    def _keep(self, slot: _Slot, held: Held | None) -> None:
        rows = len(held.state.log) if held and held.state else 0
        self._rows += rows - slot.rows
        slot.held, slot.rows = held, rows

    def _tidy(self) -> None:
        stale = time.monotonic() - self._limits.idle_seconds
        while self._slots:
            name, oldest = next(iter(self._slots.items()))
            has_room = self._rows <= self._limits.rows_in_memory
            if oldest.callers or (oldest.touched > stale and has_room):
                break
            self._keep(self._slots.pop(name), None)


def new_id() -> str:
    return secrets.token_hex(16)


def _as_refusal(error: Exception) -> OffbookError:
    """A bug's own words may hold secrets, so they go only to the server's log."""
    if isinstance(error, OffbookError):
        return error
    logging.getLogger("offbook.server").error("A call failed.", exc_info=error)
    cause = "the call went wrong in the server, and changed nothing"
    return OffbookError("internal", cause, "The server's log has the details.")


def _busy(cause: str) -> OffbookError:
    return OffbookError("busy", cause, "Try again, with the same key.")

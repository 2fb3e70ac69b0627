"""Recorded games in play. The lobby says who is in each seat, and `Pair` does the rest."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from offbook.errors import OffbookError
from offbook.server import view
from offbook.server.journal import Journal, Once, session_name
from offbook.server.lobby import Lobby, Sitting, not_playing
from offbook.server.pair import Pair, goal, opening, seats
from offbook.server.scenes import Held, Scenes
from offbook.server.view import Aside, Partner, Status, Table
from offbook.story.protocol.messages import Call
from offbook.story.story import Story

_TICK = 2  # seconds between the chances that a character has to break a silence
_FAREWELL = 2  # seconds in which every open page polls, even one in a background tab


class Casting(NamedTuple):
    """A story, with the roles that it gives to people."""

    story: Story
    roles: list[str]

    @classmethod
    def of(cls, story: Story) -> "Casting":
        return cls(story, seats(story))


class Games:
    def __init__(self, casting: Casting, lobby: Lobby, scenes: Scenes, journal: Journal) -> None:
        self.casting = casting
        self._lobby, self._scenes, self._journal = lobby, scenes, journal
        self._is_closing, self._last_poll = False, -math.inf

    def announce_closing(self) -> None:
        """Tell the pages that are open, and block for as long as it takes each to ask."""
        self._is_closing = True
        if time.monotonic() - self._last_poll < _FAREWELL:
            time.sleep(_FAREWELL)

    async def join(self, player: str, alone: bool) -> None:
        self._scenes.check_room()
        await asyncio.to_thread(self._lobby.join, player, self.casting.roles, alone)

    async def status(self, player: str, cursor: str, is_typing: bool) -> Status:
        """Return a player's news, after doing whatever the passing of time calls for."""
        self._last_poll = time.monotonic()
        if self._is_closing:
            return Status("welcome", is_closing=True)
        lobby, (story, roles) = self._lobby, self.casting
        # In this order, a player who is seated meanwhile is never taken to be nowhere.
        left = await asyncio.to_thread(lobby.wait_on, player, roles, story.settings.recording.wait)
        if left is not None:
            return Status("waiting", left)
        sitting = await asyncio.to_thread(lobby.visit, player, "typing" if is_typing else "")
        if not sitting:
            return Status("welcome")
        try:
            if sitting.mine.step == "playing":
                return Status("playing", table=await self._news(sitting, cursor))
        except OffbookError as error:
            if error.code != "unknown-scene":
                raise
            return Status("welcome")  # the partner has just deleted their games
        return Status("rating", table=self._table(sitting, 0))

    async def move(self, player: str, call: Call, key: str | None) -> None:
        sitting = await asyncio.to_thread(self._lobby.visit, player, "moving")
        if not sitting or sitting.mine.step != "playing":
            raise not_playing()
        role = sitting.mine.role
        once = Once.of((player, key), call) if key else None
        await self._opened(sitting)
        await self._play(sitting, lambda pair, now: Aside(role, pair.move(role, call, now)), once)

    async def _news(self, sitting: Sitting, cursor: str) -> Table:
        mine, held = sitting.mine, await self._opened(sitting)
        assert held.state
        is_alone = [*sitting.people] == [mine.role] and not sitting.typing
        is_due = time.time() - mine.started - held.state.time >= _TICK and not held.state.ended
        if is_alone and is_due:
            await self._tick(sitting)
            held = await self._scenes.read(mine.game, is_game=True)
        table = self._table(sitting, number := held.number)
        if cursor == table.cursor:
            return table
        game, seen, *_ = *cursor.split("."), ""
        is_same = game == session_name(mine.game) and seen.isdecimal() and len(seen) < 9
        after = int(seen) if is_same else 0
        passages = await asyncio.to_thread(self._journal.passages, mine.game, after, number)
        pair = self._pair(sitting, await self._scenes.read(mine.game, is_game=True))
        wording = view.wording_for(self.casting.story, mine.role)
        return msgspec.structs.replace(
            table,
            is_from_start=not after,
            lines=list(view.lines(pair, mine.role, passages, wording)),
            surroundings=view.surroundings(pair, mine.role, [*sitting.people], wording),
        )

    async def _tick(self, sitting: Sitting) -> None:
        try:
            await self._play(sitting, lambda pair, now: Aside("", pair.tick(now)))
        except OffbookError as error:
            if error.code != "scene-too-long":  # which must not keep the player from finishing
                raise

    async def _opened(self, sitting: Sitting) -> Held:
        """Return the game, opening it if its other player has not."""

        def open_(held: Held) -> bytes:
            note = ""
            if not held.state:
                seated = {s.role: s.player for s in (sitting.mine, sitting.partner) if s}
                seed = secrets.randbelow(2**31) + 1
                held.state, note = opening(self.casting.story, self._roles(sitting), seated, seed)
            return msgspec.json.encode(Aside("", note))

        if not sitting.mine.number:
            await self._scenes.apply(sitting.mine.game, open_, None, is_game=True)
        return await self._scenes.read(sitting.mine.game, is_game=True)

    async def _play(
        self, sitting: Sitting, play: Callable[[Pair, float], Aside], once: Once | None = None
    ) -> None:
        def change(held: Held) -> bytes:
            now = round(time.time() - sitting.mine.started, 1)
            return msgspec.json.encode(play(self._pair(sitting, held), now))

        await self._scenes.apply(sitting.mine.game, change, once, is_game=True)

    def _pair(self, sitting: Sitting, held: Held) -> Pair:
        assert held.state
        people = sitting.people | {sitting.mine.role: sitting.mine.player}
        return Pair(self.casting.story, held.state, self._roles(sitting), people)

    def _roles(self, sitting: Sitting) -> list[str]:
        """A game keeps the seats that it began with, even if the story now has others."""
        roles = self.casting.roles
        seated = [seat.role for seat in (sitting.mine, sitting.partner) if seat]
        both = [*dict.fromkeys([*seated, *roles])][:2]
        return sorted(both, key=lambda role: (role != roles[0], role))

    def _table(self, sitting: Sitting, number: int) -> Table:
        role, seat, people = sitting.mine.role, sitting.partner, sitting.people
        may_return = bool(seat and seat.step == "playing" and seat.role not in people)
        partners = [
            Partner(other, other in people, bool(seat), other in sitting.typing, may_return)
            for other in self._roles(sitting)
            if other != role
        ]
        # What is on offer changes when a seat does, as well as with each call.
        cursor = f"{session_name(sitting.mine.game)}.{number}.{len(sitting.people)}"
        told = goal(self.casting.story, role)
        is_idle = bool(people) and role not in people
        return Table(cursor, False, role, told, next(iter(partners), None), [], None, is_idle)

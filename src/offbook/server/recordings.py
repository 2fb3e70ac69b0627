"""Recorded games, for their authors: reading them, and forgetting a player."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from offbook.errors import OffbookError
from offbook.events import Event, Session
from offbook.locks import locked
from offbook.server.database import Database
from offbook.server.journal import joined, session_name
from offbook.server.survey import Survey
from offbook.server.tables import calls, scenes, seats, waiting

if TYPE_CHECKING:
    from offbook.authoring.forgetting import Forgotten
    from offbook.authoring.own_words import OwnWords


class Recorded(Struct, frozen=True):
    """A game of the players' page."""

    session: Session
    started: float  # in Unix seconds
    players: dict[str, str]  # anonymous ids, by role
    surveys: dict[str, Survey]  # by the role of whoever filled it in
    is_complete: bool  # somebody filled in the survey
    is_paired: bool  # two people both spoke


class Recordings:
    """Its methods block, and are safe while servers use the same database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def games(self, complete: bool = False) -> list[Recorded]:
        """Return all games, or only the complete ones, the oldest first."""
        return [game for game in self._games(scenes.c.is_game) if game.is_complete or not complete]

    def has_games(self, player: str) -> bool:
        with self._database.reading() as connection:
            return bool(connection.scalar(_games_of(player).limit(1)))

    def stop_waiting(self, player: str) -> None:
        with self._database.writing(alone=True) as connection:
            connection.execute(waiting.delete().where(waiting.c.player == player))

    def forget(
        self, player: str, folder: Path | None = None, relearn: Callable[[], None] | None = None
    ) -> "Forgotten":
        """Delete every game that a player was in, and their words from all other scenes.

        A partner's lines go too, since they answer and may repeat the player's. So does all that
        a story's `folder` holds of them, after which `relearn` is called.
        """
        from offbook.authoring.forgetting import Forgotten, forget_everywhere
        from offbook.server.echoes import blank_echoes, stored_rows

        is_theirs = scenes.c.id.in_(_games_of(player))
        with locked(folder):  # until the games are gone, so that nothing copies from them
            games = [*self._games(is_theirs)]
            others = (row for _, row in stored_rows(self._database, ~is_theirs))
            try:
                with closing(others):
                    if folder:
                        sessions = [game.session for game in games]
                        done = forget_everywhere(folder, player, sessions, others)
                    else:
                        done = Forgotten(self._own_words(games, others))
            except OffbookError as error:
                if error.code != "unknown-player" or not self.has_games(player):
                    raise
                done = Forgotten()  # their game has no rows yet
            if relearn:
                relearn()
            if done.words:
                with done.trying():
                    blank_echoes(self._database, done.words)
            with self._database.writing(alone=True) as connection:
                connection.execute(waiting.delete().where(waiting.c.player == player))
                count = connection.execute(scenes.delete().where(is_theirs)).rowcount
        done.sessions = max(done.sessions, count)
        with done.trying():
            self._database.scrub()
        if not (folder or count or done.left):
            repair = "The database holds nothing of theirs. `offbook recordings` lists its players."
            raise OffbookError("unknown-player", "no game has that player", repair)
        return done

    def _own_words(self, games: Sequence[Recorded], others: Iterable[Event]) -> "OwnWords":
        """With no logs to go by, a line is not theirs if a character had it before they came."""
        from offbook.authoring.forgetting import UNLEARNED_LEAST
        from offbook.authoring.own_words import OwnWords

        words = OwnWords([game.session for game in games], UNLEARNED_LEAST)
        words.discount(others)
        for game in (
            self._games(scenes.c.is_game & (scenes.c.started <= games[0].started)) if words else ()
        ):
            gap = math.inf if game == games[0] else games[0].started - game.started
            early = (row for row in game.session.events if row.generated and (row.time or 0) < gap)
            words.discount(replace(row, generated=False) for row in early)
        return words

    def _games(self, which: sa.ColumnElement[bool]) -> Iterator[Recorded]:
        parts = sa.select(scenes.c.started, calls.c.scene, calls.c.first, calls.c.rows).join(scenes)
        parts = parts.where(which, calls.c.rows.is_not(None))
        parts = parts.order_by(scenes.c.started, calls.c.scene, calls.c.number)
        players: dict[str, dict[str, str]] = defaultdict(dict)
        surveys: dict[str, dict[str, Survey]] = defaultdict(dict)
        with self._database.reading() as connection:
            for seat in connection.execute(sa.select(seats).order_by(seats.c.role)):
                players[seat.game][seat.role] = seat.player
                if seat.survey:
                    surveys[seat.game][seat.role] = msgspec.json.decode(seat.survey, type=Survey)
            found = connection.execute(parts).all()
        for (started, id_), rows in groupby(found, lambda row: (row.started, row.scene)):
            name, log = session_name(id_), joined((row.first, row.rows) for row in rows)
            if log and players[id_]:
                session = Session(name, [replace(row, session=name) for row in log])
                speakers = {row.player for row in log if row.kind == "say" and row.player}
                rated = surveys[id_]
                yield Recorded(
                    session, started, players[id_], rated, bool(rated), len(speakers) > 1
                )


def _games_of(player: str) -> sa.Select[str]:
    return sa.select(seats.c.game).where(seats.c.player == player)

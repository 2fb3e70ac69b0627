"""Recorded games, for their authors: reading them, and forgetting a player."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import msgspec
import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from offbook.events import Session
from offbook.server.database import Database
from offbook.server.journal import joined, session_name
from offbook.server.survey import Survey
from offbook.server.tables import calls, scenes, seats, waiting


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

    def forget(self, player: str, folder: Path | None = None) -> int:
        """Delete every game that a player was in, and return how many there were.

        A partner's lines go too, since they answer and may repeat the player's. So does all
        that a story's `folder` holds of those games.
        """
        theirs = sa.select(seats.c.game).where(seats.c.player == player)
        # The copies go first: if that fails, the player is still known, and can ask again.
        if folder and (games := list(self._games(scenes.c.id.in_(theirs)))):
            from offbook.authoring.forgetting import forget_everywhere

            forget_everywhere(folder, player, [game.session for game in games])
        with self._database.writing(alone=True) as connection:
            connection.execute(waiting.delete().where(waiting.c.player == player))
            count = connection.execute(scenes.delete().where(scenes.c.id.in_(theirs))).rowcount
        if count:
            self._database.scrub()
        return count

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

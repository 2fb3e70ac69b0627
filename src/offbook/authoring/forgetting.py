"""Removing all that a story folder holds of one player."""

from collections.abc import Sequence
from pathlib import Path

from offbook.authoring.ratings import drop_ratings
from offbook.authoring.teaching import withdraw_examples
from offbook.authoring.upkeep import forget_games, forget_player
from offbook.build.sources import logs_of, read_settings
from offbook.events import Session
from offbook.logs.read import read_sessions


def forget_everywhere(folder: Path, player: str, recorded: Sequence[Session] = ()) -> int:
    """Remove a player's sessions, their ratings, and the examples accepted from their lines.

    `recorded` are games of theirs that the logs may lack. Returns how many sessions the logs lost.
    """
    theirs, others = list(recorded), set[str]()
    for session in read_sessions(logs_of(folder), read_settings(folder).columns):
        if any(row.player == player for row in session.events):
            theirs.append(session)
        else:
            others.update(row.text or "" for row in session.events)
    drop_ratings(folder, {session.id for session in theirs})
    withdraw_examples(folder, (row.text or "" for each in theirs for row in each.events), others)
    if recorded and len(theirs) == len(recorded):
        forget_games(folder, recorded)
        return 0
    return forget_player(folder, player)

"""A story's ratings.csv: how typical people found its sessions, for `calibrate`."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from offbook.authoring.sheets import change_rows
from offbook.authoring.story_logs import settle_names
from offbook.errors import OffbookError
from offbook.files import replacing
from offbook.locks import locking
from offbook.logs.columns import Table
from offbook.logs.formulas import is_formula
from offbook.logs.tables import read_table
from offbook.norms.ratings import Ratings, read_ratings

RATINGS = "ratings.csv"
SCALE = range(1, 8)  # the paper's: 7 is just what one would expect, and 1 nothing like it
NEUTRAL = 4
AUTHOR = "author"  # the rater in the studio, as is a blank one


def ratings_in(path: Path) -> Ratings:
    return {_session(cell): given for cell, given in read_ratings(path).items()}


def own_ratings(folder: Path) -> dict[str, float]:
    """Return the author's rating of each session that has one."""
    ratings = ratings_in(path) if (path := folder / RATINGS).exists() else {}
    return {s: given[r] for s, given in ratings.items() for r in ("", AUTHOR) if r in given}


@locking()
def rate(folder: Path, session: str, rating: int | None) -> None:
    """Record the author's rating of a session, or with None remove it. Others' stay."""
    with suppress(OffbookError):  # a game can be rated while the logs cannot be read
        settle_names(folder)
    path = folder / RATINGS
    if not path.exists() or not _table(path).columns:
        with replacing(path) as scratch:
            scratch.write_bytes(b"session,rating,rater\n")
    table = _table(path)
    earlier = {
        line
        for line, row in table
        if _session(row["session"]) == session
        and row.get("rater", "").strip().casefold() in ("", AUTHOR)
    }
    cell = f"'{session}" if _needs_guard(session) else session
    added = [{"session": cell, "rating": str(rating), "rater": AUTHOR}] if rating else []
    change_rows(table, earlier, added)


@locking()
def drop_ratings(folder: Path, sessions: Collection[str]) -> None:
    """Remove everyone's ratings of some sessions."""
    if (path := folder / RATINGS).exists():
        table = _table(path)
        if gone := {line for line, row in table if _session(row["session"]) in sessions}:
            change_rows(table, gone)


def _table(path: Path) -> Table:
    return read_table(path, ["session", "rating"], ["rater"])


def _session(cell: str) -> str:
    cell = cell.strip()
    return cell.removeprefix("'") if _needs_guard(cell) else cell


def _needs_guard(session: str) -> bool:
    """A spreadsheet would run such an id, so it is written behind an apostrophe."""
    return bool(is_formula(session.lstrip("'")))

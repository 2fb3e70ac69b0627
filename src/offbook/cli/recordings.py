"""`recordings` and `forget`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import asdict

from offbook.cli.common import JsonOption, StoryArgument, console, emit, errors, printable
from offbook.cli.serve import DatabaseOption
from offbook.errors import OffbookError, Place, missing_extra
from offbook.events import Session
from offbook.locks import locked
from offbook.logs.write import check_log_name
from offbook.server.location import default_database, default_file

if TYPE_CHECKING:
    from offbook.server.recordings import Recorded, Recordings


def recordings(
    story: StoryArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the complete games as a log.")
    ] = None,
    all_: Annotated[bool, typer.Option("--all", help="Write unfinished games too.")] = False,
    database: DatabaseOption = None,
    json: JsonOption = False,
) -> None:
    """List the games that `serve` has recorded, with their surveys, or export them as a log."""
    if output:
        check_log_name(output)
    folder = Path(story) if output and Path(story).is_dir() else None
    with locked(folder), _opened(story, database) as found:
        games = found.games() if found else []
        if output:
            wanted = [game.session for game in games if all_ or game.is_complete]
            _export(wanted, len(games), output, folder)
            return
    if json:
        for game in games:
            emit(asdict(game) | {"session": game.session.id})
    else:
        for game in games:
            _show(game)
        console.print(f"{len(games):,} games, {sum(g.is_complete for g in games):,} complete.")


def forget(
    story: StoryArgument,
    player: Annotated[str, typer.Option(help="The id in the logs' `player` column.")],
    database: DatabaseOption = None,
) -> None:
    """Delete one player's games from a story's database and logs, and all learned from them."""
    from offbook.authoring.forgetting import forget_everywhere
    from offbook.authoring.upkeep import story_folder

    folder = Path(story) if Path(story).is_dir() else None
    with _opened(story, database) as found:
        if found:
            done = found.forget(player, folder)
        else:
            done = forget_everywhere(story_folder(story), player)
    for note in done.notes:
        errors.print(printable(note))
    done.check()
    advice = "Build again any .offbook file made before now."
    console.print(f"Removed {done.sessions:,} sessions. {advice}")


@contextmanager
def _opened(story: str, url: str | None) -> Iterator["Recordings | None"]:
    """A story that was never served has no database, and needs no extra to say so."""
    if not url and not default_file(story).exists():
        yield None
        return
    with missing_extra("server"):
        from offbook.server.database import Database
        from offbook.server.recordings import Recordings

    with closing(Database(url or default_database(story))) as database:
        yield Recordings(database)


def _export(games: list[Session], total: int, path: Path, folder: Path | None) -> None:
    if not games:
        repair = "Add --all for the unfinished ones." if total else "Record some with `serve`."
        raise OffbookError("no-games", "there is no complete game to write", repair)
    from offbook.authoring.story_logs import as_written
    from offbook.authoring.upkeep import export_into_logs
    from offbook.logs.write import write_log

    names = {game.id for game in games}
    if path.exists() and any(each.id not in names for each in as_written(path, {})):
        cause = "the file has sessions that this export would not bring back"
        raise OffbookError(
            "would-overwrite", cause, "Name another, or delete it.", Place(str(path))
        )
    real = path.parent.resolve() / path.name
    if folder and real.is_relative_to(logs := (folder / "logs").resolve()):
        export_into_logs(folder, folder / "logs" / real.relative_to(logs), games)
    else:
        write_log(path, (row for game in games for row in game.events))
    console.print(printable(f"Wrote {len(games):,} of {total:,} games to {path}."))


def _show(game: "Recorded") -> None:
    moves = sum(row.kind != "state" for row in game.session.events)
    players = ", ".join(f"{role} {player}" for role, player in game.players.items())
    state = "complete" if game.is_complete else "unfinished"
    started = f"{datetime.fromtimestamp(game.started):%Y-%m-%d %H:%M}"
    console.print(printable(f"{game.session.id}  {started}  {state:10} {moves:4} moves  {players}"))
    for role, survey in game.surveys.items():
        if survey.comment:
            console.print(printable(f"    {role}: {' '.join(survey.comment.split())}"), style="dim")

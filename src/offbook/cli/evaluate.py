"""`selfplay` and `evaluate`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rich.bar import Bar
from rich.table import Table

import offbook
from offbook.cli.columns import ColumnOption, mapped
from offbook.cli.common import (
    JsonOption,
    LogsArgument,
    MethodOption,
    OutputOption,
    SeedOption,
    StoryArgument,
    console,
    emit,
    open_story,
    progress,
)
from offbook.study import evaluate as evaluation

_BINS = 20

GamesOption = Annotated[int, typer.Option("--games", "-n", min=1, help="How many games to play.")]


def selfplay(
    story: StoryArgument,
    output: OutputOption,
    games: GamesOption = 100,
    seed: SeedOption = 0,
    method: MethodOption = None,
    json: JsonOption = False,
) -> None:
    """Let characters play every role, and write their games as a log."""
    from offbook.logs.write import check_log_name, write_log

    check_log_name(output)
    _refuse_recordings(output)
    events = [
        event
        for session in _games(open_story(story, method=method), games, seed)
        for event in session.events
    ]
    write_log(output, events)
    if json:
        emit({"output": str(output), "games": games, "rows": len(events)})
    else:
        console.print(f"Wrote {games:,} games to {output}. Their rows are marked `generated`.")


def evaluate(
    story: StoryArgument,
    logs: LogsArgument,
    people: Annotated[
        list[Path] | None,
        typer.Option(help="People's games to score. By default, a fifth of LOG is set aside."),
    ] = None,
    games: GamesOption = 100,
    seed: SeedOption = 0,
    method: MethodOption = None,
    column: ColumnOption = None,
    json: JsonOption = False,
) -> None:
    """Compare the BLEU of characters, people and a random baseline, against held-out logs."""
    from offbook.logs.read import read_sessions

    loaded = open_story(story, method=method)
    columns = mapped(column, loaded.settings.columns)
    references = list(read_sessions(logs, columns))
    if people:
        recorded = list(read_sessions(people, columns))
    else:
        recorded, references = evaluation.set_aside(references)
    results = evaluation.evaluate(_games(loaded, games, seed), recorded, references, seed)
    if json:
        for scores in results:
            emit(scores)
    else:
        console.print(_summary(results), _histogram(results), soft_wrap=False)


def _games(story: offbook.Story, games: int, seed: int) -> list[offbook.Session]:
    return [
        game.session for game in progress(offbook.selfplay(story, games, seed), "Playing", games)
    ]


def _refuse_recordings(output: Path) -> None:
    """Earlier self-play may be replaced; people's play cannot be recorded again."""
    from offbook.logs.read import read_sessions

    if output.is_file() and output.stat().st_size:
        rows = (row for session in read_sessions([output]) for row in session.events)
        if not all(row.generated for row in rows):
            cause = f"{output} holds rows that people played"
            raise offbook.OffbookError("would-overwrite", cause, "Name another file.")


def _summary(results: list[evaluation.Scores]) -> Table:
    table = Table("", "games", "BLEU", "deviation", "words", "acts", "novel", box=None)
    for each in results:
        figures = (
            f"{each.games} {each.bleu:.3f} {each.deviation:.3f} {each.words:.1f} {each.acts:.1f}"
        )
        table.add_row(each.players, *figures.split(), str(each.novel))
    return table


def _histogram(results: list[evaluation.Scores]) -> Table:
    table = Table("BLEU", *(each.players for each in results), box=None, title=" ")
    shares = []
    for each in results:
        bins = Counter(min(int(score * _BINS), _BINS - 1) for score in each.scores)
        shares.append([bins[number] / each.games for number in range(_BINS)])
    tallest = max(map(max, shares))
    for number in range(_BINS):
        bars = (Bar(tallest, 0, column[number], width=20) for column in shares)
        table.add_row(f"{number / _BINS:.2f}", *bars)
    return table

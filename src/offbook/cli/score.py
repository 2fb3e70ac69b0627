"""`offbook score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from offbook.cli.common import (
    JsonOption,
    LogsArgument,
    StoryArgument,
    console,
    emit,
    open_story,
    printable,
    progress,
)
from offbook.errors import OffbookError

if TYPE_CHECKING:
    from offbook.norms.model import Norms


def norms_of(story: str) -> "Norms":
    """Return a story's norms."""
    norms = open_story(story).built.norms
    if not norms:
        cause = f"{story} has learned from no logs, so it has no norms"
        raise OffbookError("no-norms", cause, "Put logs in the story's logs folder.")
    return norms


def own_logs(story: str) -> list[Path]:
    """Return the folder of logs that a story folder or a bundled example has, if any."""
    from offbook.story.load import EXAMPLES, locate

    path = locate(story)
    logs = (path.parent if path.is_file() and EXAMPLES in path.parents else path) / "logs"
    return [logs] if logs.is_dir() else []


def score(
    story: StoryArgument,
    logs: LogsArgument,
    baseline: Annotated[
        bool, typer.Option("--baseline", help="Score by n-grams alone, as the paper does.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Say how typical each session is, and why the odd ones are off script."""
    from rich.table import Column, Table

    from offbook.logs.read import read_sessions
    from offbook.norms.typicality import Judge

    judge = Judge(norms_of(story), "ngrams" if baseline else None)
    verdicts = (
        (session.id, judge.score(session.events))
        for session in progress(read_sessions(logs), "Scoring")
    )
    if as_json:
        for name, verdict in verdicts:
            emit(
                {
                    "session": name,
                    "typicality": verdict.typicality,
                    "off_script": verdict.off_script,
                    "reasons": [reason.text for reason in verdict.reasons],
                    "events": [reason.index for reason in verdict.reasons],
                }
            )
        return

    # The oddest come last, where a terminal leaves them in view.
    ranked = sorted(verdicts, key=lambda pair: -pair[1].typicality)
    columns = Column("Session", overflow="fold"), Column("Typicality", justify="right")
    table = Table(*columns, "Off script because", box=None)
    for name, verdict in ranked:
        reasons = "\n".join(f"• {reason.text}" for reason in verdict.reasons)
        style = "red" if verdict.off_script else None
        table.add_row(printable(name), f"{verdict.typicality:.3f}", printable(reasons), style=style)
    console.print(table)
    flagged = sum(verdict.off_script for _, verdict in ranked)
    console.print(f"\n{flagged} of {len(ranked)} off script, at under {judge.threshold:.3g}.")

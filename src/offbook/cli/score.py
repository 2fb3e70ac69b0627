"""`offbook score`."""

import heapq
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Annotated

import typer

from offbook.authoring.recorded import norms_of
from offbook.cli.columns import ColumnOption, SchedulerOption, mapped
from offbook.cli.common import (
    JsonOption,
    LogsArgument,
    StoryArgument,
    console,
    emit,
    open_story,
    printable,
    working,
)
from offbook.study.score import Scored
from offbook.study.score import score as verdicts_on

SHOWN = 1000  # sessions in the table, which nobody reads to the end


def score(
    story: StoryArgument,
    logs: LogsArgument,
    baseline: Annotated[
        bool, typer.Option("--baseline", help="Score by n-grams alone, as the paper does.")
    ] = False,
    column: ColumnOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say how typical each session is, and why the odd ones are off script."""
    loaded = open_story(story)
    norms = norms_of(loaded)
    total = flagged = 0
    # JSON on a terminal is its own sign of progress.
    with nullcontext(lambda _: None) if as_json and sys.stdout.isatty() else working() as show:

        def verdicts() -> Iterator[Scored]:
            nonlocal total, flagged
            columns = mapped(column)
            for name, verdict in verdicts_on(
                loaded, logs, baseline=baseline, columns=columns, scheduler=scheduler, progress=show
            ):
                total, flagged = total + 1, flagged + verdict.off_script
                if total % 100 == 0:
                    show(f"Scoring: {total:,} sessions")
                yield name, verdict

        if as_json:
            for scored in verdicts():
                _emit(scored)
            return
        oddest = heapq.nsmallest(SHOWN, verdicts(), key=lambda pair: pair[1].typicality)
    _show(oddest)
    threshold = norms.thresholds["ngrams" if baseline else norms.settings.method]
    console.print(f"\n{flagged:,} of {total:,} off script, at under {threshold:.3g}.")
    if total > SHOWN:
        console.print(f"These are the oddest {SHOWN:,}. --json gives every session.")


def _emit(scored: Scored) -> None:
    name, verdict = scored
    emit(
        {
            "session": name,
            "typicality": verdict.typicality,
            "off_script": verdict.off_script,
            "reasons": [reason.text for reason in verdict.reasons],
            "events": [reason.index for reason in verdict.reasons],
        }
    )


def _show(oddest: list[Scored]) -> None:
    from rich.table import Column, Table

    columns = Column("Session", overflow="fold"), Column("Typicality", justify="right")
    table = Table(*columns, "Off script because", box=None)
    # The oddest come last, where a terminal leaves them in view.
    for name, verdict in sorted(oddest, key=lambda pair: -pair[1].typicality):
        reasons = "\n".join(f"• {reason.text}" for reason in verdict.reasons)
        style = "red" if verdict.off_script else None
        table.add_row(printable(name), f"{verdict.typicality:.3f}", printable(reasons), style=style)
    console.print(table)

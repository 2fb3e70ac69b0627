"""`offbook calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from offbook.authoring.recorded import norms_of, own_logs
from offbook.cli.columns import ColumnOption, mapped
from offbook.cli.common import (
    JsonOption,
    StoryArgument,
    console,
    emit,
    errors,
    open_story,
    printable,
)
from offbook.errors import OffbookError

if TYPE_CHECKING:
    from offbook.norms.calibrate import Calibration


def calibrate(
    story: StoryArgument,
    ratings: Annotated[
        Path | None,
        typer.Argument(
            metavar="[RATINGS]",
            help="A CSV of session, rating and maybe rater. By default, the story's ratings.csv.",
        ),
    ] = None,
    logs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LOG...]", help="The rated sessions. By default, the story's own."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Draw the plots in a .svg or .png file.")
    ] = None,
    neutral: Annotated[
        float | None, typer.Option(help="The middle rating. By default, halfway along the scale.")
    ] = None,
    column: ColumnOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tune typicality to people's ratings, and test it on ratings that it was not tuned to."""
    from offbook.authoring.ratings import NEUTRAL, RATINGS, ratings_in
    from offbook.logs.read import read_sessions
    from offbook.norms import calibrate as tuning
    from offbook.norms.views.output import output_format, write_output

    format_ = output_format(output, "svg", "png") if output else ""
    if not ratings and not Path(story, RATINGS).exists():
        repair = "Rate some sessions in `offbook studio`, or name a file of ratings."
        raise OffbookError("no-ratings", f"the story has no {RATINGS}", repair)
    neutral = NEUTRAL if neutral is None and not ratings else neutral
    rated = ratings_in(ratings or Path(story, RATINGS))
    if not (logs := logs or own_logs(story)):
        cause = "a built story holds no sessions to score"
        raise OffbookError("no-logs", cause, "Name the rated sessions' logs after the ratings.")
    opened = open_story(story)
    norms, columns = norms_of(opened), mapped(column, opened.settings.columns)
    sessions = read_sessions(logs, columns)
    with errors.status("Calibrating"):
        result = tuning.calibrate(norms, sessions, rated, neutral)
    if as_json:
        emit(result)
    else:
        _show(result)
    if output:
        from offbook.norms.views.charts import calibration_chart

        write_output(output, calibration_chart(result, format_))
        errors.print(printable(f"Wrote {output}."))


def _show(result: "Calibration") -> None:
    from rich.table import Table

    console.print(f"Tuned on {result.tuned_on} sessions, and tested on {result.tested_on} others.")
    if result.unmatched:
        console.print(f"Rated sessions that are not in the logs: {result.unmatched}.")
    for method, trial in result.trials.items():
        console.print(f"\n{method}: Pearson's r = {trial.r:.3f} ({trial.tuning_r:.3f} where tuned)")
        cells = trial.confusion
        table = Table(
            "", f"Rated over {result.neutral:g}", f"Rated under {result.neutral:g}", box=None
        )
        table.add_row("On script", str(cells.typical_passed), str(cells.atypical_passed))
        table.add_row("Off script", str(cells.typical_flagged), str(cells.atypical_flagged))
        console.print(table)
    curve = ", ".join(f"{mix:.0%}: {r:.2f}" for mix, r in result.mix_curve[::5])
    console.print(f"\nr by the weight of acts in the n-grams' mix: {curve}")
    if agreed := result.agreement:
        console.print(
            f"Raters' weighted kappa is {agreed.kappa:.2f}, on {agreed.sessions} sessions."
        )
    console.print("These figures are about typicality only if that is what the raters judged.")
    console.print("", *result.doubts, result.effect, sep="\n")
    console.print(f"To use them, put this in offbook.toml:\n\n{result.toml()}")

"""`offbook report`."""

from pathlib import Path
from typing import Annotated

import typer

from offbook.authoring.recorded import norms_of, own_logs
from offbook.cli.columns import ColumnOption, mapped
from offbook.cli.common import StoryArgument, TrustOption, errors, open_story, printable, progress


def report(
    story: StoryArgument,
    logs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LOG...]", help="Logs to browse. By default, the story's own."),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path(
        "report.html"
    ),
    trust_logs: TrustOption = False,
    column: ColumnOption = None,
) -> None:
    """Write one page with the graph, the conversations, and the sessions by typicality."""
    from offbook.build.known_names import known_names
    from offbook.logs.read import read_sessions
    from offbook.norms.views.output import output_format, write_output
    from offbook.norms.views.report import report_html

    output_format(output, "html", "htm")
    opened = open_story(story)
    page = report_html(
        norms_of(opened),
        list(read_sessions(logs or own_logs(story), mapped(column, opened.settings.columns))),
        title=f"Plan network of {Path(story).resolve().stem}",
        trust_logs=trust_logs,
        names=known_names(Path(story)) if Path(story).is_dir() else (),
        progress=lambda sessions: progress(sessions, "Scoring"),
    )
    write_output(output, page.encode())
    errors.print(printable(f"Wrote {output}."))

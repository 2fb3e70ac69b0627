"""`offbook report`."""

from pathlib import Path
from typing import Annotated

import typer

from offbook.cli.common import StoryArgument, TrustOption, errors, printable, progress
from offbook.cli.score import norms_of, own_logs
from offbook.errors import OffbookError, Place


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
) -> None:
    """Write one page with the graph, the conversations, and the sessions by typicality."""
    from offbook.files import replacing
    from offbook.logs.read import read_sessions
    from offbook.norms.views.report import report_html

    if output.suffix.lower() not in (".html", ".htm"):
        cause = "the name does not end in a page's extension"
        raise OffbookError("unknown-format", cause, "Use .html.", Place(str(output)))
    page = report_html(
        norms_of(story),
        list(read_sessions(logs or own_logs(story))),
        title=f"Plan network of {Path(story).resolve().stem}",
        trust_logs=trust_logs,
        progress=lambda sessions: progress(sessions, "Scoring"),
    )
    with replacing(output) as scratch:
        scratch.write_bytes(page.encode())
    errors.print(printable(f"Wrote {output}."))

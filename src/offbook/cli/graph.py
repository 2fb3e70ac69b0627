"""`offbook graph`."""

from pathlib import Path
from typing import Annotated

import typer

from offbook.authoring.recorded import norms_of, own_logs
from offbook.cli.columns import ColumnOption, mapped
from offbook.cli.common import StoryArgument, errors, open_story, printable
from offbook.errors import OffbookError, unknown
from offbook.events import Session

MAX_OVERLAYS = 5


def graph(
    story: StoryArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .svg, .png or .dot file.")],
    role: Annotated[str | None, typer.Option(help="Draw one role, in place of all.")] = None,
    alpha: Annotated[
        float | None, typer.Option(min=0, max=1, help="Leave out sessions less typical than this.")
    ] = None,
    beta: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Draw only edges in more than this share of the rest."),
    ] = None,
    talk: Annotated[
        bool | None, typer.Option(help="Draw kinds of line. By default, only if acts are few.")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Draw objects, not clusters.")] = False,
    log: Annotated[
        list[Path] | None, typer.Option(help="A log with sessions to lay over the graph.")
    ] = None,
    session: Annotated[
        list[str] | None, typer.Option(help="A session to lay over it. May be repeated.")
    ] = None,
    column: ColumnOption = None,
) -> None:
    """Draw the plan network: what players do, and in what order."""
    from offbook.logs.read import read_sessions
    from offbook.norms.graph import View
    from offbook.norms.views.drawing import FORMATS, draw
    from offbook.norms.views.output import output_format, write_output

    format_ = output_format(output, *FORMATS)
    logs = log or (own_logs(story) if session else [])
    if session and not logs:
        cause = "a built story holds no sessions to lay over the graph"
        raise OffbookError("no-logs", cause, "Name the session's log with --log.")
    opened = open_story(story)
    norms, recorded = norms_of(opened), dict[str, Session | None]()
    for each in read_sessions(logs, mapped(column, opened.settings.columns)):
        is_wanted = each.id in session if session else len(recorded) < MAX_OVERLAYS
        recorded[each.id] = each if is_wanted else None
    if not session and len(recorded) > MAX_OVERLAYS:
        cause = f"the log has {len(recorded)} sessions, too many to lay over one graph"
        raise OffbookError("too-many-sessions", cause, "Choose some with --session.")
    for name in session or []:
        if name not in recorded:
            raise unknown("session", name, recorded)

    laid = filter(None, (recorded[name] for name in session or recorded))
    network, picture = draw(norms, View(role, alpha, beta, talk, exact), laid, format_)
    write_output(output, picture)
    summary = f"{len(network.edges)} edges from {network.sessions} sessions"
    errors.print(printable(f"Wrote {output}: {summary}, at --beta {network.view.beta:.2g}."))

"""`predict`."""

from typing import Annotated

import typer

import offbook
from offbook.cli.common import (
    JsonOption,
    LogsArgument,
    MethodOption,
    StoryArgument,
    emit,
    open_story,
    printable,
    progress,
)
from offbook.events import Kind

_COLUMNS = ("kind", "text", "verb", "object", "target", "to")


def predict(
    story: StoryArgument,
    logs: LogsArgument,
    role: Annotated[str, typer.Option(help="Whose events to predict.")],
    kind: Annotated[Kind | None, typer.Option(help="Consider only lines, or only acts.")] = None,
    method: MethodOption = None,
    json: JsonOption = False,
) -> None:
    """Show the character's first choice before each event of a role, from earlier rows only."""
    from offbook.logs.read import read_sessions

    loaded = open_story(story, method=method)
    # Read first, so that a bad row stops the command before it has printed anything.
    sessions = list(read_sessions(logs))
    for each in offbook.predict(loaded, progress(sessions, "Predicting"), role, kind):
        if json:
            row = {name: value for name, value in each.predicted.row().items() if name in _COLUMNS}
            source = each.source and each.source._asdict()
            emit({"session": each.session, "index": each.index, **row, "source": source})
        else:
            where = f"{each.session}#{each.index}"
            print(printable(f"{where}\n  actual     {each.actual}\n  predicted  {each.predicted}"))

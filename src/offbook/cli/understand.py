"""`offbook understand`: each line of standard input, as discourse acts."""

from typing import Annotated

import typer

from offbook.cli.common import (
    JsonOption,
    StoryArgument,
    console,
    emit,
    errors,
    input_lines,
    open_story,
    printable,
)
from offbook.errors import OffbookError
from offbook.rules.state import State
from offbook.rules.understanding import Understanding


def understand(
    story: StoryArgument,
    why: Annotated[
        bool, typer.Option("--why", help="Show the words and rules behind each act.")
    ] = False,
    beat: Annotated[str | None, typer.Option(help="Use this beat's rules as well.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Turn each line of standard input into discourse acts."""
    hearer = open_story(story).hearer
    hearer.understander.switch(
        State(), beat
    )  # so that a wrong name is reported before any line is read
    failed = False
    for number, text in enumerate(input_lines(), 1):
        extra: dict[str, object] = {}
        try:
            heard = hearer.understand(text, State(beat))
            if why:
                extra["why"] = heard.why
        except OffbookError as error:
            heard = Understanding(text, [])
            extra["error"] = {"code": error.code, "message": error.diagnostic.cause}
            errors.print(printable(f"line {number} of the input: {error}"))
            # Refusing a player's line is the rules at work; a loop in them is a mistake.
            failed |= error.code == "never-settles"
        if as_json:
            emit(heard.row() | extra)
        elif "why" in extra:
            console.print(printable(f"> {text}\n{extra['why']}\n"))
        else:
            console.print(printable(" ".join(map(str, heard.acts)) or "no act"))
    if failed:
        raise typer.Exit(1)

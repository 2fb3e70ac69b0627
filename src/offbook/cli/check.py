"""`check`."""

import typer

from offbook.authoring.check import check_story, lore_summary
from offbook.cli.common import (
    JsonOption,
    StoryArgument,
    console,
    emit,
    errors,
    open_story,
    printable,
)


def check(story: StoryArgument, as_json: JsonOption = False) -> None:
    """Find a story's mistakes: failing examples, rules that never fire, and dead ends."""
    loaded = open_story(story)
    diagnostics = check_story(loaded)
    for diagnostic in diagnostics:
        if as_json:
            emit(diagnostic)
        else:
            errors.print(printable(diagnostic))
    failures = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    if not as_json:
        if loaded.built.lore:
            console.print(lore_summary(loaded.built.lore))
        console.print(f"errors: {failures}, warnings: {len(diagnostics) - failures}")
    if failures:
        raise typer.Exit(1)

"""`offbook check`, for lore: doubtful parses, dead ends, unreachable tokens and cycles."""

import typer

from offbook.cli.common import JsonOption, StoryArgument, console, emit, errors, printable
from offbook.cli.questions import load_lore, summary
from offbook.lore.check import check_lore


def check(story: StoryArgument, json: JsonOption = False) -> None:
    """Report doubtful sentences, and play the story through to find its dead ends."""
    lore, player = load_lore(story)
    found = check_lore(lore, player)
    for diagnostic in found:
        if json:
            emit(diagnostic)
        else:
            errors.print(
                printable(diagnostic), style="red" if diagnostic.severity == "error" else ""
            )
    failures = sum(diagnostic.severity == "error" for diagnostic in found)
    if not json:
        console.print(summary(lore))
        console.print(f"Errors: {failures}. Warnings: {len(found) - failures}.")
    if failures:
        raise typer.Exit(1)

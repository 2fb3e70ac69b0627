"""`offbook questions`: every question and answer that a story's lore gives."""

from offbook.authoring.check import lore_summary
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
from offbook.lore.doubts import DOUBTS
from offbook.lore.listing import Listed, list_lines, names_summary
from offbook.lore.model import Lore


def questions(story: StoryArgument, json: JsonOption = False) -> None:
    """List every question and answer generated, the doubtful ones first."""
    lore, player = load_lore(story)
    for row in list_lines(lore, player):
        if json:
            emit(row)
        else:
            _show(row)
    if lore.names:
        errors.print(printable(names_summary(lore)))
    errors.print(lore_summary(lore))


def _show(row: Listed) -> None:
    notes = [f"{row.file}:{row.line}", row.id, row.decision]
    notes += [f"needs {token}" for token in row.needs] + [f"gives {token}" for token in row.gives]
    notes += [f"doubtful: {DOUBTS[doubt].cause}" for doubt in row.doubts if row.doubtful]
    style = "yellow" if row.doubtful else "strike" if row.decision == "banned" else ""
    console.print(printable(f"{row.question}  {row.answer}"), style=style)
    for said in row.variants:
        console.print(printable(f"  to {said.to}: {said.question}  {said.answer}"), style=style)
    console.print(printable("  " + " · ".join(filter(None, notes))), style="dim")


def load_lore(story: str) -> tuple[Lore, str]:
    """Return a story's lore, and the player's role."""
    loaded = open_story(story)
    if not loaded.built.lore:
        raise OffbookError("no-lore", f"{story} has no lore", "Write some in lore/NAME.md.")
    return loaded.built.lore, loaded.default_role

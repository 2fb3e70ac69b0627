"""`new`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from offbook.cli.common import console, printable
from offbook.errors import OffbookError, Place
from offbook.files import read_text, replacing
from offbook.story.load import EXAMPLES

_STARTER = EXAMPLES / "starter"


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Start a story: a small one that plays at once, to change into your own."""
    if folder.is_file() or any(not each.name.startswith(".") for each in folder.glob("*")):
        cause, repair = "there is something here already", "Name a new or empty folder."
        raise OffbookError("would-overwrite", cause, repair, Place(str(folder)))
    for source in sorted(_STARTER.rglob("*")):
        if source.is_file():
            name = source.relative_to(_STARTER)
            with replacing(folder / name) as scratch:
                scratch.write_text(read_text(source), encoding="utf-8")
            console.print(printable(f"  {(folder / name).as_posix()}"))
    shown = json.dumps(str(folder), ensure_ascii=False) if " " in str(folder) else folder
    console.print(printable(f"Play it with: offbook play {shown}"))

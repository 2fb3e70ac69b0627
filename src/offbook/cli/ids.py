"""`ids`."""

from pathlib import Path
from typing import Annotated

import typer

from offbook.cli.common import console, open_story, printable
from offbook.errors import OffbookError, Place
from offbook.files import write_files
from offbook.locks import locking


@locking()
def ids(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A story folder.")]) -> None:
    """Write each line's, choice's and reaction's id beside it, so that rewording keeps it."""
    from offbook.build.folder import unwritten_ids
    from offbook.build.sources import beats_of
    from offbook.drama.compiler.ids import stamped

    if not (files := beats_of(folder)):
        cause, repair = "there are no .beats files here", "Name a story folder that has beats/."
        raise OffbookError("no-beats", cause, repair, Place(str(folder)))
    unwritten = unwritten_ids(folder, open_story(str(folder)).built)
    added = {name: [(at, id_) for at, id_ in unwritten if at.file == name] for name in files}
    paths = {folder / name: own for name, own in added.items() if own}
    write_files({at: stamped(at.read_bytes().decode(), own).encode() for at, own in paths.items()})
    for name, own in added.items():
        console.print(printable(f"{name}: {len(own)} ids added"))

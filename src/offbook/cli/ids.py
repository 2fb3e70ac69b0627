"""`ids`."""

from pathlib import Path
from typing import Annotated

import typer

from offbook.cli.common import console, open_story, printable
from offbook.errors import OffbookError, Place
from offbook.files import replacing


def ids(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A story folder.")]) -> None:
    """Write each line's, choice's and reaction's id beside it, so that rewording keeps it."""
    from offbook.drama.compiler.ids import stamped
    from offbook.story.build import beats_of, compile_beats

    if not (files := beats_of(folder)):
        cause, repair = "there are no .beats files here", "Name a story folder that has beats/."
        raise OffbookError("no-beats", cause, repair, Place(str(folder)))
    unwritten = compile_beats(open_story(str(folder)).built, files).unwritten_ids()
    for name in files:
        if own := [(place, id_) for place, id_ in unwritten if place.file == name]:
            text = stamped((folder / name).read_bytes().decode(), own)
            with replacing(folder / name) as scratch:
                scratch.write_bytes(text.encode())
        console.print(printable(f"{name}: {len(own)} ids added"))

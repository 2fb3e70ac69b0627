"""`export`."""

from typing import Annotated

import typer

from offbook import export as exporting
from offbook.cli.common import StoryArgument, console, open_story, printable, working
from offbook.loading import locate
from offbook.locks import locked


def export(
    story: StoryArgument,
    to: Annotated[
        exporting.Format,
        typer.Option(
            case_sensitive=False,
            help="ink and yarn hold lore's menus; csv and po, every line that can be said.",
        ),
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="PATH", help="The file, or a folder for it.")
    ],
    locale: Annotated[
        str, typer.Option(help="For csv and po: fill in the translations from this locale.")
    ] = "",
    standalone: Annotated[
        bool,
        typer.Option("--standalone", help="For ink and yarn: a whole game, not a project's part."),
    ] = False,
) -> None:
    """Write a story for other tools, translators and voice actors. No translation is lost."""
    folder = source if (source := locate(story)).is_dir() else None
    with locked(folder):  # from the start, or a line that is forgotten meanwhile would be written
        loaded = open_story(story)
        with working() as show:
            show("Exporting")
            done = exporting.export(
                loaded, to, output, folder=folder, locale=locale, standalone=standalone
            )
    console.print(printable(f"Wrote {done.path}. {done.summary}"))
    if done.left_out:
        console.print(printable("\n  ".join(["Not carried over:", *done.left_out])))

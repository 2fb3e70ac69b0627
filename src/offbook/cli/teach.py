"""`offbook teach` and `offbook misses`."""

from pathlib import Path
from typing import Annotated

import typer

import offbook
from offbook.authoring.recorded import own_logs
from offbook.cli.columns import ColumnOption, mapped
from offbook.cli.common import (
    JsonOption,
    StoryArgument,
    console,
    emit,
    errors,
    open_story,
    printable,
    working,
)
from offbook.errors import OffbookError


def teach(
    examples: Annotated[
        Path, typer.Argument(metavar="EXAMPLES.csv", help="Sample lines, as text,act.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The story's folder, new or not.")],
    encoder: Annotated[
        bool | None,
        typer.Option(help="Understand paraphrases. By default, if the extra is installed."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make a story understand lines that are like the examples."""
    with working() as show:
        report = offbook.teach(examples, output, encoder=encoder, progress=show)
    if as_json:
        emit(report)
    else:
        console.print(printable(report))
        console.print(printable(f"\nTry it: offbook understand {output} --why"))


def misses(
    story: StoryArgument,
    logs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LOG...]", help="Recorded play. By default, the story's logs."),
    ] = None,
    role: Annotated[str | None, typer.Option(help="Whose lines. By default, the player's.")] = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID[=ACT]",
            help='Add a group where suggested, to another act or "example", or `ID=` for none.',
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="How many groups to show; 0 for all.")] = 20,
    column: ColumnOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what players typed that nothing understood, and add it to the examples."""
    from offbook.authoring.teaching import accept_misses
    from offbook.authoring.teaching import misses as find_misses

    if not (logs := logs or own_logs(story)):
        repair = "Name a log, such as one that `offbook play --log` wrote."
        raise OffbookError("no-logs", "the story has no logs of its own", repair)
    opened = open_story(story)
    with working() as show:
        show("Reading the logs")
        found = find_misses(opened, logs, role, mapped(column))
    if accept:
        pairs = (each.partition("=") for each in accept)
        chosen = {id_.strip(): act.strip() if sign else None for id_, sign, act in pairs}
        added = accept_misses(Path(story), found, chosen)
        if as_json:
            emit({"added": added})
        else:
            console.print(f"Examples added: {added}. The story learns them when it is next opened.")
        return
    for miss in found[: top or None]:
        if as_json:
            emit(miss)
        else:
            head = f"{miss.id}  {miss.count} × {miss.act}{' (a new act)' * miss.is_new}"
            console.print(printable("\n".join([head, *(f"    {x}" for x in miss.lines)])))
    if top and len(found) > top:
        errors.print(f"And {len(found) - top:,} rarer groups, which --top 0 lists.")
    if not as_json:
        console.print("Add a group with --accept ID." if found else "Every line was understood.")

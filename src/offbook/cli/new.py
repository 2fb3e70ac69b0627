"""`new`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from offbook.authoring.transcripts import SUFFIX, Transcript, replay
from offbook.cli.common import console, errors, open_story, printable
from offbook.errors import OffbookError, Place
from offbook.files import is_litter, read_text, write_files
from offbook.loading import EXAMPLES

_STARTER = EXAMPLES / "starter"
_TYPED = ("> no", "> who built the lighthouse?", "> I'm cold", "> tea, please", "> thanks", "> 1")


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Start a story: a small one that plays at once, to change into your own."""
    if folder.is_file() or any(_is_content(folder, each) for each in folder.rglob("*")):
        cause, repair = "there is something here already", "Name a new or empty folder."
        raise OffbookError("would-overwrite", cause, repair, Place(str(folder)))
    sources = sorted(_STARTER.rglob("*.*"))
    _write({folder / each.relative_to(_STARTER): read_text(each) for each in sources})
    try:
        story = open_story(str(folder))
    except OffbookError as error:
        if error.code not in ("missing-extra", "no-model"):
            raise
        for path in list(folder.glob("lore/*.md")):
            path.rename(path.with_suffix(".md.off"))
        errors.print(printable(f"{error}\n  Until then, the story plays without its lore."))
        errors.print("  To turn that on, take .off from the end of the file's name in lore/.")
        story = open_story(str(folder))
    played = replay(story, Transcript(lines=_TYPED))
    _write({folder / "tests" / f"first-visit{SUFFIX}": str(played)})
    shown = json.dumps(str(folder), ensure_ascii=False) if " " in str(folder) else folder
    console.print(printable(f"Play it with: offbook play {shown}"))


def _is_content(folder: Path, path: Path) -> bool:
    """Empty folders are not: a `new` that ran out of room leaves some."""
    return not path.is_dir() and not any(map(is_litter, path.relative_to(folder).parts))


def _write(texts: dict[Path, str]) -> None:
    write_files({path: text.encode() for path, text in texts.items()})
    for path in texts:
        console.print(printable(f"  {path.as_posix()}"))

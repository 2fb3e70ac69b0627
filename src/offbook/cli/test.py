"""`test`."""

from pathlib import Path
from typing import Annotated

import typer

from offbook.authoring.transcripts import SUFFIX, differences, read_transcript, replay
from offbook.cli.common import JsonOption, StoryArgument, console, emit, open_story, printable
from offbook.errors import OffbookError, Place
from offbook.files import files_in, write_files
from offbook.loading import locate

_STYLES = {"-": "red", "+": "green"}


def test(
    story: StoryArgument,
    update: Annotated[
        bool, typer.Option("--update", help="Rewrite each transcript as it plays now.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Play the transcripts in a story's tests/, and show where they now differ."""
    loaded, source = open_story(story), locate(story)
    folder = (source if source.is_dir() else source.parent) / "tests"
    paths, failures = files_in(folder, SUFFIX), 0
    for path in paths:
        transcript = read_transcript(path)
        try:
            diff = differences(loaded, transcript)
        except OffbookError as error:  # the transcript's role is not in the story
            found = error.diagnostic
            raise OffbookError(found.code, found.cause, found.repair, Place(str(path))) from None
        if diff and update:
            write_files({path: str(replay(loaded, transcript)).encode()})
        failures += bool(diff) and not update
        if as_json:
            emit({"transcript": str(path), "passed": not diff, "difference": diff})
        else:
            _show(path, diff, update)
    if not as_json:
        hint = "" if paths else f". Type /keep while playing to add one to {folder}"
        console.print(printable(f"passed: {len(paths) - failures}, failed: {failures}{hint}"))
    if failures:
        raise typer.Exit(1)


def _show(path: Path, diff: list[str], update: bool) -> None:
    verdict = "ok" if not diff else "updated" if update else "FAILED"
    console.print(printable(f"{verdict} {path.name}"))
    for line in diff:
        console.print(printable(f"    {line}"), style=_STYLES.get(line[0]))

"""Arguments, output and progress bars that commands share."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

import msgspec
import typer
from rich.console import Console
from rich.progress import track
from rich.text import Text

from offbook import Story, load
from offbook.errors import OffbookError, Place
from offbook.story.settings import Method

T = TypeVar("T")

StoryArgument = Annotated[
    str,
    typer.Argument(metavar="STORY", help="A story folder, a built file or a bundled example."),
]
LogsArgument = Annotated[
    list[Path], typer.Argument(metavar="LOG...", help="Log files, or folders of them.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same result.")]
OutputOption = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
MethodOption = Annotated[
    Method | None, typer.Option(help="How learned characters choose. `paper` is the baseline.")
]
TrustOption = Annotated[
    bool, typer.Option("--trust-logs", help="Lift the privacy rule, for your own recordings.")
]

# Markup is off so that a player's "[red]" stays text.
console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
errors = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)

_CONTROLS = {code: "�" for code in [*range(32), *range(127, 160)] if chr(code) not in "\n\t"}


def printable(text: object) -> str:
    """Return text that cannot move the cursor or otherwise drive a terminal."""
    return str(text).replace("\r\n", "\n").translate(_CONTROLS)


def fail(error: Exception) -> NoReturn:
    """Exit with what the user can put right. Anything else is a bug, and keeps its traceback."""
    if isinstance(error, OSError):
        place = Place(str(error.filename)) if error.filename else None
        repair = "Check the path, its permissions and the free space."
        error = OffbookError("system", error.strerror or str(error), repair, place)
    if not isinstance(error, OffbookError):
        raise error
    errors.print(printable(error))
    sys.exit(1)


def input_lines() -> Iterator[str]:
    """Read UTF-8 whatever the locale, and end lines only where a newline does."""
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace").removesuffix("\n").removesuffix("\r")


def emit(value: Any) -> None:
    """Print one line of JSON at once, in UTF-8 whatever the locale."""
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


@contextmanager
def working() -> Iterator[Callable[[str], None]]:
    """Yield a function that says what is being done, beside a spinner if there is a terminal."""
    with errors.status("Working") as status:
        yield lambda doing: status.update(Text(doing))


def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    """Stands in for `warnings.showwarning`, which would add a line of Offbook's source."""
    errors.print(printable(f"warning: {message}"))


def open_story(story: str, trust_logs: bool = False, method: Method | None = None) -> Story:
    with working() as show, warnings.catch_warnings():
        warnings.showwarning = show_warning
        return load(story, trust_logs=trust_logs, method=method, progress=show)


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, with a bar on standard error if that is a terminal."""
    total = len(items) if isinstance(items, Sized) else total
    hidden = not errors.is_terminal
    yield from track(items, description, total, console=errors, transient=True, disable=hidden)

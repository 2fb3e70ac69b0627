"""Reading authors' files, and replacing output files in one step."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import msgspec

from offbook.errors import OffbookError, Place

T = TypeVar("T")


def read_text(path: Path) -> str:
    """Return a UTF-8 file's text, without a byte-order mark and with plain newlines."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(str(path), error.object.count(b"\n", 0, error.start) + 1)
        raise OffbookError(
            "not-utf8", "the file is not UTF-8", "Save it as UTF-8.", place
        ) from None
    except OSError as error:
        cause = f"cannot read the file: {error.strerror}"
        raise OffbookError("unreadable", cause, "Check the path.", Place(str(path))) from None


def read_toml(path: Path, shape: type[T]) -> T:
    """Return a TOML file as `shape`, a msgspec type."""
    text = read_text(path)
    try:
        return msgspec.convert(tomllib.loads(text), shape)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        place = Place(str(path), int(line[1]) if line else text.count("\n") + 1)
        repair = "Check the quotes and brackets on this line."
        raise OffbookError("bad-toml", str(error), repair, place) from None
    except msgspec.ValidationError as error:
        # msgspec names the key at fault first if it is unknown, and last if its value is wrong.
        named = re.search(r"unknown field `(.+?)`|(\w+)(?:\[[^]]*\])*`$", str(error))
        place = find(path, text, (named[1] or named[2]) if named else "")
        repair = "Check the key's spelling and the type of its value."
        raise OffbookError("bad-setting", str(error), repair, place) from None


def find(path: Path, text: str, needle: str) -> Place:
    """Return the first place outside a comment line where `needle` stands whole in a file."""
    pattern = re.compile(rf"(?<!\w){re.escape(needle)}(?!\w)")
    for number, line in enumerate(text.split("\n"), 1):
        if needle and not line.lstrip().startswith("#") and (found := pattern.search(line)):
            return Place(str(path), number, found.start() + 1, line, len(needle))
    return Place(str(path))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path of the same name, which becomes `path` only if the block succeeds."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent, prefix=".offbook-") as folder:
            scratch = Path(folder, path.name)
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written.fileno())
            scratch.replace(path)
    except OSError as error:
        cause = f"cannot write the file: {error.strerror}"
        repair = "Check the path, its permissions and the free space."
        raise OffbookError("unwritable", cause, repair, Place(str(path))) from None


def cache_folder() -> Path:
    """Return where work that can be redone is kept: `OFFBOOK_CACHE`, or the user's cache."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("OFFBOOK_CACHE") or user_cache_path("offbook"))

"""Reading authors' files, and replacing output files in one step."""

import math
import os
import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from tempfile import gettempdir
from typing import TypeVar

import msgspec

from offbook.errors import OffbookError, Place
from offbook.scratch import all_or_nothing, move, patiently, scratch_folder
from offbook.scratch import unwritable as unwritable

T = TypeVar("T")

MAX_BYTES = 2**26  # of a file that an author writes
_MAX_KEY = 80  # parts

# tomllib takes time and memory by the square of a dotted key's length.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MAX_KEY}}}"""
)
_WORDY = re.compile(r"\w")
# `=======` is left out, since it also underlines titles. A spreadsheet may have quoted a mark.
_MERGE_MARK = re.compile(r'[\s"]*(<{7,}|>{7,}|\|{7}(?= \w))(?:[\s,;"][^<>]*)?')
_TOML_REPAIRS = {
    "“”„‘’": 'This is a curly quote, as word processors make. Type a straight one: "',
    "\xa0\u202f\u200b\ufeff": "This is a non-breaking or invisible space. Type a plain one.",
}


def is_litter(name: str) -> bool:
    """Whether a file or folder is hidden, or is an editor's or an archiver's own."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def files_in(folder: Path, suffix: str, deep: bool = False) -> list[Path]:
    """Return a folder's files that end in `suffix`, in any letter case; if `deep`, those below too.

    They come in the same order on every system. A folder that does not exist holds none.
    """
    found = []
    for path in sorted(folder.glob("**/*" if deep else "*"), key=lambda path: path.parts):
        if any(map(is_litter, path.relative_to(folder).parts)) or path.is_dir():
            continue
        if path.name.lower().endswith(f"{suffix}.txt"):
            cause = f"an editor has added .txt to the name of this {suffix} file"
            raise OffbookError("bad-name", cause, f"Rename it {path.stem}.", Place(str(path)))
        if path.suffix.lower() == suffix:
            found.append(path)
    return found


def read_text(path: Path) -> str:
    """Return a UTF-8 file's text, without a byte-order mark and with plain newlines."""
    text = read_unmerged(path)
    refuse_merge_marks(path, text.split("\n"))
    return text


def refuse_merge_marks(path: Path, lines: Iterable[str]) -> None:
    """Raise if a file still holds both sides of a merge."""
    for number, line in enumerate(lines, 1):
        if mark := _MERGE_MARK.fullmatch(line):
            cause = f'"{mark[1][:7]}" is a merge mark, so the file has an unresolved conflict'
            repair = "Keep the lines that you want, and delete <<<<<<<, ======= and >>>>>>>."
            place = Place(str(path), number, source=line.rstrip())
            raise OffbookError("merge-marks", cause, repair, place) from None


def read_unmerged(path: Path) -> str:
    """Return what `read_text` does, with any merge marks, for an editor to show."""
    try:
        if path.stat().st_size > MAX_BYTES:
            cause = f"the file is over {MAX_BYTES >> 20} MB"
            raise OffbookError("too-large", cause, "Split it.", Place(str(path)))
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error.object.count(b"\n", 0, error.start)) from None
    except OSError as error:
        raise unreadable(path, error) from None
    if "\0" in text:
        raise _not_utf8(path, text.count("\n", 0, text.index("\0")))
    return text


def unreadable(path: Path, error: OSError) -> OffbookError:
    cause = f"cannot read it: {error.strerror or error}"
    return OffbookError("unreadable", cause, "Check the path.", Place(str(path)))


def _not_utf8(path: Path, lines_before: int) -> OffbookError:
    repair = 'Save it as plain text in UTF-8, and not as "Unicode" (UTF-16) or "ANSI".'
    place = Place(str(path), lines_before + 1)
    return OffbookError("not-utf8", "the file is not UTF-8", repair, place)


def read_toml(path: Path, shape: type[T]) -> T:
    """Return a TOML file as `shape`, a msgspec type."""
    return parse_toml(read_text(path), shape, path)


def parse_toml(text: str, shape: type[T], path: Path) -> T:
    """Return the TOML text of the file `path` as `shape`."""
    try:
        if _LONG_KEY.search(text):
            raise RecursionError
        return msgspec.convert(tomllib.loads(text, parse_float=_finite), shape)
    except tomllib.TOMLDecodeError as error:
        raise _bad_toml(path, text, str(error)) from None
    except msgspec.ValidationError as error:
        # msgspec names the key at fault first if it is unknown, and last if its value is wrong.
        named = re.search(r"unknown field `(.+?)`|(\w+)(?:\[[^]]*\])*`$", str(error))
        place = find(path, text, (named[1] or named[2]) if named else "")
        repair = "Check the key's spelling and the type of its value."
        raise OffbookError("bad-setting", str(error), repair, place) from None
    except RecursionError:
        cause, repair = "tables or lists nest too deep", "Check the dots and brackets."
        raise OffbookError("too-deep", cause, repair, Place(str(path))) from None
    except ValueError as error:  # from `_finite`, or from `int` on thousands of digits
        cause, place = "a number is too large, or is not a number", find(path, text, str(error))
        raise OffbookError("bad-number", cause, "Write it like: 2.5", place) from None


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(written)
    return number


def _bad_toml(path: Path, text: str, cause: str) -> OffbookError:
    lines, at = text.split("\n"), re.search(r"line (\d+), column (\d+)\)$", cause)
    line, column = (int(at[1]), int(at[2])) if at else (len(lines), 0)
    place = Place(str(path), line, column, source := lines[line - 1])
    # A string that a curly quote was meant to close is found wanting only at the line's end.
    for odd in source[max(column - 1, 0) :][:1] or source.rstrip(" ,]}")[-1:]:
        for signs, repair in _TOML_REPAIRS.items():
            if odd in signs:
                return OffbookError("bad-toml", cause, repair, place)
    return OffbookError("bad-toml", cause, "Check the quotes and brackets on this line.", place)


def find(path: Path, text: str, needle: str) -> Place:
    """Return the first place outside a comment line where `needle` stands whole in a file."""
    at = -1
    while needle and (at := text.find(needle, at + 1)) >= 0:
        if _WORDY.match(text, at + len(needle)) or (at and _WORDY.match(text, at - 1)):
            continue
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
        line = text[start : end if end >= 0 else None]
        if not line.lstrip().startswith("#"):
            return Place(str(path), text.count("\n", 0, at) + 1, at - start + 1, line, len(needle))
        at = start + len(line)
    return Place(str(path))


@contextmanager
def replacing(path: Path, follow: bool = True) -> Iterator[Path]:
    """Yield a scratch path of the same name, which becomes `path` only if the block succeeds.

    A file keeps its permissions. A link stays a link, unless it is not to be followed. A device
    or a pipe is written to.
    """
    try:
        is_stream = path.is_char_device() or path.is_fifo()
        target = path if is_stream or not follow else Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(Path(gettempdir()) if is_stream else target.parent) as folder:
            scratch = folder / path.name
            yield scratch
            if is_stream:
                path.write_bytes(scratch.read_bytes())
                return
            _sync(scratch)
            if target.is_file():
                shutil.copymode(target, scratch)
            move(scratch, target)
    except OSError as error:
        raise unwritable(path, error) from None


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Replace all of several files, or none. None is touched until all are safely on the disk."""
    with all_or_nothing() if len(contents) > 1 else nullcontext(), ExitStack() as stack:
        for path, content in contents.items():
            scratch = stack.enter_context(replacing(path))
            scratch.write_bytes(content)
            _sync(scratch)


def _sync(path: Path) -> None:
    def flush() -> None:
        with path.open("r+b") as written:
            os.fsync(written.fileno())

    patiently(path, flush)


def version(path: Path) -> tuple[int, int, int] | None:
    """Return a value that changes when a file does, or None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino


def cache_folder() -> Path:
    """Return where work that can be redone is kept: `OFFBOOK_CACHE`, or the user's cache."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("OFFBOOK_CACHE") or user_cache_path("offbook"))

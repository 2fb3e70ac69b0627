"""Moving finished files into place, and back, though on Windows other programs hold them."""

import errno
import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from offbook.errors import OffbookError, Place

_ON_WINDOWS = sys.platform == "win32"
# Seconds between tries. A virus scanner lets go of a file within these, and Excel never does.
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)
_SHARING_VIOLATION = 32

# In `all_or_nothing`: each file that has changed, and a copy of it as it was, if it existed.
_changes: ContextVar[list[tuple[Path, Path | None]] | None] = ContextVar("changes", default=None)


def unwritable(path: Path, error: OSError) -> OffbookError:
    cause = f"cannot write the file: {error.strerror}"
    repair = "Check the path, its permissions and the free space."
    if _ON_WINDOWS and isinstance(error, PermissionError):
        if _is_read_only(path):
            cause = "cannot write the file, which is read-only"
            repair = "Check it out of version control, or clear Read-only in its properties."
        elif path.is_file() or getattr(error, "winerror", 0) == _SHARING_VIOLATION:
            cause = "cannot write the file, which another program has open"
            repair = (
                "Close it in Excel or wherever it is open. If it is not, check its permissions."
            )
    return OffbookError("unwritable", cause, repair, Place(str(path)))


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a hidden folder in `parent`, in which to make what will be moved there."""
    folder = _new_folder(parent)
    try:
        yield folder
    finally:
        _discard(folder)


def move(source: Path, target: Path) -> None:
    """Rename a file or folder, over any file of that name."""
    with _undoable(target):
        patiently(target, partial(source.replace, target))


def delete(path: Path) -> None:
    with _undoable(path):
        patiently(path, partial(path.unlink, missing_ok=True))


def patiently(path: Path, action: Callable[[], object]) -> None:
    """Do something to a file, and on Windows, try for three seconds while it is held."""
    if _ON_WINDOWS and _is_read_only(path):  # as Perforce leaves a file: waiting would not help
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    for pause in _PAUSES if _ON_WINDOWS else ():
        with suppress(PermissionError):
            action()
            return
        time.sleep(pause)
    action()


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """If the block fails, put back each file that was replaced or deleted in it."""
    if _changes.get() is not None:
        yield
        return
    changes: list[tuple[Path, Path | None]] = []
    token = _changes.set(changes)
    try:
        yield
    except BaseException as error:
        _undo(changes, error)
        raise
    else:
        for _, copy in changes:
            if copy:
                _discard(copy.parent)
    finally:
        _changes.reset(token)


@contextmanager
def _undoable(path: Path) -> Iterator[None]:
    if (changes := _changes.get()) is None:
        yield
        return
    with ExitStack() as on_failure:
        copy = None
        if path.is_file():
            copy = _new_folder(path.parent) / path.name
            on_failure.callback(_discard, copy.parent)
            patiently(path, partial(shutil.copyfile, path, copy, follow_symlinks=False))
            shutil.copystat(path, copy, follow_symlinks=False)
        yield
        changes.append((path, copy))
        on_failure.pop_all()


def _undo(changes: list[tuple[Path, Path | None]], error: BaseException) -> None:
    left = []
    for path, copy in reversed(changes):
        try:
            patiently(path, partial(copy.replace, path) if copy else path.unlink)
        except OSError:
            left.append(f"move {copy} to {path}" if copy else f"delete {path}")
        else:
            if copy:
                _discard(copy.parent)
    if left:
        cause = f"some changes could not be undone after this:\n  {error}"
        raise OffbookError("unwritable", cause, f"To undo them, {', and '.join(left)}.") from None


def _new_folder(parent: Path) -> Path:
    """On Windows, a file that is made in a private folder stays private once it has moved out."""
    folder = parent / f".offbook-{os.urandom(4).hex()}"
    folder.mkdir(0o777 if _ON_WINDOWS else 0o700)
    return folder


def _discard(folder: Path) -> None:
    with suppress(OSError):  # a hidden folder that stays behind is no reason to fail
        for path in filter(_is_read_only, folder.rglob("*") if _ON_WINDOWS else ()):
            path.chmod(stat.S_IWRITE)
        patiently(folder, partial(shutil.rmtree, folder))


def _is_read_only(path: Path) -> bool:
    return path.is_file() and not os.access(path, os.W_OK)

"""One writer at a time in a story's folder, across threads and processes.

Hold the lock from reading a file until its replacement is written. Files are replaced in one
step, so what only reads needs no lock. The system lets it go if its holder is killed.
"""

import inspect
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from hashlib import blake2b
from pathlib import Path
from typing import ParamSpec, TypeVar

from offbook.files import cache_folder, unwritable

P = ParamSpec("P")
T = TypeVar("T")

_PAUSE = 0.02  # seconds between tries
_QUIET = 2  # seconds of waiting before it is mentioned


class _Held(threading.local):
    def __init__(self) -> None:
        self.folders: set[str] = set()


_held = _Held()


@contextmanager
def locked(folder: str | Path | None, may_be_new: bool = False) -> Iterator[None]:
    """Wait for a folder's lock, and hold it. A thread that has it can take it again.

    What is no folder has no lock. One that `may_be_new` is made, and goes again if left empty.
    """
    if folder is None or (real := os.path.realpath(folder)) in _held.folders:
        yield
        return
    path, is_new = Path(real), False
    with ExitStack() as stack:
        due = time.monotonic() + _QUIET
        while True:
            is_new |= may_be_new and _make(path)
            if not path.is_dir() or _take(path, stack):
                break
            if time.monotonic() > due:
                due = float("inf")
                logging.getLogger(__name__).warning("Waiting for another command in %s", folder)
            time.sleep(_PAUSE)
        _held.folders.add(real)
        try:
            yield
        finally:
            _held.folders.remove(real)
            if is_new:
                with suppress(OSError):
                    path.rmdir()


def locking(may_be_new: bool = False) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Have a function run with the lock of its argument `folder`."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        signature = inspect.signature(function)
        assert "folder" in signature.parameters

        @wraps(function)
        def run(*args: P.args, **kwargs: P.kwargs) -> T:
            with locked(signature.bind(*args, **kwargs).arguments.get("folder"), may_be_new):
                return function(*args, **kwargs)

        return run

    return decorate


def _make(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        return False
    except OSError as error:
        raise unwritable(folder, error) from None
    return True


def _take(folder: Path, stack: ExitStack) -> bool:
    """Lock the folder itself, which writes nothing and binds every user. Return if it was free."""
    if sys.platform == "win32":
        return _take_in_cache(folder, stack)
    import fcntl

    with ExitStack() as attempt:
        try:
            attempt.callback(os.close, handle := os.open(folder, os.O_RDONLY))
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            attempt.callback(fcntl.flock, handle, fcntl.LOCK_UN)  # a forked child shares it
            if not os.path.samestat(os.fstat(handle), folder.stat()):
                return False
        except (BlockingIOError, FileNotFoundError):
            return False
        except OSError:  # some network file systems lock only files
            return _take_in_cache(folder, stack)
        stack.push(attempt.pop_all())
        return True


def _take_in_cache(folder: Path, stack: ExitStack) -> bool:
    from filelock import FileLock, Timeout

    name = blake2b(os.fsencode(os.path.normcase(folder)), digest_size=8).hexdigest()
    path = cache_folder() / "locks" / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(FileLock(path, timeout=0))
    except Timeout:
        return False
    except OSError as error:
        raise unwritable(path, error) from None
    return True

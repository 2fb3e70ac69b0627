"""A process for slow work, so that no page or editor waits for the interpreter's lock."""

import asyncio
import multiprocessing
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Concatenate, ParamSpec, TypeVar

from offbook.errors import OffbookError

P = ParamSpec("P")
T = TypeVar("T")

Progress = Callable[[str], None]


class Worker:
    """Runs one job at a time. Cancelling a job ends the process; the next job starts another."""

    def __init__(self) -> None:
        self.doing = ""  # as the running job last said
        self.turn = asyncio.Lock()  # held while a job runs
        self._child: tuple[BaseProcess, Connection] | None = None

    async def run(
        self, job: Callable[Concatenate[Progress, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        async with self.turn:
            if not self._child or not self._child[0].is_alive():
                self._child = _spawn()
            try:
                kind, value = await asyncio.to_thread(self._ask, self._child[1], job, args, kwargs)
            except asyncio.CancelledError:
                self.stop()
                raise
            except (EOFError, OSError):
                self.stop()
                cause = "the process that was working on this stopped"
                repair = "It may have run out of memory. Try again with fewer logs."
                raise OffbookError("worker-stopped", cause, repair) from None
            finally:
                self.doing = ""
        if kind == "raised":
            raise value
        result: T = value
        return result

    def stop(self) -> None:
        if self._child:
            self._child[0].kill()
            self._child[0].join()
            self._child = None

    def _ask(self, pipe: Connection, *request: object) -> tuple[str, Any]:
        pipe.send(request)
        while (reply := pipe.recv())[0] == "doing":
            self.doing = reply[1]
        return reply[0], reply[1]


def _spawn() -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")  # a fork would copy the server's threads' locks
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def progress(doing: str) -> None:
        pipe.send(("doing", doing))

    with suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            job, args, kwargs = pipe.recv()
            try:
                pipe.send(("returned", job(progress, *args, **kwargs)))
            except OffbookError as error:
                pipe.send(("raised", error))
            except Exception:
                pipe.send(("raised", RuntimeError(traceback.format_exc())))

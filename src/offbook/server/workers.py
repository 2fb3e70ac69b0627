"""More processes for one server. They share its port and its database."""

import gc
import multiprocessing
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.synchronize import Event

from offbook.errors import OffbookError
from offbook.server.app import Server
from offbook.server.sockets import beside

_LOOK = 0.1  # seconds between looks at a worker that is starting


def start_workers(count: int, make: Callable[[], Server], listener: socket.socket) -> None:
    """Return once all are ready. Each ends when this process does, even if that is killed."""
    context = multiprocessing.get_context("spawn")
    for _ in range(count):
        ready = context.Event()
        with beside(listener) as own:
            worker = context.Process(target=_work, args=(make, own, ready), daemon=True)
            worker.start()
        while not ready.wait(_LOOK):
            if not worker.is_alive():
                cause = "a worker process stopped as it was starting"
                raise OffbookError("worker-stopped", cause, "Check the free memory.")


def shorten_pauses() -> None:
    # A full collection walks every open scene while calls wait, and scenes leave no cycles.
    gc.freeze()
    gc.set_threshold(5000, 5, 100)
    # A commit takes the interpreter's lock back after each row, and by default waits 5 ms for it.
    sys.setswitchinterval(0.0001)


def _work(make: Callable[[], Server], listener: socket.socket, ready: Event) -> None:
    with suppress(KeyboardInterrupt), closing(make()) as server:
        running = server.on_uvicorn()

        def follow() -> None:
            if parent := multiprocessing.parent_process():
                parent.join()
                running.should_exit = True

        threading.Thread(target=follow, daemon=True).start()
        shorten_pauses()
        ready.set()
        running.run([listener])

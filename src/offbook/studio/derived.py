"""A value that is worked out in the background, and again when what it depends on changes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from offbook.errors import Diagnostic, OffbookError

T = TypeVar("T")

_NEVER = object()


class Derived(Generic[T]):
    """Nothing is worked out until `poll` is called, so what nobody looks at costs nothing.

    Work in hand is finished before the next starts, unless it is `superseded` by a change.
    """

    def __init__(
        self,
        inputs: Callable[[], object],
        compute: Callable[[], Awaitable[T]],
        superseded: bool = False,
    ) -> None:
        self.value: T | None = None  # the last good one
        self.fault: Diagnostic | None = None  # of the last try
        self.edition = 0  # counts the tries that have ended
        self._inputs, self._compute, self._superseded = inputs, compute, superseded
        self._started: object = _NEVER
        self._task: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._task and not self._task.done())

    @property
    def is_due(self) -> bool:
        return self._started != self._inputs()

    @property
    def is_fresh(self) -> bool:
        return not self.is_busy and not self.is_due

    def poll(self) -> int:
        """Start work if any is due, and return the edition."""
        inputs = self._inputs()
        if inputs != self._started and (self._superseded or not self.is_busy):
            if self._task:
                self._task.cancel()
            self._started, self._task = inputs, asyncio.create_task(self._work())
        return self.edition

    def clear(self) -> None:
        """Drop the value at once, for when it holds what must no longer be shown."""
        if self._task:
            self._task.cancel()
        self.value, self.fault, self._started, self._task = None, None, _NEVER, None
        self.edition += 1

    async def _work(self) -> None:
        try:
            self.value, self.fault = await self._compute(), None
        except OffbookError as error:
            self.fault = error.diagnostic
        except Exception:
            logging.getLogger(__name__).exception("The studio's work failed.")
            repair = "The terminal has the details. Please report them."
            self.fault = Diagnostic("internal", "Offbook itself went wrong here", repair)
        self.edition += 1

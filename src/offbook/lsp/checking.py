"""Checking a story as it is typed, in other processes, so that the editor is never kept waiting."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Mapping

from offbook.authoring.check import check_story
from offbook.authoring.check_drama import PLAYS
from offbook.authoring.mirror import built_with, in_place
from offbook.authoring.source import Source
from offbook.authoring.worker import Progress, Worker
from offbook.build.folder import learned_of
from offbook.errors import Diagnostic, OffbookError, Place
from offbook.files import read_unmerged
from offbook.story.built import BuiltStory
from offbook.story.story import Story

_TYPING = 0.15  # seconds after a key, in which another is expected
_IDLE = 1.0  # and before the story is played at random


Report = Callable[[Source, list[Diagnostic]], None]

# In a worker: what each story's logs teach, which is too large to send with every key.
_learned: dict[Source, tuple[Hashable, BuiltStory]] = {}


class Checker:
    """Reads a story after each edit, and plays it once the writer pauses."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._quick, self._slow = Worker(), Worker()
        self._reading = asyncio.Lock()
        self._checks: dict[Source, asyncio.Task[None]] = {}

    def check(self, source: Source, unsaved: Mapping[str, str]) -> None:
        self.drop(source)
        self._checks[source] = asyncio.create_task(self._check(source, unsaved))

    def drop(self, source: Source) -> None:
        if task := self._checks.pop(source, None):
            task.cancel()

    def stop(self) -> None:
        for source in [*self._checks]:
            self.drop(source)
        self._quick.stop()
        self._slow.stop()

    async def _check(self, source: Source, unsaved: Mapping[str, str]) -> None:
        await asyncio.sleep(_TYPING)
        # Cancelling a job ends its process, and this one's has the models loaded.
        async with self._reading:
            reading = asyncio.create_task(_run(self._quick, source, unsaved, 0))
            try:
                found, builds = await asyncio.shield(reading)
            finally:
                await asyncio.wait([reading])
        self._report(source, found)
        if builds:
            await asyncio.sleep(_IDLE)
            self._report(source, (await _run(self._slow, source, unsaved, PLAYS))[0])


async def _run(
    worker: Worker, source: Source, unsaved: Mapping[str, str], plays: int
) -> tuple[list[Diagnostic], bool]:
    try:
        return await worker.run(_findings, source, unsaved, plays)
    except OffbookError as error:
        return error.diagnostics, False
    except RuntimeError as error:
        # An empty list would tell the writer that all is well.
        logging.getLogger(__name__).error("%s", error)
        cause = f"the story could not be checked: {str(error).strip().splitlines()[-1]}"
        return [Diagnostic("worker-stopped", cause, "The server's log has more.")], False


def _findings(
    progress: Progress, source: Source, unsaved: Mapping[str, str], plays: int
) -> tuple[list[Diagnostic], bool]:
    """Return what `check` would say, and whether the story builds."""
    faults = []
    try:
        _learn(progress, source, is_thorough=bool(plays))
    except OffbookError as error:
        faults = error.diagnostics
    built = built_with(source, unsaved, _learned[source][1] if source in _learned else None)
    if not built:
        return [_as_saved(x) if _is_edited(x, source, unsaved) else x for x in faults], False
    faults = [each for each in faults if not _is_edited(each, source, unsaved)]
    return [*faults, *check_story(Story(built), plays)], not faults


def _is_edited(fault: Diagnostic, source: Source, unsaved: Mapping[str, str]) -> bool:
    """Logs are learned with the files as they are saved, whose mistakes may since be corrected."""
    file = fault.place.file if fault.place else ""
    return file in unsaved and unsaved[file] != read_unmerged(source.root / file)


def _as_saved(fault: Diagnostic) -> Diagnostic:
    cause = f"as this file is saved, {fault.cause}"
    repair = "Save it, so that the logs can be learned and the script checked."
    return Diagnostic(fault.code, cause, repair, fault.place and Place(fault.place.file), "warning")


def _learn(progress: Progress, source: Source, is_thorough: bool) -> None:
    """Reading needs little but the logs' roles, so a saved rule does not make it learn again."""
    if not source.log_names():
        _learned.pop(source, None)
        return
    bearing = ("logs/", "offbook.toml")
    stamp = tuple(x for x in source.stamps().items() if is_thorough or x[0].startswith(bearing))
    if source not in _learned or _learned[source][0] != stamp:
        with in_place(source) as root:
            _learned[source] = stamp, learned_of(root, progress)

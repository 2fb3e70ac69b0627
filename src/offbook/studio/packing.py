"""Packing the story for players. It goes on whichever tab the author turns to."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from offbook.authoring.worker import Progress, Worker
from offbook.errors import Diagnostic
from offbook.pack.folder import out_of_step, pack_for
from offbook.pack.targets import Target
from offbook.story.built import BuiltStory
from offbook.story.story import Story
from offbook.studio.derived import Derived


class Packed(NamedTuple):
    program: Path
    megabytes: float
    behind: list[Path]  # other desktops' packs beside it, which hold another build


class _Order(NamedTuple):
    story: Story
    folder: Path
    targets: Sequence[Target]
    number: int


class Packing:
    def __init__(self, title: str) -> None:
        self.folder, self.chosen = f"{title}-pack", {"web"}  # as the author left the form
        self.done: dict[Target, Packed] = {}  # of the last order
        self._order: _Order | None = None
        self._worker = Worker()  # its own, since a first pack downloads for minutes
        self._work = Derived(lambda: self._order, self._pack)

    @property
    def story(self) -> Story | None:
        """The edition that was last packed."""
        return self._order.story if self._order else None

    @property
    def doing(self) -> str:
        return (self._worker.doing or "Packing") if self._work.is_busy else ""

    @property
    def fault(self) -> Diagnostic | None:
        return None if self._work.is_busy else self._work.fault

    def start(self, story: Story, folder: Path, targets: Sequence[Target]) -> None:
        if not self._work.is_busy:
            self._order, self.done = _Order(story, folder, targets, self._work.edition), {}
            self._work.poll()

    def close(self) -> None:
        self._work.clear()
        self._worker.stop()

    async def _pack(self) -> None:
        assert self._order
        story, folder, targets, _ = self._order
        try:
            for target in targets:
                self.done[target] = await self._worker.run(_pack, story.built, folder, target)
        finally:
            await asyncio.to_thread(self._worker.stop)


def _pack(progress: Progress, built: BuiltStory, folder: Path, target: Target) -> Packed:
    program = pack_for(Story(built), folder, target, progress)
    size = sum(each.stat().st_size for each in program.parent.rglob("*") if each.is_file())
    return Packed(program, size / 1e6, out_of_step(folder.resolve(), program.parent))

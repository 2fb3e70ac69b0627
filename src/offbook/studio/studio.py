"""What every tab shares: one story, kept up to date with its files."""

import asyncio
import logging
from collections.abc import Hashable

from offbook.authoring.forgotten import FORGOTTEN, forgotten_in
from offbook.authoring.ratings import RATINGS, own_ratings
from offbook.authoring.recorded import norms_of
from offbook.errors import Diagnostic, OffbookError
from offbook.loading import opened
from offbook.logs.kept_names import NAMES
from offbook.norms.model import Norms
from offbook.story.built import BuiltStory
from offbook.story.story import Story
from offbook.studio import building, studying, tokens
from offbook.studio.derived import Derived
from offbook.studio.drafts import Drafts
from offbook.studio.history import Change, History
from offbook.studio.playtest import Hosting, Playtest
from offbook.studio.rehearsal import Rehearsal
from offbook.studio.source import Source
from offbook.studio.worker import Worker

_WATCH = 0.4  # seconds between looks at the files
_TEACHES = ("logs/", "rules/", "offbook.toml", "world.toml", "lines.lock")
_UNBUILT = ("tests/", RATINGS, "accepted.txt", FORGOTTEN, NAMES)


class Studio:
    """An edit is built at once on what was last learned, and learning catches up behind it."""

    def __init__(self, source: Source, hosting: Hosting) -> None:
        self.quick, self.slow = Worker(), Worker()
        self._hosting = hosting
        self._looking = asyncio.Lock()
        self._enter(source)

    def _enter(self, source: Source) -> None:
        self.source, self.drafts = source, Drafts(source)
        self.playtest = playtest = Playtest(source, self._hosting)
        self.rehearsal = Rehearsal(source)
        self.history = History()
        self.stamps = source.stamps()
        self.file = ""  # the one in the editor
        self._relearnings = 0
        self._lessons = 0  # the edition of learning that the story in use was built on
        quick, slow = self.quick, self.slow

        self.learning = Derived(
            lambda: (self._stamped(_TEACHES), self._relearnings), self._learn, superseded=True
        )
        self.building = Derived(
            lambda: (self._stamped(_UNBUILT, False), self.learning.edition), self._build
        )
        self.findings = Derived(
            lambda: (dict(self.drafts.open), self._stamped(_UNBUILT, False), self.learning.edition),
            self._examine,
        )
        self.checked = Derived(self._edition, lambda: slow.run(building.rehearse, self.story.built))
        self.questions = Derived(
            self._edition, lambda: quick.run(building.questions_of, self.story.built)
        )
        self.tokens = Derived(self._edition, self._token_graph)
        self.survey = Derived(self._taught, lambda: slow.run(studying.survey, source, self.norms))
        self.lines = Derived(
            self._taught, lambda: slow.run(studying.lines, source, self.story.built)
        )
        self.misses = Derived(
            lambda: (self._edition(), playtest.edition),
            lambda: slow.run(studying.misses, source, self.story.built, playtest.sessions),
        )
        self.calibration = Derived(
            lambda: (self._taught(), self.stamps.get(RATINGS), playtest.edition),
            lambda: slow.run(studying.calibrate, source, self.norms, playtest.sessions),
        )
        self.ratings = Derived(lambda: self.stamps.get(RATINGS), self._read_ratings)

    @property
    def story(self) -> Story:
        """The last edition that could be built."""
        if not self.building.value:
            raise OffbookError("not-built", "the story has not been built", "Mend it in Edit.")
        return self.building.value

    @property
    def norms(self) -> Norms:
        return norms_of(self.story)

    @property
    def fault(self) -> Diagnostic | None:
        """What stops the files on disk from being built."""
        return self.building.fault or self.learning.fault

    @property
    def doing(self) -> str:
        """The building or learning in hand, in words."""
        if self.learning.is_busy:
            return self.slow.doing or "About to learn"
        return self.quick.doing or "Building" if self.building.is_busy else ""

    async def watch(self) -> None:
        """Follow the files, until cancelled."""
        while True:
            try:
                await self.look()
                self.drafts.keep()
            except (OffbookError, OSError) as error:
                logging.getLogger(__name__).warning("%s", error)
            await asyncio.sleep(_WATCH)

    async def look(self) -> None:
        """Start whatever building and learning the files now call for."""
        async with self._looking:
            before, self.stamps = self.stamps, await asyncio.to_thread(self.source.stamps)
            if before.get(FORGOTTEN) != self.stamps.get(FORGOTTEN):
                self._drop_players_words()
            self.learning.poll()
            # With nothing learned to build on, building would do the learning a second time.
            if self.learning.value or not self.learning.is_busy:
                self.building.poll()

    async def decide(self, change: Change) -> None:
        """Write a decision in the story's folder between builds, which write lines.lock too."""
        async with self.quick.turn:
            self.history.make(self.source.folder(), change)
        await self.look()

    async def undo(self, group: str) -> None:
        await self.look()  # a player may just have been forgotten
        async with self.quick.turn:
            self.history.undo(self.source.folder(), group)
        await self.look()

    async def relearn(self, unfinished: bool = False) -> tuple[int, int]:
        """Copy the new recorded games into the logs, and learn again.

        Returns how many they were, and how many were left out for a forgotten player.
        """
        folder = self.source.folder()
        games = [x.session for x in await self.playtest.read() if x.is_complete or unfinished]
        added = await self.slow.run(studying.take_in, folder, games) if games else 0
        self._relearnings += 1
        await self.look()
        return added, sum(map(forgotten_in(folder), games))

    async def forget(self, player: str) -> int:
        """Delete a player's games from the recordings and the story, and return how many."""
        async with self._looking:
            self.learning.clear()
            done = await self.playtest.forget(player)
            self._drop_players_words()
            if self.source.is_open_folder:
                self.building.clear()
                self.rehearsal = Rehearsal(self.source)
        await self.look()
        done.left += done.notes  # the page has one way to tell of either
        done.check()
        return done.sessions

    def _drop_players_words(self) -> None:
        building.forget_mirror(self.source)
        self.drafts.reverted.clear()
        self.history.clear()
        for shown in (self.survey, self.lines, self.misses):
            shown.clear()

    async def switch(self, source: Source) -> None:
        """Work on a copy of the story from now on. Unsaved edits go with it."""
        async with self._looking:
            await asyncio.to_thread(self.playtest.close)
            self.learning.clear()
            self.building.clear()
            drafts = self.drafts
            self._enter(source)
            drafts.hand_over(self.drafts)

    def close(self) -> None:
        self.quick.stop()
        self.slow.stop()
        self.playtest.close()
        self.drafts.keep()

    async def _learn(self) -> BuiltStory | None:
        if self.source.built or not self._stamped(("logs/",)):
            return None
        return await self.slow.run(building.learn, self.source)

    async def _build(self) -> Story:
        learned, fault, lessons = self.learning.value, self.learning.fault, self.learning.edition
        if not learned and fault:
            raise OffbookError(fault.code, fault.cause, fault.repair, fault.place)
        built = await self.quick.run(building.build, self.source, learned)
        story = await asyncio.to_thread(opened, built)
        self._lessons = lessons
        self.playtest.offer(story)
        return story

    async def _examine(self) -> building.Findings:
        if self.source.built:
            return await self.quick.run(building.findings_of, self.story.built)
        texts = {name: draft.text for name, draft in self.drafts.open.items()}
        return await self.quick.run(building.examine, self.source, texts, self.learning.value)

    async def _token_graph(self) -> tokens.TokenGraph | None:
        lore, player = self.story.built.lore, self.story.default_role
        return await self.quick.run(tokens.token_graph, lore, player) if lore else None

    async def _read_ratings(self) -> dict[str, float]:
        if not self.source.is_open_folder:
            return {}
        return await asyncio.to_thread(lambda: own_ratings(self.source.folder()))

    def _edition(self) -> int:
        return self.building.edition

    def _taught(self) -> object:
        """Changes when the story in use has learned anew, and not with each edit."""
        return self._edition() if self.source.built else self._lessons

    def _stamped(self, starts: tuple[str, ...], wanted: bool = True) -> dict[str, Hashable]:
        return {name: at for name, at in self.stamps.items() if name.startswith(starts) == wanted}

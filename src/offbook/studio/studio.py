"""What every tab shares: one story, kept up to date with its files."""

import asyncio
import logging
from collections.abc import Hashable
from contextlib import suppress

from offbook.authoring.check_testimony import scripted
from offbook.authoring.forgotten import FORGOTTEN, forgotten_in
from offbook.authoring.mirror import forget_mirror
from offbook.authoring.ratings import RATINGS, own_ratings
from offbook.authoring.recorded import norms_of
from offbook.authoring.source import TALKS, Source
from offbook.authoring.talks import Talk, moves_of, read_talks
from offbook.authoring.worker import Worker
from offbook.build.decisions import LOCK
from offbook.errors import Diagnostic, OffbookError, Place
from offbook.loading import opened
from offbook.logs.kept_names import NAMES
from offbook.norms.model import Norms
from offbook.story.built import BuiltStory
from offbook.story.story import Story
from offbook.studio import building, studying, tokens
from offbook.studio.derived import Derived
from offbook.studio.drafts import Drafts
from offbook.studio.history import Change, History
from offbook.studio.origins import Texts, moved
from offbook.studio.packing import Packing
from offbook.studio.playtest import Hosting, Playtest
from offbook.studio.rehearsal import Rehearsal

_WATCH = 0.2  # seconds between looks at the files
_LOGS = ("logs/",)
_LINKED = (".beats", ".md", "quests.toml", LOCK)  # the files that a turn's reasons lead to
_UNBUILT = ("tests/", RATINGS, "accepted.txt", FORGOTTEN, NAMES, TALKS)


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
        self.history, self.packing = History(), Packing(source.title)
        self.stamps = source.stamps()
        self.file = ""  # the one in the editor
        self._relearnings = self._builds = 0
        self._lessons = 0  # the edition of learning that the story in use was built on
        self._learned: object = None  # the lesson that was last learned
        self._decisions = self._built_decisions = 0  # made, and in the story in use
        self.texts: Texts = {}  # that the story in use was built from
        quick, slow = self.quick, self.slow

        self.learning = Derived(
            lambda: (self._stamped(_LOGS), self._relearnings), self._learn, superseded=True
        )
        self._lesson = Derived(lambda: self._stamped(_UNBUILT, False), self._review)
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
        self.talks = talks = Derived(lambda: self.stamps.get(TALKS), self._read_talks)
        self.replies = Derived(
            lambda: (self._edition(), {*map(moves_of, (talks.value or {}).values())}),
            lambda: slow.run(building.replies, self.story.built, [*(talks.value or {}).values()]),
        )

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
        return self.building.fault or self.learning.fault or self._lesson.fault

    @property
    def doing(self) -> str:
        """The building or learning in hand, in words."""
        if self.learning.is_busy:
            return self.slow.doing or "About to learn"
        if self.building.is_busy:
            return self.quick.doing or "Building"
        is_unsure = self._has_logs and not self._lesson.is_fresh
        return "Checking" if is_unsure or self.building.is_due or self.learning.is_due else ""

    @property
    def caveat(self) -> str:
        """How the story in use falls short of the author's latest words, if it does."""
        if self.fault:
            return "The story does not build. This is the last version that could be built."
        names = ", ".join(name for name in self.drafts.open if not name.startswith(_UNBUILT))
        return names and f"This is the saved story, without your unsaved edits to {names}."

    @property
    def is_decision_held_up(self) -> bool:
        return bool(self.fault) and self._decisions > self._built_decisions

    @property
    def _has_logs(self) -> bool:
        return not self.source.built and bool(self._stamped(_LOGS))

    async def first_story(self) -> Story:
        """Return the story, once the first try to build it has ended."""
        while not self.building.value and self.doing:
            await asyncio.sleep(_WATCH)
        return self.story

    def now_at(self, place: Place, texts: Texts) -> Place | None:
        """Return where the editor has a line of an earlier edition, or None if it is gone."""
        with suppress(OffbookError, KeyError):  # then the editor cannot open it either
            return moved(place, texts[place.file], self.drafts.current(place.file).text)
        return place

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
            if not self.learning.is_busy and (self._has_logs or self._lesson.fault):
                self._lesson.poll()
            # With nothing learned to build on, building would do the learning a second time.
            if self.learning.value or not self.learning.is_busy:
                self.building.poll()

    async def decide(self, change: Change) -> None:
        """Write a decision in the story's folder between builds, which write lines.lock too."""
        async with self.quick.turn:
            self.history.make(self.source.folder(), change)
            self._decisions += 1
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
                self.texts = {}
                self.rehearsal = Rehearsal(self.source)
        await self.look()
        done.left += done.notes  # the page has one way to tell of either
        done.check()
        return done.sessions

    def _drop_players_words(self) -> None:
        forget_mirror(self.source)
        self.drafts.reverted.clear()
        self.history.clear()
        for shown in (self.survey, self.lines, self.misses, self.replies):
            shown.clear()

    async def switch(self, source: Source) -> None:
        """Work on a copy of the story from now on. Unsaved edits go with it."""
        async with self._looking:
            await asyncio.to_thread(self.playtest.close)
            self.packing.close()
            self.learning.clear()
            self._lesson.clear()
            self.building.clear()
            drafts = self.drafts
            self._enter(source)
            drafts.hand_over(self.drafts)

    def close(self) -> None:
        self.quick.stop()
        self.slow.stop()
        self.packing.close()
        self.playtest.close()
        self.drafts.keep()

    async def _learn(self) -> BuiltStory | None:
        if not self._has_logs:
            return None
        self._learned = None
        self._learned, learned = await self.slow.run(building.learn, self.source)
        return learned

    async def _review(self) -> None:
        """Learn again if an edit bears on it. Most edits to rules, beats and settings do not."""
        edition = self.learning.edition
        if self._has_logs and await self.slow.run(building.lesson, self.source) != self._learned:
            is_overtaken = self.learning.is_busy or self.learning.edition != edition
            self._relearnings += not is_overtaken

    def _read_texts(self) -> Texts:
        texts = {}
        for name in (name for name in self.source.names() if name.lower().endswith(_LINKED)):
            with suppress(OffbookError):
                text, before = self.drafts.on_disk(name), self.texts.get(name)
                texts[name] = before if text == before else text  # many turns share one copy
        return texts

    async def _build(self) -> Story:
        learned, fault, lessons = self.learning.value, self.learning.fault, self.learning.edition
        if not learned and fault:
            raise OffbookError(fault.code, fault.cause, fault.repair, fault.place)
        decisions, texts = self._decisions, await asyncio.to_thread(self._read_texts)
        built = await self.quick.run(building.build, self.source, learned)
        story = await asyncio.to_thread(opened, built)
        self._lessons, self.texts, self._built_decisions = lessons, texts, decisions
        self.playtest.offer(story)
        self._builds += 1
        return story

    async def _examine(self) -> building.Findings:
        if self.source.built:
            return await self.quick.run(building.findings_of, self.story.built)
        texts = {name: draft.text for name, draft in self.drafts.open.items()}
        return await self.quick.run(building.examine, self.source, texts, self.learning.value)

    async def _token_graph(self) -> tokens.TokenGraph | None:
        lore, player = self.story.built.lore, self.story.default_role
        if not lore:
            return None
        return await self.quick.run(tokens.token_graph, lore, player, scripted(self.story))

    async def _read_ratings(self) -> dict[str, float]:
        if not self.source.is_open_folder:
            return {}
        return await asyncio.to_thread(lambda: own_ratings(self.source.folder()))

    async def _read_talks(self) -> dict[int, Talk]:
        source = self.source
        return await asyncio.to_thread(read_talks, source.root) if TALKS in source.names() else {}

    def _edition(self) -> int:
        """A failed build does not count, or lists would be drawn again under the pointer."""
        return self._builds

    def _taught(self) -> object:
        """Changes when the story in use has learned anew, and not with each edit."""
        return self._edition() if self.source.built else self._lessons

    def _stamped(self, starts: tuple[str, ...], wanted: bool = True) -> dict[str, Hashable]:
        return {name: at for name, at in self.stamps.items() if name.startswith(starts) == wanted}

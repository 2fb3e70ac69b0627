"""One group of missed lines. It outlasts each rebuild, so that nothing typed or ticked is lost."""

import asyncio
import re
from collections.abc import Collection, Mapping
from itertools import chain

from msgspec.structs import replace
from nicegui import ui

from offbook.authoring.catalogue import Entry, act_as_written
from offbook.authoring.teaching import accept_misses
from offbook.build.sources import logs_of, read_settings
from offbook.drama.examples import example
from offbook.drama.script import is_example
from offbook.errors import OffbookError
from offbook.hearing.teach.misses import Miss
from offbook.locks import locked
from offbook.logs.read import read_sessions
from offbook.studio import widgets as w
from offbook.studio.picker import pick
from offbook.studio.studio import Studio


class MissCard:
    """The tab keeps `homes` up to date. `accepted` gains the lines that any card accepts."""

    def __init__(
        self, studio: Studio, miss: Miss, homes: Mapping[str, Entry], accepted: set[str]
    ) -> None:
        self.studio, self.miss, self.homes, self.accepted = studio, miss, homes, accepted
        self.ticks: dict[str, ui.checkbox] = {}  # by line
        self.is_used = False
        with w.box("card") as self.card:
            self.receipts = w.box("bar wrap")
            with w.box("miss") as self.body:
                self.count = w.text("", "number uses")
                self.lines = w.box("ticks")
                with w.box():
                    self._controls()
        self.offer(miss, miss.lines, is_ticked=True)

    def offer(self, miss: Miss, lines: Collection[str], is_ticked: bool = False) -> None:
        """Add lines. One that comes later is unticked, since the author may not have read it."""
        self.count.text = f"× {miss.count:,}"
        with self.lines:
            for line in lines:
                self.ticks[line] = ui.checkbox(line, value=is_ticked).props("dense")
                self.ticks[line].set_enabled(self.studio.source.is_open_folder)

    def drop(self, lines: Collection[str]) -> None:
        for line in self.ticks.keys() & lines:
            self.ticks.pop(line).delete()
        if not self.ticks:
            (self.body if self.is_used else self.card).set_visibility(False)

    def _controls(self) -> None:
        with w.box("bar"):
            self.name = w.field("Act or reaction", act_as_written(self.miss.act)).classes("grow")
            if self.studio.source.is_open_folder:
                w.button("Choose", self._choose, "list")
                w.button("Accept", lambda: self._accept(self._wanted()), main=True)
                w.button("Off topic", lambda: self._accept(""))
            else:
                self.name.props("readonly")
        w.following(self._outlook, lambda: w.text(self._outlook(), "muted small outlook"))

    def _wanted(self) -> str:
        typed = (self.name.value or "").strip() or self.miss.act
        if (name := act_as_written(typed)) in self.homes:
            return name
        return typed if re.fullmatch(r"\w+", typed) else example(typed.strip('"“”'))

    def _outlook(self) -> str:
        """Say what accepting would do, and how the lines would then be answered."""
        home = self.homes.get(name := self._wanted())
        if not home or not home.place:
            if is_example(name):
                return "Goes under the reaction with this example. A new act's name is one word."
            return f"{'An' if home else 'A new'} act, which no reaction answers yet."
        reply = f": “{home.reply}”" if home.reply else "."
        return f"{'Goes under' if is_example(name) else 'Answered at'} {home.place}{reply}"

    async def _choose(self) -> None:
        advice = "Pick the reaction or the act that they should be examples of."
        if names := await pick("What do these lines mean?", advice, [*self.homes.values()]):
            self.name.value = names[0]

    async def _accept(self, act: str) -> None:
        if not (lines := tuple(line for line, tick in self.ticks.items() if tick.value)):
            ui.notify("Tick the lines to accept.")
            return
        with w.reporting():
            miss = replace(self.miss, lines=lines)
            added = await asyncio.to_thread(_accept, self.studio, miss, act)
            if self.card.is_deleted:
                return
            self.accepted.update(lines)
            self.is_used = True
            self.card.set_visibility(True)  # a rebuild may have emptied it meanwhile
            self.drop(lines)
            where = f"under {act}" if is_example(act) else f"as {act or 'off topic'}"
            with self.receipts:
                w.text(f"{w.count(added, 'example')} added {where}", "chip green")


def _accept(studio: Studio, miss: Miss, act: str) -> int:
    """Accept the lines that some game still has: a player may have gone since they were listed."""
    folder, gone = studio.source.folder(), {*miss.lines}
    with locked(folder):
        games = (game.session for game in studio.playtest.read_now())
        for session in chain(games, read_sessions(logs_of(folder), read_settings(folder).columns)):
            gone -= {row.text for row in session.events if not row.generated}
            if not gone:
                break
        if not (lines := tuple(line for line in miss.lines if line not in gone)):
            raise OffbookError("no-games", "the games with these lines have been deleted")
        return accept_misses(folder, [replace(miss, lines=lines)], {miss.id: act})

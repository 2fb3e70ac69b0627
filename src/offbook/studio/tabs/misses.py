"""Misses: what players typed that nothing understood, to accept as examples."""

import asyncio
from functools import partial
from itertools import chain

from msgspec.structs import replace
from nicegui import ui

from offbook.authoring.teaching import accept_misses
from offbook.build.sources import logs_of, read_settings
from offbook.errors import OffbookError
from offbook.hearing.teach.misses import Miss
from offbook.locks import locked
from offbook.logs.read import read_sessions
from offbook.studio import widgets as w
from offbook.studio.studio import Studio


def draw(studio: Studio, query: dict[str, str]) -> None:
    playtest = studio.playtest
    games = {game.id for game in playtest.sessions}
    typed: dict[str, str] = {}  # each group's act, since accepting one draws them all again

    def follow_deletions() -> None:
        playtest.reading.poll()
        now = {game.id for game in playtest.sessions}
        if games - now:
            studio.misses.clear()
        games.clear()
        games.update(now)

    def listing() -> None:
        w.following(lambda: studio.misses.value, partial(_listing, studio, typed), "scroll")

    studio.playtest.reading.poll()
    ui.timer(w.TICK, follow_deletions)
    w.once_ready(studio, studio.misses, listing)


def _listing(studio: Studio, typed: dict[str, str]) -> None:
    if found := studio.misses.value:
        with w.box("page"):
            advice = (
                "Accepting adds the lines shown to the script or examples.csv, so read them first."
            )
            if not studio.source.is_open_folder:
                advice = "In a story folder of your own, you can accept them as examples."
            w.text(f"{w.count(len(found), 'group')}, the commonest first. {advice}", "muted lede")
            w.paged(found, partial(_group, studio, typed), 25)
    elif studio.source.log_names() or studio.playtest.games:
        advice = "A rule, an example or lore has an answer to all that players have typed so far."
        w.empty("hearing", "Every line was understood", advice)
    else:
        advice = "Lines that the story fails to understand gather here once people have played."
        way = "Go to Playtests", lambda: w.go("playtests")
        w.empty("hearing_disabled", "Nobody has played yet", advice, way)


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


def _group(studio: Studio, typed: dict[str, str], miss: Miss) -> None:
    async def accept(act: str) -> None:
        with w.reporting():
            added = await asyncio.to_thread(_accept, studio, miss, act)
            if not actions.is_deleted:
                with actions.clear():
                    outcome = f"{w.count(added, 'example')} added as {act or 'off topic'}"
                    w.text(outcome, "chip green")

    with w.box("card bar top"):
        w.text(f"× {miss.count:,}", "number uses")
        with w.box("grow"):
            for line in miss.lines:
                w.text(line, "words")
        with w.box("bar") as actions:
            w.text("new act" if miss.is_new else "nearly", "muted small")
            if not studio.source.is_open_folder:
                w.text(miss.act, "chip blue")
                return
            name = w.field("Act", typed.get(miss.id, miss.act))
            name.on_value_change(lambda: typed.update({miss.id: name.value or ""}))
            w.button("Accept", lambda: accept((name.value or "").strip() or miss.act), main=True)
            w.button("Off topic", lambda: accept(""))

"""Playtests: a link to send out, and the games that come back."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from functools import partial

from nicegui import ui

from offbook.server.recordings import Recorded
from offbook.server.survey import Survey
from offbook.studio import studying
from offbook.studio import widgets as w
from offbook.studio.studio import Studio
from offbook.studio.tabs import transcript

_FORMATS = ("jsonl", "csv", "parquet")
_LIVE_ROWS = 1000  # drawn at once, since each move would fold up any that were asked for


def draw(studio: Studio, query: dict[str, str]) -> None:
    playtest = studio.playtest
    choices = w.Choices(lambda id_: w.bookmark("playtests", game=id_), query.get("game", ""))

    def has_games() -> object:
        playtest.reading.poll()
        return playtest.reading.fault or bool(playtest.games)

    def picked() -> Recorded | None:
        return next((x for x in playtest.games if x.session.id == choices.current), None)

    def items() -> None:
        if playtest.games and not picked():
            choices.current = playtest.games[-1].session.id
        done = sum(game.is_complete for game in playtest.games)
        w.text(f"{w.count(len(playtest.games), 'game')}, {done:,} complete", "muted small tally")
        newest = playtest.games[::-1]
        choices.paged([x.session.id for x in newest], lambda n: _item(studio, choices, newest[n]))

    def games() -> None:
        if fault := playtest.reading.fault:
            with w.box("page"):
                w.diagnostic(fault)
        elif playtest.games:
            with w.box("split left"):
                with w.box("pane"):
                    w.following(lambda: playtest.edition, items, "scroll list")
                    _uses(studio)
                w.following(lambda: choices.current, lambda: _game(studio, picked), "pane")
        else:
            advice = (
                "Open a playtest and send the link. Visitors are paired, given a role each, and "
                "recorded. Their games appear here, to read, rate and learn from."
            )
            if not studio.source.is_open_folder:
                advice += " Only a story folder of your own can learn, so start from one for that."
            w.empty("groups", "Nobody has played yet", advice)

    with w.box("pane"):
        w.following(lambda: playtest.link, partial(_invitation, studio), "toolbar")
        w.following(has_games, games)


async def relearn(studio: Studio, unfinished: bool = False) -> None:
    with ui.context.client.content, w.reporting():
        added, barred = await studio.relearn(unfinished)
        new = f"Added {w.count(added, 'recorded game')} to the logs."
        ui.notify(new if added else "There are no new games to add to the logs.")
        if barred:
            cause = f"Left out {w.count(barred, 'game')} with a player whose data you deleted."
            ui.notify(f"{cause} In a private window, they would play as someone new.")


def _invitation(studio: Studio) -> None:
    playtest = studio.playtest

    async def open_() -> None:
        with w.reporting():
            try:
                opener.props("loading")
                await asyncio.to_thread(playtest.open, await studio.first_story())
            finally:
                opener.props(remove="loading")

    if not playtest.link:
        opener = w.button("Open a playtest", open_, "link", main=True)
        w.text("Players get a page of their own, which leads nowhere near this one.", "muted")
        return
    w.text("Open", "chip green")
    ui.link(playtest.link, playtest.link, new_tab=True).classes("invitation")
    w.icon_button("content_copy", "Copy the link", lambda: ui.clipboard.write(playtest.link))
    if playtest.is_local:
        w.text("For other machines, start the studio with --playtest-host 0.0.0.0", "muted small")
    elif playtest.hosting.public and (port := playtest.hosting.port):
        w.text(f"Your tunnel or proxy must lead to port {port}.", "muted small")
    ui.space()
    w.button("Close the playtest", lambda: asyncio.to_thread(playtest.close))


def _uses(studio: Studio) -> None:
    async def export(format_: str) -> None:
        name = f"playtests.{format_}"
        with ui.context.client.content, w.reporting():
            games = [x.session for x in studio.playtest.games if x.is_complete or unfinished.value]
            if not games:
                ui.notify(
                    'No game is complete yet. Tick "Include unfinished games" to export those.'
                )
                return
            ui.download.content(await studio.quick.run(studying.export, games, name), name)

    with w.box("footer stacked"):
        unfinished = ui.checkbox("Include unfinished games").props("dense")
        with w.box("bar"):
            if studio.source.is_open_folder:
                learn = w.button("Learn from these", lambda: relearn(studio, unfinished.value))
                learn.classes("grow")
            with w.button("Export", None, "download"), ui.menu():
                for format_ in _FORMATS:
                    ui.menu_item(f".{format_}", partial(export, format_))


def _when(game: Recorded) -> str:
    return f"{datetime.fromtimestamp(game.started):%d %b, %H:%M}"


def _item(studio: Studio, choices: w.Choices, game: Recorded) -> None:
    with choices.item(game.session.id):
        with w.box("grow"):
            w.text(_when(game))
            lines = sum(row.kind == "say" for row in game.session.events)
            who = "two people" if game.is_paired else "one person"
            w.text(f"{who}, {w.count(lines, 'line')}", "muted small")
        transcript.badge(studio, game.session.id)
        w.text(*(("complete", "chip green") if game.is_complete else ("unfinished", "chip")))


def _game(studio: Studio, picked: Callable[[], Recorded | None]) -> None:
    """The box that scrolls outlasts the game's moves, and so keeps its place."""
    if not (first := picked()):
        return

    def draw() -> None:
        if not (game := picked()):
            return
        judge = story.judge if (story := studio.building.value) and game.is_complete else None
        verdict, marks = judge.review(game.session.events) if judge else (None, [])
        with score.clear():
            if verdict:
                transcript.typicality(verdict.typicality, verdict.off_script)
        transcript.rows(game.session, [(mark.index, mark.text) for mark in marks], least=_LIVE_ROWS)
        for role, survey in game.surveys.items():
            _survey(role, survey)
        with w.box("bar wrap footnote"):
            transcript.players(studio, game.session, game.players)

    with w.box("toolbar"):
        w.text(_when(first), "title")
        w.text(first.session.id, "muted small")
        score = w.box("contents")
    w.following(picked, draw, "scroll padded")
    with w.box("footer"):
        transcript.rating(studio, first.session.id)


def _survey(role: str, survey: Survey) -> None:
    with w.box("card"):
        w.text(f"What the {role} said afterwards", "strong")
        with w.box("bar wrap"):
            for trait, score in survey.ratings.items():
                w.text(f"{trait} {score}/5", "chip")
            if survey.age:
                w.text(f"partner's age {survey.age}, at a guess", "chip")
        w.text(survey.comment, "words")

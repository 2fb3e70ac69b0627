"""The page around the tabs: the way between them, and how the story stands."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from nicegui import PageArguments, ui

from offbook.authoring.source import Source
from offbook.errors import Place
from offbook.studio import widgets as w
from offbook.studio.studio import Studio
from offbook.studio.tabs import (
    calibrate,
    conversations,
    edit,
    lines,
    misses,
    network,
    play,
    playtests,
    questions,
    sessions,
    tokens,
)


class Tab(NamedTuple):
    name: str
    icon: str
    draw: Callable[[Studio, dict[str, str]], object]
    needs: str = "story"  # or "norms", or nothing


GROUPS = {
    "Write": [
        Tab("play", "theater_comedy", play.PlayTab),
        Tab("edit", "edit_note", edit.EditTab, ""),
        Tab("questions", "contact_support", questions.draw),
        Tab("tokens", "key", tokens.draw),
    ],
    "Watch": [
        Tab("playtests", "groups", playtests.draw, ""),
        Tab("sessions", "sort", sessions.draw, "norms"),
        Tab("network", "account_tree", network.NetworkTab, "norms"),
        Tab("conversations", "forum", conversations.ConversationsTab, "norms"),
    ],
    "Teach": [
        Tab("lines", "rule", lines.draw, "norms"),
        Tab("misses", "hearing_disabled", misses.draw),
        Tab("calibrate", "tune", calibrate.draw, "norms"),
    ],
}
TABS = {tab.name: tab for tabs in GROUPS.values() for tab in tabs}


def frame(studio: Studio) -> None:
    links: dict[str, ui.element] = {}

    def show(arguments: PageArguments) -> None:
        tab = TABS.get(arguments.path_parameters.get("tab", ""), TABS["play"])
        for name, each in links.items():
            each.classes(replace="nav-item" + " current" * (name == tab.name))
        _tab(studio, tab, dict(arguments.query_parameters))

    ui.colors(primary="#3d55c8", negative="#c02a37", positive="#1d7f4e")
    with w.box("studio"):
        with ui.element("nav"):
            w.text("Offbook", "brand")
            for group, tabs in GROUPS.items():
                w.text(group, "nav-group")
                for tab in tabs:
                    with ui.link(target=f"/{tab.name}") as links[tab.name]:
                        ui.icon(tab.icon)
                        w.text(tab.name.title())
        with ui.element("header"):
            w.following(lambda: (studio.source, studio.building.edition), lambda: _title(studio))
            w.following(lambda: (studio.doing, studio.fault), lambda: _status(studio), "status")
            w.following(lambda: studio.source, lambda: _actions(studio))
        with w.box("view"):
            ui.sub_pages({"/": show, "/{tab}": show})


def _tab(studio: Studio, tab: Tab, query: dict[str, str]) -> None:
    def state() -> object:
        story = studio.building.value
        if not tab.needs or (story and (tab.needs == "story" or story.built.norms)):
            return "ready"
        return "no-norms" if story else studio.fault

    def draw() -> None:
        if state() == "ready":
            if tab.needs:
                w.following(lambda: studio.caveat, lambda: _caveat(studio))
            tab.draw(studio, query)
        elif state() == "no-norms":
            advice = "Record a playtest and relearn, or put logs in the story's logs folder."
            way = "Go to Playtests", lambda: w.go("playtests")
            w.empty(tab.icon, "Nobody's play has been learned yet", advice, way)
        elif fault := studio.fault:
            with w.box("empty"):
                ui.icon("build")
                w.text("The story cannot be built yet", "empty-title")
                w.diagnostic(fault)
                if studio.source.is_editable:
                    place = fault.place
                    mend = (lambda: w.open_place(place)) if place else (lambda: w.go("edit"))
                    w.button("Mend it", mend, main=True)
        else:
            w.waiting(lambda: studio.doing or "Opening the story")

    w.following(lambda: (studio.source, state()), draw)


def _caveat(studio: Studio) -> None:
    if words := studio.caveat:
        place = studio.fault.place if studio.fault else Place(next(iter(studio.drafts.open)))
        with w.box("banner bar"):
            w.text(words, "grow")
            w.link("Go to Edit", lambda: w.open_place(place) if place else w.go("edit"))


def _title(studio: Studio) -> None:
    story = studio.building.value
    title = (story and story.settings.title) or studio.source.title
    w.text(title, "story-title")
    if story:
        built = story.built
        parts = [
            (len(built.script.beats), "beat"),
            (len(built.lore.sentences) if built.lore else 0, "sentence"),
            (built.learned.sessions, "learned session"),
        ]
        w.text(" · ".join(w.count(*part) for part in parts if part[0]), "muted summary")


def _status(studio: Studio) -> None:
    if doing := studio.doing:
        ui.spinner(size="16px")
        w.text(doing)
    elif fault := studio.fault:
        ui.icon("error").classes("bad")
        words = f"{fault.place or 'The story'}: {fault.cause}"
        w.link(words, lambda: w.open_place(fault.place) if fault.place else w.go("edit"))
    else:
        ui.icon("check_circle").classes("good")
        w.text("Up to date")


def _actions(studio: Studio) -> None:
    source = studio.source
    if not source.is_editable:
        w.text("Read-only", "chip")
    if source.is_open_folder:
        w.button("Relearn", lambda: playtests.relearn(studio), "autorenew")
    elif source.names():
        label = "Make it a story folder" if source.is_editable else "Make an editable copy"
        w.button(label, lambda: _copy(studio), "content_copy", main=True)


async def _copy(studio: Studio) -> None:
    async def copy(name: str) -> None:
        folder = await asyncio.to_thread(studio.source.copy, Path.cwd(), name)
        await studio.switch(Source.of(folder))

    advice = "The copy is a new folder beside where you started the studio, which then opens it."
    if studio.playtest.link:
        advice += (
            " This closes your open playtest, even if people are playing. "
            "Its games stay with the original, and the copy gets a new link."
        )
    await w.ask("Copy the story", advice, "Copy", copy, name=studio.source.title)

"""Talks: typed lines with the replies that they should get, and how many now get them."""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from nicegui import ui

from offbook.authoring.catalogue import Entry
from offbook.authoring.marking import RECORDED, Played, answers_of, labels_in, mark
from offbook.authoring.source import TALKS
from offbook.authoring.talks import Step, Talk, add_talk, change_talk, moves_of, relabel
from offbook.studio import widgets as w
from offbook.studio.picker import pick
from offbook.studio.studio import Studio

_TONES = {"right": "green", "passed": "green", "missed": "amber", "wrong": "red"}
_WORDS = {"passed": "rightly unanswered", "": "not counted"}
_FILTERS = {
    "All": (*_TONES, ""),
    "Wrong": ("wrong",),
    "Missed": ("missed",),
    "Not counted": ("",),
}


class _Line(NamedTuple):
    number: int  # of its talk's line in the file
    talk: Talk
    at: int
    played: Played
    gone: list[str]  # its labels that name nothing in the story

    @property
    def step(self) -> Step:
        return self.talk["steps"][self.at]

    @property
    def verdict(self) -> str:
        is_counted = "right" in self.step and not self.gone and not self.played.fault
        return mark(self.step, self.played) if is_counted else ""


def draw(studio: Studio, query: dict[str, str]) -> None:
    def page() -> None:
        if studio.talks.value:
            w.once_ready(studio, studio.replies, partial(_Listing, studio))
        else:
            advice = (
                "A talk is a scene whose typed lines you have labelled with their right replies. "
                "After each edit, this tab tells you how many get them. Type some lines in Play, "
                "and then add that scene here."
            )
            way = "Add the scene from Play", partial(_add, studio)
            w.empty("fact_check", "There are no talks yet", advice, way)

    w.once_ready(studio, studio.talks, lambda: w.following(lambda: bool(studio.talks.value), page))


class _Listing:
    def __init__(self, studio: Studio) -> None:
        self.studio, self.steady = studio, w.Steady()
        self.answers: dict[str, Entry] = {}
        self.lines: dict[str, _Line] = {}
        with w.box("pane"):
            with w.box("toolbar"):
                self.kind, self.words = w.toggle(list(_FILTERS)), w.search("Find a line")
                ui.space()
                if studio.source.is_open_folder:
                    w.button("Add the scene from Play", partial(_add, studio), "add")
            figures = w.box("toolbar figures")  # of the rows, so drawn after them
            with w.box("scroll"):
                w.following(self._state, self._rows, "page")
            with figures:
                w.following(lambda: (self._state(), self._is_current()), self._figures)

    def _state(self) -> object:
        studio = self.studio
        return self.kind.value, self.words.value, studio.talks.edition, studio.replies.edition

    def _is_current(self) -> bool:
        studio = self.studio
        return studio.talks.is_fresh and studio.replies.is_fresh and not studio.building.is_busy

    def _figures(self) -> None:
        if not self._is_current():
            ui.spinner(size="16px")
            w.text("Playing the talks again", "muted")
            return
        self._read()  # the rows have a timer of their own, which may not have fired yet
        counted = [line for line in self.lines.values() if line.verdict]
        verdicts = Counter(line.verdict for line in counted)
        answerable = sum(bool(line.step["right"]) for line in counted)
        _figure("Answered", verdicts["right"], answerable, "that have an answer")
        _figure("Wrong", verdicts["wrong"], len(counted), "in all")

    def _rows(self) -> None:
        def fits(line: _Line) -> bool:
            is_found = w.finds(self.words.value, line.step.get("say", ""), *line.played.shown)
            return is_found and line.verdict in _FILTERS[self.kind.value]

        def row(key: str) -> None:
            line = self.lines[key]
            if headed[-1:] != [line.number]:
                headed.append(line.number)
                self._heading(line)
            self._row(line)

        self._read()
        headed: list[int] = []
        found = self.steady.rows((self.kind.value, self.words.value), self.lines, fits)
        self.steady.paged(found, row)
        if not found:
            w.text("There are none of these.", "muted")

    def _read(self) -> None:
        """Of the steps that are not typed lines, only one that fails is listed."""
        self.answers, self.lines = answers_of(self.studio.story.built), {}
        for number, talk in (self.studio.talks.value or {}).items():
            replies = (self.studio.replies.value or {}).get(moves_of(talk), ())
            for at, (step, played) in enumerate(zip(talk["steps"], replies, strict=False)):
                if "say" in step or played.fault:
                    gone = [x for x in labels_in(step) if not self._is_whole(x)]
                    self.lines[f"{number}.{at}"] = _Line(number, talk, at, played, gone)

    def _heading(self, line: _Line) -> None:
        async def delete() -> None:
            await _change(self.studio, line, lambda talk: talk["steps"].clear())

        advice = f"It is taken out of {TALKS}, with its labels."
        with w.box("bar talk"):
            w.link(f"{TALKS}:{line.number}", partial(w.go, "edit", file=TALKS, line=line.number))
            if self.studio.source.is_open_folder:
                confirm = partial(w.ask, "Delete this talk?", advice, "Delete", delete)
                w.icon_button("delete", "Delete this talk", confirm)

    def _row(self, line: _Line) -> None:
        step, played, verdict = line.step, line.played, line.verdict
        with w.box("entry"):
            with w.box("grow"):
                typed = step.get("say") or step.get("do") or "(a choice, a wait or a setting)"
                w.text(f"{typed} (to {to})" if (to := step.get("to")) else typed, "words strong")
                w.text("\n".join(played.shown), "words")
                if played.fault:
                    w.text(f"Not played: {played.fault}.", "veto")
                elif line.gone:
                    w.text(f"The story no longer has {line.gone[0]}. Label this again.", "veto")
                elif verdict in ("wrong", "missed"):
                    w.text(f"Should be: {self._wanted(step)}", "words muted small")
            w.text(_WORDS.get(verdict, verdict), f"chip {_TONES.get(verdict, '')}")
            if self.studio.source.is_open_folder and not played.fault:
                keep = partial(self._label, line, played.labels)
                is_right = verdict in ("right", "passed")
                w.button("This is right", keep).classes("slim" + " invisible" * is_right)
                w.button("Should be…", partial(self._choose, line)).classes("slim")

    def _wanted(self, step: Step) -> str:
        polarity = f" ({step['polarity']})" if "polarity" in step else ""
        return (" and ".join(map(self._title, step["right"])) or "no answer") + polarity

    async def _choose(self, line: _Line) -> None:
        step, answers = line.step, self.answers
        groups = step.get("right", line.played.labels)
        now = [answers[x].name if x in answers else x for x in groups if self._is_whole(x)]
        entries = [Entry(x, self._title(x)) for x in now if x not in answers]
        entries += [entry for label, entry in answers.items() if label == entry.name]
        advice = "Tick all that the reply should give. Tick nothing if there is no answer."
        title = f"What should answer “{line.step['say']}”?"
        if (right := await pick(title, advice, entries, now)) is not None:
            await self._label(line, right)

    def _is_whole(self, group: str) -> bool:
        """Whether the story has all that some labels, joined by |, name."""
        return all(x in self.answers or x.startswith(RECORDED) for x in group.split("|"))

    def _title(self, group: str) -> str:
        entries = map(self.answers.get, group.split("|"))
        return " or ".join(x.title if x else "a reply from recorded play" for x in entries)

    async def _label(self, line: _Line, right: list[str]) -> None:
        with w.reporting():
            await _change(self.studio, line, partial(relabel, at=line.at, right=right))


def _figure(name: str, some: int, of: int, words: str) -> None:
    with w.box("bar"):
        w.text(f"{name} {some / of:.0%}" if of else f"{name} –", "figure")
        w.text(f"{some:,} of {w.count(of, 'labelled line')} {words}", "muted small")


async def _change(studio: Studio, line: _Line, change: Callable[[Talk], object]) -> None:
    await asyncio.to_thread(change_talk, studio.source.folder(), line.number, line.talk, change)
    await studio.look()


async def _add(studio: Studio) -> None:
    with w.reporting():
        folder, talk = studio.source.folder(), studio.rehearsal.talk()
        if not any("say" in step for step in talk["steps"]):
            ui.notify("Type some lines in Play first.")
        elif moves_of(talk) in map(moves_of, (studio.talks.value or {}).values()):
            ui.notify("That scene is here already.")
        else:
            await asyncio.to_thread(add_talk, folder, talk)
            ui.notify("Added at the end. Its lines count once you have labelled them.")
            await studio.look()

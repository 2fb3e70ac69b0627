"""Lines: what learned characters may say, to approve, reword or ban."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from nicegui import ui

from offbook.authoring.listing import Learned
from offbook.build.decisions import decide_lines
from offbook.censor.censor import Decision
from offbook.studio import widgets as w
from offbook.studio.history import Change
from offbook.studio.studio import Studio

_GROUP = "learned"
_FILTERS: dict[str, Callable[[Learned], bool]] = {
    "In use": lambda line: bool(line.says),
    "Withheld": lambda line: line.is_withheld or line.status == "unapproved",
    "Decided": lambda line: line.status in Decision.STATUSES,
}
_TONES = {"approved": "green", "reworded": "green", "banned": "red", "abuse": "red"}
_ADVICE = {
    "In use": "The most used first. Words in braces are filled in from the scene.",
    "Withheld": "Wording that under three players share may be private, so it is not said. Nor are "
    "personal details or abuse. Approve a line to let it be said, and what it answers be its cue.",
    "Decided": "Your decisions are in lines.lock, and outlast relearning.",
}


def draw(studio: Studio, query: dict[str, str]) -> None:
    w.once_ready(studio, studio.lines, partial(_listing, studio))


def _listing(studio: Studio) -> None:
    def fits(line: Learned) -> bool:
        is_found = w.finds(words.value, line.text, line.says)
        return is_found and role.value in ("", line.role) and _FILTERS[kind.value](line)

    def view() -> object:
        return kind.value, role.value, words.value

    def rows() -> None:
        lines = {line.id: line for line in studio.lines.value or ()}
        found = steady.rows(view(), lines, fits)
        w.text(f"{w.count(len(found), 'line')}. {_ADVICE[kind.value]}", "muted lede")
        steady.paged(found, lambda id_: entry(studio, lines[id_], w.box("entry")))

    steady = w.Steady()
    roles = sorted({line.role for line in studio.lines.value or ()})
    with w.box("pane"):
        with w.box("toolbar"):
            kind = w.toggle(list(_FILTERS))
            role = ui.select({"": "All roles", **{each: each for each in roles}}, value="")
            role.props("dense outlined options-dense aria-label=Role")
            words = w.search("Find a line")
            w.undoing(studio, _GROUP)
        if not any(line.says for line in studio.lines.value or ()):
            kind.value = "Withheld"
        with w.box("scroll"):
            w.following(lambda: (view(), studio.lines.value, studio.history.undos), rows, "page")


def entry(studio: Studio, line: Learned, holder: ui.element) -> None:
    def relist(now: Learned) -> None:
        """The list is made afresh only when the story has learned again, which takes a while."""
        listed = studio.lines.value or []
        listed[:] = [now if each.id == line.id else each for each in listed]

    async def decide(decision: Decision | None) -> None:
        choices, texts, kin = {line.id: decision}, {line.id: line.text}, {line.id: line.kin}
        write = partial(decide_lines, choices=choices, texts=texts, kin=kin)
        done = decision.status.title() if decision else "Took back"
        words = f"{done} “{line.says or line.text}”"
        await studio.decide(Change(_GROUP, words, write, partial(relist, line)))
        status, says = (decision.status, decision.say) if decision else ("undecided", "")
        says = line.text if status == "approved" else says
        relist(now := replace(line, status=status, says=says))
        if not holder.is_deleted:
            entry(studio, now, holder)

    async def reword() -> None:
        advice = "Characters say this in the line's place. It can use the line's own slots."
        text = line.says or line.text
        await w.ask("Reword", advice, "Reword", lambda say: decide(Decision(say=say)), line=text)

    with holder.clear():
        w.text(f"{line.uses:,}", "number uses")
        w.text(line.role, "speaker")
        with w.box("grow"):
            for cue in line.cues:
                w.text(f"answers: {cue}", "muted small")
            w.text(line.says or line.text, "words" + " struck" * (line.status == "banned"))
            if line.status == "reworded":
                w.text(f"was: {line.text}", "muted small")
        if line.status != "said":
            w.text(line.status, f"chip {_TONES.get(line.status, 'amber')}")
        if studio.source.is_open_folder:
            choices = Decision(approve=True), Decision(ban=True), None
            approve, ban, reset = (partial(decide, each) for each in choices)
            status = line.status if line.status in Decision.STATUSES else ""
            w.verdicts(status, approve, reword, ban, reset)

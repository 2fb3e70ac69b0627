"""Questions: every pair that lore gives, to approve, reword or ban."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from offbook.authoring.check import lore_summary
from offbook.authoring.set_aside import confirm, drop, set_aside
from offbook.build.decisions import LOCK, decide_question
from offbook.errors import OffbookError
from offbook.lore.build.decisions import check_slots, reworded
from offbook.lore.build.lock import Decision, Lock, read_lock
from offbook.lore.deixis import PLAYER
from offbook.lore.doubts import DOUBTS
from offbook.lore.listing import Listed, names_summary
from offbook.lore.model import Line
from offbook.studio import widgets as w
from offbook.studio.history import Change
from offbook.studio.studio import Studio

_GROUP = "lines"
_MENU, _ASIDE = "In Play's menu", "Set aside"


class _Pair(NamedTuple):
    row: Listed
    number: int  # in the menu of the scene in Play, or 0
    aside: Decision | None  # the author's, if an edit has set it aside


_FILTERS: dict[str, Callable[[_Pair], bool]] = {
    "On offer": lambda pair: not pair.row.doubtful and pair.row.decision != "banned",
    _MENU: lambda pair: bool(pair.number),
    "Held back": lambda pair: pair.row.doubtful and not pair.row.decision,
    "Decided": lambda pair: bool(pair.row.decision),
    _ASIDE: lambda pair: bool(pair.aside),
}


def draw(studio: Studio, query: dict[str, str]) -> None:
    def page() -> None:
        if studio.story.built.lore:
            w.once_ready(studio, studio.questions, partial(_listing, studio))
        else:
            advice = "Write what a character knows in lore/NAME.md, one plain sentence a line."
            way = "Go to Edit", lambda: w.go("edit")
            w.empty("contact_support", "There is no lore yet", advice, way)

    w.following(lambda: bool(studio.story.built.lore), page)


def question(row: Listed) -> None:
    w.text(row.question, "words strong" + " struck" * (row.decision == "banned"))
    w.text(row.answer, "words")
    for said in row.variants:
        w.text(f"to {said.to}: {said.question} {said.answer}", "words muted small")
    with w.box("bar wrap"):
        for token in row.needs:
            w.text(f"needs {token}", "chip")
        for token in row.gives:
            w.text(f"gives {token}", "chip blue")
        if row.decision:
            w.text(row.decision, "chip red" if row.decision == "banned" else "chip green")
        for doubt in row.doubts if row.doubtful and not row.decision else ():
            w.text(f"held back: {DOUBTS[doubt].cause}", "chip amber")


def _listing(studio: Studio) -> None:
    def menu() -> dict[str, int]:
        items = studio.rehearsal.follow(studio.story, studio.texts).turn.menu
        return {item.id: number for number, item in enumerate(items, 1)}

    def has_words(pair: _Pair) -> bool:
        row, aside = pair.row, pair.aside or pair.row
        variants = (f"{said.question} {said.answer}" for said in row.variants)
        own = (f"{each.question} {each.answer}" for each in (row, aside))
        return w.finds(words.value, row.file, *own, *variants)

    def fits(pair: _Pair) -> bool:
        return _FILTERS[kind.value](pair) and has_words(pair)

    def notices(listed: dict[str, _Pair], aside: dict[str, Decision]) -> None:
        if kind.value == _ASIDE:
            for id_ in (id_ for id_ in aside if id_ not in listed):
                _lost(studio, id_, aside[id_])
        elif aside:
            with w.box("diagnostic warning bar"):
                w.text(f"Edits have set aside {w.count(len(aside), 'decision')} of yours.", "grow")
                w.link("Show", partial(kind.set_value, _ASIDE))

    def elsewhere(listed: dict[str, _Pair]) -> None:
        """Lead to what a search finds under the other filters."""
        matches = [*filter(has_words, listed.values())] if words.value else []
        for name, belongs in _FILTERS.items():
            if number := sum(map(belongs, matches)):
                with w.box():
                    w.link(f"{number:,} under {name}", partial(kind.set_value, name))

    def rows() -> None:
        lore, numbers = studio.story.built.lore, menu()
        aside = set_aside(lore, studio.source.root) if lore else {}
        pairs = (_Pair(x, numbers.get(x.id, 0), aside.get(x.id)) for x in questions.value or ())
        listed = {pair.row.id: pair for pair in pairs}
        notices(listed, aside)
        found = steady.rows((kind.value, words.value), listed, fits)
        if lore := studio.story.built.lore:
            w.text(f"{lore_summary(lore)} The least likely come first.", "muted lede")
            if lore.names:
                w.text(names_summary(lore), "muted")
        steady.paged(found, lambda id_: _row(studio, listed[id_]))
        if not found and not (kind.value == _ASIDE and aside.keys() - listed.keys()):
            is_idle = kind.value == _MENU and not words.value
            none = "The scene in Play offers no question now." if is_idle else ""
            w.text(none or "There are none of these.", "muted")
            elsewhere(listed)

    def state() -> object:
        return kind.value, words.value, questions.edition, menu()

    steady, questions = w.Steady(), studio.questions
    with w.box("pane"):
        with w.box("toolbar"):
            kind, words = w.toggle(list(_FILTERS)), w.search("Find a question")
            w.undoing(studio, _GROUP)
        with w.box("scroll"):
            w.following(state, rows, "page")


def _lost(studio: Studio, id_: str, decision: Decision) -> None:
    with w.box("entry"), w.box("grow"):
        w.text(f"No sentence gives the pair {id_} now.", "muted")
        _aside(studio, id_, decision, has_pair=False)


def _aside(studio: Studio, id_: str, decision: Decision, has_pair: bool = True) -> None:
    """Show a decision that an edit has set aside, and offer to settle it."""
    wording = " ".join(filter(None, (decision.question, decision.answer or decision.full)))
    other = "ban" if decision.ban else "approval" if decision.approve else "note"
    what = f"rewording “{wording}”" if wording else other

    async def settle(done: str, write: Callable[[Path], None]) -> None:
        with w.reporting():
            await studio.decide(Change(_GROUP, f"{done} your {what}", write))

    with w.box("diagnostic warning bar wrap"):
        w.text(f"An edit has set aside your {what}", "grow")
        if studio.source.is_open_folder:
            if has_pair:
                keep = partial(settle, "Kept", partial(confirm, id_=id_, decision=decision))
                w.button("Use it again", keep).classes("slim")
            w.button("Drop it", partial(settle, "Dropped", partial(drop, id_=id_))).classes("slim")


def _row(studio: Studio, pair: _Pair) -> None:
    row = pair.row

    async def decide(done: str, **fields: str | bool) -> None:
        words = f"{done} “{row.question} {row.answer}”"
        await studio.decide(Change(_GROUP, words, lambda x: decide_question(x, row.id, **fields)))

    async def reword() -> None:
        lore = studio.story.built.lore
        line = next((line for line in lore.lines if line.id == row.id), None) if lore else None
        if not lore or not line:
            return
        # The lock may be ahead of the story, or hold a rewording that is set aside.
        earlier = read_lock(studio.source.folder() / LOCK).decisions.get(row.id, Decision())
        shown = reworded(line, earlier)
        texts = {"question": shown.question, "answer": shown.answer, "full answer": shown.full}

        async def record(question: str, answer: str, full: str) -> None:
            if not question or not answer:
                cause, repair = "the new wording is empty", "Write both, or ban the line instead."
                raise OffbookError("empty-line", cause, repair)
            typed = Decision(question, answer, full=full or answer)
            check_slots(Lock(decisions={row.id: typed}), [*lore.cast, PLAYER], LOCK)
            if (fields := _new_words(line, earlier, typed)) or earlier.is_rewording:
                await decide("Reworded", **fields)

        advice = (
            "A slot, like {mara|I|you|she}, has words for the speaker, the hearer and others. "
            "The full answer is said where the short one will not do, so change both."
        )
        await w.ask("Reword", advice, "Reword", record, **texts)

    with w.box("entry"):
        with w.box("grow"):
            question(row)
            if pair.aside:
                _aside(studio, row.id, pair.aside)
        if pair.number:
            w.text(f"no. {pair.number} in Play's menu", "chip blue")
        w.link(f"{row.file}:{row.line}", lambda: w.go("edit", file=row.file, line=row.line))
        if studio.source.is_open_folder:
            approve = partial(decide, "Approved", approve=True)
            ban, reset = partial(decide, "Banned", ban=True), partial(decide, "Took back")
            w.verdicts(row.decision, approve, reword, ban, reset)


def _new_words(line: Line, earlier: Decision, typed: Decision) -> dict[str, str]:
    """Return what to write in the lock: all but what is known to be as the sentence gives it."""
    is_behind = line.decision == "reworded" and not earlier.is_rewording
    fields = {
        name: getattr(typed, name)
        for name in ("question", "answer", "full")
        if is_behind or getattr(earlier, name) or getattr(typed, name) != getattr(line, name)
    }
    return fields | ({"full": typed.full} if "answer" in fields else {})

"""Questions: every pair that lore gives, to approve, reword or ban."""

from collections.abc import Callable
from functools import partial

from offbook.authoring.check import lore_summary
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
_FILTERS: dict[str, Callable[[Listed], bool]] = {
    "On offer": lambda row: not row.doubtful and row.decision != "banned",
    "Held back": lambda row: row.doubtful and not row.decision,
    "Decided": lambda row: bool(row.decision),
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
    with w.box("bar wrap"):
        for token in row.needs:
            w.text(f"needs {token}", "chip")
        for token in row.gives:
            w.text(f"gives {token}", "chip blue")
        if row.decision:
            w.text(row.decision, "chip red" if row.decision == "banned" else "chip green")
        for doubt in row.doubts if row.doubtful else ():
            w.text(f"held back: {DOUBTS[doubt].cause}", "chip amber")


def _listing(studio: Studio) -> None:
    def fits(row: Listed) -> bool:
        said = f"{row.question} {row.answer} {row.file}".casefold()
        return (words.value or "").casefold() in said and _FILTERS[kind.value](row)

    def rows() -> None:
        listed = {row.id: row for row in studio.questions.value or ()}
        found = steady.rows((kind.value, words.value), listed, fits)
        if lore := studio.story.built.lore:
            w.text(f"{lore_summary(lore)} The least likely come first.", "muted lede")
            if lore.names:
                w.text(names_summary(lore), "muted")
        steady.paged(found, lambda id_: _row(studio, listed[id_]))
        if not found:
            w.text("There are none of these.", "muted")

    steady = w.Steady()
    with w.box("pane"):
        with w.box("toolbar"):
            kind, words = w.toggle(list(_FILTERS)), w.search("Find a question")
            w.undoing(studio, _GROUP)
        with w.box("scroll"):
            w.following(lambda: (kind.value, words.value, studio.questions.edition), rows, "page")


def _row(studio: Studio, row: Listed) -> None:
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

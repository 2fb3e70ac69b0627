"""Why a turn went as it did: what was understood, and each character's decision."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from offbook.authoring.withheld import withheld_answer
from offbook.character.decisions import Attempt, Decision, Proposal
from offbook.drama.compiler.compile import STANDARD_FILE
from offbook.errors import Place
from offbook.rules.understanding import Understanding
from offbook.story.turn import Turn
from offbook.studio import widgets as w
from offbook.studio.origins import Texts
from offbook.studio.rehearsal import Exchange
from offbook.studio.studio import Studio
from offbook.studio.tabs.lines import entry

_UNTRIED = 3  # candidates shown beyond those that the critics looked at

Link = Callable[[Place], None]


def draw(studio: Studio, exchange: Exchange) -> None:
    turn, link = exchange.turn, partial(_link, studio, exchange.texts)
    if turn.understanding:
        w.text("Heard", "heading")
        understood(turn.understanding)
    for origin in exchange.origins:
        w.text(origin.heading, "heading")
        w.text(origin.words, "words")
        link(origin.place)
    moves = [each for each in turn.why if not each.is_idle]
    if turn.why.is_withheld:
        _withheld(studio, turn)
    w.text("Decisions", "heading")
    for number, decision in enumerate(moves or turn.why):
        with ui.element("details").classes("card") as card:
            card.props["open"] = number < 2
            with ui.element("summary"):
                w.text(decision.headline)
            _decision(decision, link)
    for decision in turn.why if moves else ():
        if decision.is_idle:
            w.text(decision.headline, "muted small")
    if not turn.why:
        w.text("No character had anything to decide.", "muted")
    w.text("Click any turn to see its reasons.", "muted small footnote")


def understood(heard: Understanding) -> None:
    with w.box("bar wrap"):
        for act in heard.acts:
            w.text(act, "chip blue code")
        if not heard.acts:
            w.text("No discourse act", "chip")
    with ui.element("details"):
        with ui.element("summary"):
            w.text("The rules that fired", "muted small")
        w.text(heard.why, "pre")


def _withheld(studio: Studio, turn: Turn) -> None:
    """After a first playtest the privacy rule leaves characters nothing to say, so tell why."""

    def offer() -> None:
        heard, encoder = turn.utterance, studio.story.encoder
        if heard and (line := withheld_answer(heard, studio.lines.value or (), encoder)):
            entry(studio, line, w.box("entry"))

    with w.box("card"):
        w.text("A recorded answer is withheld", "strong")
        w.text("Wording that under three players share may be private.", "muted small")
        if studio.source.is_open_folder:
            w.once_ready(studio, studio.lines, offer)
        w.link("Approve some under Lines", lambda: w.go("lines"))


def _link(studio: Studio, texts: Texts, place: Place) -> None:
    """Lead to a line where it stands now."""
    if now := studio.now_at(place, texts):
        w.link(str(now), partial(w.open_place, now))
    else:
        w.text(f"This has since been removed from {place.file}, or rewritten.", "muted small")


def _decision(decision: Decision, link: Link) -> None:
    for selection in decision.selections:
        w.text(selection, "pre")
    for alarm in decision.alarms:
        w.text(f"Sensor {alarm.sensor}: {alarm.reason}", "muted small")
    for attempt in decision.attempts:
        _attempt(attempt, decision.chosen, "Goal", link)
    for rival in decision.outranked:
        _attempt(rival, None, "Outranked", link)


def _attempt(attempt: Attempt, chosen: Proposal | None, label: str, link: Link) -> None:
    where = f" ({attempt.where})" if attempt.where else ""
    w.text(f"{label}: {attempt.goal.replace('_', ' ')}{where}", "goal")
    vetoes, untried = {id(veto.proposal): veto for veto in attempt.vetoes}, 0
    for candidate in attempt.candidates:
        veto = vetoes.get(id(candidate))
        state = "chosen" if candidate is chosen else "vetoed" if veto else ""
        if not state and (untried := untried + 1) > _UNTRIED:
            continue
        with w.box(f"candidate {state}"):
            ui.icon({"chosen": "check_circle", "vetoed": "block"}.get(state, "remove"))
            with w.box("grow"):
                w.text(str(candidate).rpartition("  [")[0] or candidate, "words")
                if veto:
                    w.text(f"{veto.critic.replace('_', ' ')}: {veto.reason}", "veto")
                if state:
                    _origin(candidate, link)
            w.text(f"{candidate.score:.2f}", "number")


def _origin(candidate: Proposal, link: Link) -> None:
    if (cue := candidate.cue) and cue.node.place.file == STANDARD_FILE:
        w.text("A stock line. Write an `on other` reaction to replace it.", "muted small")
    elif cue:
        link(cue.node.place)
    elif source := candidate.source:
        visit = partial(w.go, "sessions", session=source.session, row=source.index)
        w.link(f"session {source.session}, event {source.index}", visit)

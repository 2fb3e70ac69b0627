"""One recorded session in full, with the author's rating of it."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from nicegui import ui

from offbook.authoring.ratings import SCALE, rate
from offbook.events import Event, Session, with_effects
from offbook.studio import widgets as w
from offbook.studio.studio import Studio

_TINTS = 5
_ROWS = 150  # drawn at a time

_Row = tuple[int, Event, list[Event]]


def speech(name: str, words: str, tint: int) -> None:
    """Show a spoken line. The tint -1 is the author's own."""
    with w.box("speech own" if tint < 0 else f"speech tint{tint % _TINTS}"):
        w.text(name, "speaker")
        w.text(words, "words")


def rows(
    session: Session, marks: Iterable[tuple[int, str]] = (), wanted: int = -1, least: int = 0
) -> None:
    """Show every row. `marks` are reasons by event, and `wanted` an event to bring into view.

    At `least` so many are drawn without being asked for.
    """
    reasons = defaultdict(list)
    for index, reason in marks:
        reasons[index].append(reason)
    (_, setting), *steps = with_effects(session.events)
    roles = sorted({event.role or "" for event, _ in steps if event})

    def draw(row: _Row) -> None:
        index, event, effects = row
        role = event.role or ""
        with w.box(f"event tint{roles.index(role) % _TINTS}") as drawn:
            drawn.classes("odd" if index in reasons else "picked" if index == wanted else "")
            w.text(index, "number")
            w.text(role + (f" → {event.to}" if event.to else ""), "speaker")
            with w.box():
                if event.kind == "say":
                    w.text(event.text or "", "words")
                else:
                    w.text(" ".join(filter(None, event.command[1:])), "deed")
                if effects:
                    _states(effects)
                for reason in reasons.get(index, ()):
                    w.text(reason, "veto")
            if event.generated:
                w.text("character", "chip")
        if index == wanted:
            w.reveal(drawn)

    if setting:
        with ui.element("details"):
            with ui.element("summary"):
                w.text("How the scene was set", "muted small")
            _states(setting)
    numbered = [(n, event, effects) for n, (event, effects) in enumerate(steps) if event]
    w.paged(numbered, draw, max(_ROWS, wanted + 10, least))


def _states(changes: Iterable[Event]) -> None:
    w.text(" · ".join(f"{x.id}.{x.variable} = {x.value or '–'}" for x in changes), "effects")


def typicality(score: float, off_script: bool) -> None:
    verdict, tone = ("off script", "red") if off_script else ("on script", "green")
    w.text(f"{verdict} · typicality {score:.2g}", f"chip {tone}")


def rating(studio: Studio, session: str) -> None:
    """Show the scale of typicality, on which a second click takes a rating back."""
    if not studio.source.is_open_folder:
        w.text("Ratings are kept in a story folder of your own.", "muted small")
        return

    def given() -> float | None:
        return ratings_of(studio).get(session)

    async def choose(number: int) -> None:
        with w.reporting():
            rate(studio.source.folder(), session, None if number == given() else number)
            await studio.look()

    def draw() -> None:
        if fault := studio.ratings.fault:
            w.diagnostic(fault)
            return
        w.text("Not at all typical", "muted small")
        for number in SCALE:
            with w.pressable("score" + " current" * (number == given()), partial(choose, number)):
                w.text(number)
        w.text("Just what you would expect", "muted small")

    w.following(lambda: (given(), studio.ratings.fault), draw, "rating")


def ratings_of(studio: Studio) -> dict[str, float]:
    studio.ratings.poll()
    return studio.ratings.value or {}


def badge(studio: Studio, session: str) -> None:
    """Show a session's rating, if it has one, in a list."""
    label = w.text("", "chip blue rated")
    label.bind_text_from(
        studio.ratings,
        "value",
        lambda given: f"{(given or {}).get(session, '')}".removesuffix(".0"),
    )


def players(studio: Studio, session: Session, known: dict[str, str] | None = None) -> None:
    """Offer to delete the data of each person who played."""
    people = {row.role or "": row.player for row in session.events if row.player} | (known or {})
    for role, player in people.items() if known or studio.source.is_open_folder else ():
        label = f"Delete the {role}'s data"
        w.button(label, partial(_forget, studio, player), "person_remove").classes("slim")


async def _forget(studio: Studio, player: str) -> None:
    advice = (
        f"Every game that {player} played goes from the recordings and the logs, with its ratings "
        "and any examples accepted from it. The story is then learned again. This cannot be undone."
    )

    async def forget() -> None:
        with w.reporting():
            removed = await asyncio.shield(studio.forget(player))
            ui.notify(f"Deleted {w.count(removed, 'game')}. Rebuild any file built before now.")

    await w.ask("Delete this player's data?", advice, "Delete", forget)

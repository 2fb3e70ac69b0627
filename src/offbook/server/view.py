"""A recorded game as one player's page shows it."""

from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from offbook.events import WORLD, Event
from offbook.facts.store import Atom
from offbook.lore.talk import MenuItem, Option
from offbook.server.deeds import Possible, deeds
from offbook.server.journal import Passage
from offbook.server.pair import Pair
from offbook.story.protocol.audience import Sight
from offbook.world.base import World
from offbook.world.learned import LearnedWorld


class Aside(Struct, frozen=True, array_like=True):
    """Narration that is stored with a call, and is no row of the log."""

    role: str  # who it is for, or "" for both
    text: str


class Line(Struct, frozen=True, omit_defaults=True):
    """One entry of the conversation."""

    kind: Literal["say", "act", "note"]
    text: str
    role: str = ""
    to: str = ""
    generated: bool = False


class Surroundings(Struct, frozen=True):
    """What there is to see and do."""

    things: dict[str, dict[str, Atom]]
    deeds: list[Possible]
    hearers: list[str]
    menu: list[MenuItem]
    ways: Sequence[Option]
    ended: bool


class Partner(Struct, frozen=True):
    """Who has the other seat."""

    role: str
    is_person: bool  # now
    was_person: bool  # at the start
    is_typing: bool


class Table(Struct, frozen=True):
    """A game, with only what is new since the page's cursor."""

    cursor: str
    is_from_start: bool
    role: str
    goal: str
    partner: Partner | None
    lines: list[Line]
    surroundings: Surroundings | None


class Status(Struct, frozen=True, omit_defaults=True):
    """Where a player is."""

    step: Literal["welcome", "waiting", "playing", "rating"]
    seconds_left: float | None = None  # until a character takes the other seat
    table: Table | None = None


def surroundings(pair: Pair, role: str, people: Sequence[str]) -> Surroundings:
    stage, scene = pair.stage, pair.scene
    sight = Sight(stage, role)
    things = sight.things()
    place = scene and scene.view
    return Surroundings(
        things,
        deeds(sight, things),
        [who for who in (*people, *stage.present()) if who != role],
        scene.still().menu if scene else [],
        place.ways if place else (),
        stage.state.ended,
    )


def lines(pair: Pair, role: str, passages: Sequence[Passage]) -> Iterator[Line]:
    sight = Sight(pair.stage, role)
    for rows, reply in passages:
        aside = msgspec.json.decode(reply or b"", type=Aside)
        notes = [Line("note", aside.text)] if aside.text and aside.role in ("", role) else []
        shown = list(_lines(sight.rows(rows), pair.stage.world))
        own = int(bool(shown and shown[0].role == role))  # narration follows the act that it tells
        yield from (*shown[:own], *notes, *shown[own:])


def _lines(rows: Sequence[Event], world: World) -> Iterator[Line]:
    form = None  # the id of a record that the last act filled in, such as an offer
    for row in rows:
        role = row.role or ""
        if row.kind == "say":
            kind: Literal["note", "say"] = "note" if role == WORLD else "say"
            yield Line(kind, row.text or "", role, row.to or "", row.generated)
        elif row.kind == "act":
            text = " ".join(filter(None, [row.verb, row.object, row.target and f"→ {row.target}"]))
            yield Line("act", text, role, generated=row.generated)
        elif form and row.id == form and row.value:
            yield Line("note", f"{row.variable}: {row.value}")
        if row.kind != "state":
            form = row.id if isinstance(world, LearnedWorld) and world.is_record(row) else None

"""A recorded game as one player's page shows it."""

from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from offbook.events import WORLD, Event
from offbook.facts.store import Atom
from offbook.lore.talk import MenuItem, Option
from offbook.server.acts_in_words import Wording
from offbook.server.deeds import Possible, deeds
from offbook.server.journal import Passage
from offbook.server.pair import Pair
from offbook.story.protocol.audience import Sight
from offbook.story.story import Story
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
    labels: list[str]  # of each deed's button, once its object has been chosen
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
    may_return: bool = False  # a character only holds their seat


class Table(Struct, frozen=True):
    """A game, with only what is new since the page's cursor."""

    cursor: str
    is_from_start: bool
    role: str
    goal: str
    partner: Partner | None
    lines: list[Line]
    surroundings: Surroundings | None
    is_idle: bool = False  # so that a character plays this player's part for their partner


class Status(Struct, frozen=True, omit_defaults=True):
    """Where a player is."""

    step: Literal["welcome", "waiting", "playing", "rating"]
    seconds_left: float | None = None  # until a character takes the other seat
    table: Table | None = None
    is_closing: bool = False  # the authors are ending the playtest


def wording_for(story: Story, role: str) -> Wording:
    return Wording({each: story.cast.name(each) for each in story.roles} | {role: "you"})


def surroundings(pair: Pair, role: str, people: Sequence[str], wording: Wording) -> Surroundings:
    stage, scene = pair.stage, pair.scene
    sight = Sight(stage, role)
    things = sight.things()
    place, possible = scene and scene.view, deeds(sight, things)
    return Surroundings(
        things,
        possible,
        [wording.deed(each.verb, None, each.target, is_yours=True) for each in possible],
        [who for who in (*people, *stage.present()) if who != role],
        scene.still().menu if scene else [],
        place.ways if place else (),
        stage.state.ended,
    )


def lines(pair: Pair, role: str, passages: Sequence[Passage], wording: Wording) -> Iterator[Line]:
    sight = Sight(pair.stage, role)
    for rows, reply in passages:
        aside = msgspec.json.decode(reply or b"", type=Aside)
        notes = [Line("note", aside.text)] if aside.text and aside.role in ("", role) else []
        shown = list(_lines(sight.rows(rows), pair.stage.world, role, wording))
        own = int(bool(shown and shown[0].role == role))  # narration follows the act that it tells
        yield from (*shown[:own], *notes, *shown[own:])


def _lines(rows: Sequence[Event], world: World, own: str, wording: Wording) -> Iterator[Line]:
    form = None  # the id of a record that the last act filled in, such as an offer
    for row in rows:
        role = row.role or ""
        if row.kind == "say":
            kind: Literal["note", "say"] = "note" if role == WORLD else "say"
            yield Line(kind, row.text or "", role, row.to or "", row.generated)
        elif row.kind == "act":
            act, is_yours = (
                (row.verb or "", row.object, row.target),
                role == own and not row.generated,
            )
            text = (
                wording.happening(*act) if role == WORLD else wording.deed(*act, is_yours=is_yours)
            )
            yield Line("act", text, role, generated=row.generated)
        elif form and row.id == form and row.value:
            yield Line("note", f"{row.variable}: {row.value}")
        if row.kind != "state":
            form = row.id if isinstance(world, LearnedWorld) and world.is_record(row) else None

"""A scene's world: how things stand, and what the player can do there."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial

from nicegui import ui

from offbook.facts.store import STORY, TYPE
from offbook.server.deeds import deeds
from offbook.story.protocol.audience import Sight
from offbook.story.scene import Scene
from offbook.story.story import Story
from offbook.studio import widgets as w

_MOST_THINGS = 200

Typing = Callable[[str], object]


def draw(story: Story, scene: Scene) -> None:
    if (view := scene.view) and view.place:
        w.text(view.name, "heading")
        w.text(view.text)
    facts: dict[str, object] = {"beat": scene.beat, **scene.facts.things.get(STORY, {})}
    if verdict := scene.verdict:
        facts["typicality"] = f"{verdict.typicality:.2f}"
    _table("Story", facts)
    for reason in verdict.reasons if verdict else ():
        w.text(reason.text, "veto")
    if story.lore and (tokens := story.lore.held(scene.facts)):
        w.text("Tokens held", "heading")
        with w.box("bar wrap"):
            for token in sorted(tokens):
                w.text(token, "chip blue")
    things = scene.look()
    people = {who: _state(things.pop(who, {})) or "here" for who in (scene.player, *scene.present)}
    _table("People", {story.cast.name(who): state for who, state in people.items()})
    _table("Conversations", {name: state for name, state, _ in scene.memory.conversations})
    shown = list(things.items())[:_MOST_THINGS]
    _table("Things", {name: _state(state) or state.get(TYPE) for name, state in shown})


def moves(story: Story, scene: Scene, play: Typing, begin: Typing) -> None:
    """Offer places, the game's events, and the acts that the world allows, by verb.

    Each is a line to `play`, or to `begin` if it has values to fill in.
    """
    by_verb: dict[str, dict[str, list[str]]] = defaultdict(dict)
    sight = Sight(scene.stage, scene.player)
    for deed in deeds(sight, sight.things()):
        by_verb[deed.verb][" to ".join(filter(None, (deed.object, deed.target)))] = deed.fields
    with w.box("bar wrap"):
        for way in scene.view.ways if scene.view else ():
            w.button(way.text, partial(play, f"/go {way.id}"), "directions_walk").classes("slim")
        for event in story.built.script.events:
            w.button(event, partial(play, f"/send {event}"), "bolt").classes("slim")
        for verb, things in by_verb.items():
            with w.button(verb, None).classes("slim"), ui.menu().props("max-height=320px"):
                for thing, fields in list(things.items())[:_MOST_THINGS]:
                    line = " ".join([f"/act {verb} {thing}", *(f"{name}=" for name in fields)])
                    ui.menu_item(thing or verb, partial(begin if fields else play, line))


def _state(state: Mapping[str, object]) -> str:
    return ", ".join(f"{key}: {value}" for key, value in state.items() if key != TYPE)


def _table(title: str, rows: Mapping[str, object]) -> None:
    if rows := {name: value for name, value in rows.items() if value not in (None, "")}:
        w.text(title, "heading")
        with w.box("facts"):
            for name, value in rows.items():
                w.text(name, "muted")
                w.text(value)

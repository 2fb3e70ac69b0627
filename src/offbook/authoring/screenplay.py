"""A turn as people read it, in the terminal and in transcripts."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from offbook.drama.script import OFF_SCRIPT
from offbook.events import WORLD, Event
from offbook.story.story import Story
from offbook.story.turn import Turn
from offbook.world.learned import LearnedWorld

THE_END = "THE END"


class Shown(NamedTuple):
    kind: Literal["line", "narration", "choice", "aside"]
    text: str
    role: str = ""  # of a line's speaker
    label: str = ""  # what stands before a line

    def __str__(self) -> str:
        return self.label + self.text


def screenplay(
    story: Story, player: str, turn: Turn, names: Mapping[str, str] | None = None
) -> Iterator[Shown]:
    """Yield what to show. `names` are a translated scene's, in place of the story's own."""

    def name(role: str) -> str:
        return (names or {}).get(role) or story.cast.name(role)

    notes = [Shown("narration", line) for line in (turn.note or turn.refused).split("\n") if line]
    act: Event | None = None
    for event in turn.events:
        if not turn.ended and event.role not in (None, player):
            yield from notes
            notes = []
        if event.kind == "say":
            yield _line(name, event, turn)
        elif event.kind == "act":
            yield Shown("aside", f"  * {event}")
        elif act and event.value and _is_for_the_player(story, player, act, event):
            yield Shown("aside", f"      {event.variable}: {event.value}")
        act = act if event.kind == "state" else event if event.kind == "act" else None
    yield from notes
    for signal in (each for each in turn.signals if each.name != OFF_SCRIPT):  # which `why` tells
        args = f"({', '.join(map(str, signal.args))})" if signal.args else ""
        yield Shown("aside", f"  ! {signal.name}{args}")
    several = len({item.to for item in turn.menu} - {""}) > 1
    for number, item in enumerate(turn.menu, 1):
        to = f"{name(item.to)}: " if item.to and several else ""
        yield Shown("aside" if item.bin == "repeated" else "choice", f"  {number}. {to}{item.text}")
    if turn.ended:
        yield Shown("aside", THE_END)


def _is_for_the_player(story: Story, player: str, act: Event, effect: Event) -> bool:
    """A learned world has no narration, so what others' records hold is shown: a result, a deal."""
    world = story.built.world
    if not isinstance(world, LearnedWorld) or act.role == player or effect.id != act.id:
        return False
    return act.role == WORLD or (not story.plays_world and world.is_record(act))


def _line(name: Callable[[str], str], event: Event, turn: Turn) -> Shown:
    rows = (event.text or "").split("\n") if event.generated else [event.text or ""]
    text, role = (
        "\n    ".join(" ".join(row.split()) for row in rows if row.strip()),
        event.role or "",
    )
    tags = "".join(f" #{tag}" for tag in turn.tags.get(event.line_id or "", ()))
    if role == WORLD:
        return Shown("narration", f"({text}){tags}")
    to = f" (to {name(event.to)})" if event.to else ""
    return Shown("line", text + tags, role, f"{name(role)}{to}: ")

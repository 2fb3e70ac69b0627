"""The API as JSON: each call gets one reply, and a bad call leaves the scene as it was."""

from typing import Any

import msgspec
from msgspec import Struct, to_builtins

from offbook.errors import OffbookError
from offbook.events import Event
from offbook.facts.store import STORY, Atom
from offbook.lore.play import Answer
from offbook.story.scene import Scene
from offbook.story.story import Story
from offbook.story.turn import Turn

Reply = dict[str, Any]


class Act(Struct, forbid_unknown_fields=True):
    verb: str
    object: str | None = None
    target: str | None = None
    id: str | None = None
    values: dict[str, Atom] | None = None


class Report(Struct, forbid_unknown_fields=True):
    ok: bool = True
    rows: list[Event] = []
    reason: str = ""


class Set(Struct, forbid_unknown_fields=True):
    variable: str
    value: Atom | bool
    id: str = STORY


class Send(Struct, forbid_unknown_fields=True):
    event: str
    args: list[Atom] = []


class Call(Struct, forbid_unknown_fields=True):
    """One request. `to` and `why` qualify it; of the other fields it has exactly one.

    `to` by itself asks for that character's menu.
    """

    say: str | None = None
    act: Act | None = None
    choose: str | None = None
    go: str | None = None
    wait: float | None = None
    look: bool | None = None
    observe: list[Event] | None = None
    report: Report | None = None
    set: Set | None = None
    send: Send | str | None = None
    save: bool | None = None
    load: str | None = None
    to: str | None = None
    why: bool = False


_REQUESTS = [name for name in Call.__struct_fields__ if name not in ("to", "why")]
_REPAIR = f'Send one JSON object with one of: {", ".join(_REQUESTS)}. For example {{"say": "hi"}}'


class Connection:
    """One game's line to one scene."""

    def __init__(self, story: Story, scene: Scene) -> None:
        self.story = story
        self.scene = scene

    def opening(self) -> Reply:
        return reply(self.scene.opening)

    def call(self, text: str | bytes) -> Reply:
        try:
            call = _decode(text)
            turn, extra = self._perform(call)
        except OffbookError as error:
            found = error.diagnostic
            return {"error": {"code": found.code, "message": f"{found.cause}. {found.repair}"}}
        return reply(turn) | extra | ({"why": str(turn.why)} if call.why else {})

    def _perform(self, call: Call) -> tuple[Turn, Reply]:
        scene = self.scene
        if call.say is not None:
            return scene.say(call.say, call.to), {}
        if act := call.act:
            return scene.act(act.verb, act.object, act.target or call.to, act.id, act.values), {}
        if call.choose is not None:
            return scene.choose(call.choose, call.to), {}
        if call.go is not None:
            return scene.go(call.go), {}
        if call.wait is not None:
            return scene.wait(call.wait), {}
        if call.observe is not None:
            return scene.observe(call.observe), {}
        if report := call.report:
            return scene.report(report.ok, report.rows, report.reason), {}
        if change := call.set:
            return scene.set(change.variable, change.value, change.id), {}
        if call.send is not None:
            sent = Send(call.send) if isinstance(call.send, str) else call.send
            return scene.send(sent.event, *sent.args, to=call.to), {}
        if call.load is not None:
            self.scene = self.story.resume(call.load)
            return self.scene.opening, {}
        if call.save:
            return scene.still(), {"save": scene.save()}
        turn = scene.still() if call.to is None else scene.address(call.to)
        return turn, {"things": scene.look(), **to_builtins(scene.view or {})} if call.look else {}


def reply(turn: Turn) -> Reply:
    always = {
        "events": [event.row() for event in turn.events],
        "menu": to_builtins(turn.menu),
        "ended": turn.ended,
    }
    sometimes = {
        "acts": turn.understanding and turn.understanding.row()["acts"],
        "lore": turn.reply and _source(turn.reply.answer),
        "signals": to_builtins(turn.signals),
        "tags": to_builtins(turn.tags),
        "ending": turn.ending,
        "gone": turn.gone,
        "note": turn.note,
        "refused": turn.refused,
        "pending": turn.pending and turn.pending.row(),
    }
    return always | {name: value for name, value in sometimes.items() if value}


def _source(answer: Answer | None) -> dict[str, Any] | None:
    if answer is None:
        return None
    return {"file": answer.file, "line": answer.line, "gives": list(answer.gives)}


def _decode(text: str | bytes) -> Call:
    try:
        call = msgspec.json.decode(text, type=Call)
    except msgspec.ValidationError as error:
        raise OffbookError("bad-call", str(error), _REPAIR) from None
    except (ValueError, RecursionError) as error:
        raise OffbookError("bad-json", str(error), _REPAIR) from None
    asked = [name for name in _REQUESTS if getattr(call, name) is not None]
    if len(asked) != 1 and (asked or call.to is None):
        raise OffbookError("bad-call", f"the call asks for {len(asked)} things", _REPAIR)
    return call

"""The API as JSON: each call gets one reply, and a bad call leaves the scene as it was."""

from typing import TypeVar

import msgspec
from msgspec.structs import asdict, replace

from offbook.errors import OffbookError
from offbook.story.matching import matched
from offbook.story.protocol.messages import (
    QUALIFIERS,
    VERSION,
    About,
    Call,
    Failure,
    Fault,
    Reply,
    Send,
    Source,
    Start,
)
from offbook.story.scene import Scene
from offbook.story.story import Story
from offbook.story.turn import Turn

C = TypeVar("C", bound=Call)


def decode(text: str | bytes, type_: type[C]) -> C:
    """Return a call that asks for exactly one thing, or raise `bad-json` or `bad-call`."""
    try:
        call = msgspec.json.decode(text, type=type_)
    except msgspec.ValidationError as error:
        raise _bad("bad-call", str(error), type_) from None
    except (ValueError, RecursionError) as error:
        raise _bad("bad-json", str(error), type_) from None
    if (count := len(call.requests)) != 1:
        raise _bad("bad-call", f"the call asks for {count} things", type_)
    return call


def _bad(code: str, cause: str, type_: type[Call]) -> OffbookError:
    names = ", ".join(name for name in type_.__struct_fields__ if name not in QUALIFIERS)
    repair = f'Send one JSON object with one of: {names}. For example {{"say": "hi"}}'
    return OffbookError(code, cause, repair)


def failure(error: OffbookError) -> Failure:
    found = error.diagnostic
    return Failure(Fault(found.code, f"{found.cause}. {found.repair}".rstrip()))


def begin(story: Story, start: Start) -> tuple[Scene, Reply]:
    """Return a new scene, and its opening."""
    scene = story.start(start.player, start.seed, engine=start.engine, locale=start.locale)
    return scene, opening(story, scene)


def opening(story: Story, scene: Scene) -> Reply:
    """Return the first reply of a scene that has just been started or resumed."""
    return replace(reply(scene.opening), protocol=VERSION, about=_about(story, scene))


def reopening(story: Story, scene: Scene) -> Reply:
    """Return the first reply to a game that comes back to a scene. Nothing happens in it."""
    return replace(reply(scene.still()), protocol=VERSION, about=_about(story, scene))


def _about(story: Story, scene: Scene) -> About:
    title = scene.translated(story.settings.title)
    return About(
        title, scene.player, scene.names, scene.verbs, scene.locale, story.locales, story.scenes
    )


def perform(story: Story, scene: Scene, call: Call) -> tuple[Scene, Reply]:
    """Return the scene to go on with, which is another after a load, and the reply.

    If this raises `OffbookError`, nothing has changed.
    """
    if call.load is not None:
        # The locale is the player's setting, which an old save should not undo.
        scene = story.resume(call.load, locale=scene.locale)
        turn, answer = scene.opening, opening(story, scene)
    elif call.locale is not None:
        turn = scene.set_locale(call.locale)
        answer = replace(reply(turn), about=_about(story, scene))
    else:
        turn = _turn(scene, call)
        answer = _with_findings(reply(turn), story, scene, call)
    return scene, replace(answer, why=str(turn.why)) if call.why else answer


def _turn(scene: Scene, call: Call) -> Turn:
    if call.say is not None:
        return scene.say(call.say, call.to)
    if act := call.act:
        return scene.act(act.verb, act.object, act.target or call.to, act.id, act.values)
    if call.choose is not None:
        return scene.choose(call.choose, call.to)
    if call.go is not None:
        return scene.go(call.go)
    if call.enter is not None:
        return scene.enter(call.enter)
    if call.wait is not None:
        return scene.wait(call.wait)
    if call.observe is not None:
        return scene.observe(call.observe)
    if report := call.report:
        return scene.report(report.ok, report.rows, report.reason)
    if change := call.set:
        return scene.set(change.variable, change.value, change.id)
    if call.send is not None:
        sent = Send(call.send) if isinstance(call.send, str) else call.send
        return scene.send(sent.event, *sent.args, to=call.to)
    if call.switch is not None:
        scene.switch(call.switch or None)
    elif call.to is not None and call.kind in ("to", "look"):
        return scene.address(call.to)
    return scene.still()


def _with_findings(answer: Reply, story: Story, scene: Scene, call: Call) -> Reply:
    """Add what a call that only reads has asked for."""
    if call.save:
        return replace(answer, save=scene.save())
    if call.get:
        return replace(answer, value=scene.get(call.get.variable, call.get.id))
    if asked := call.match:
        found = matched(asked.text, asked.options, story.encoder)
        return replace(answer, match=-1 if found is None else found)
    if call.facts is not None:
        return replace(answer, facts=list(scene.facts.named(call.facts)))
    if call.claims:
        return replace(answer, claims=scene.claims)
    if call.look:
        place = asdict(view) if (view := scene.view) else {}
        return replace(answer, things=scene.look(), present=scene.present, **place)
    return answer


def reply(turn: Turn) -> Reply:
    answer = turn.reply.answer if turn.reply else None
    return Reply(
        turn.events,
        turn.menu,
        turn.ended,
        acts=turn.understanding.acts if turn.understanding else [],
        lore=Source(answer.file, answer.line, answer.gives) if answer else None,
        signals=turn.signals,
        tags=turn.tags,
        ending=turn.ending,
        gone=turn.gone,
        note=turn.note,
        refused=turn.refused,
        pending=turn.pending,
    )

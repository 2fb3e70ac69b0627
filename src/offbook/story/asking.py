"""Typed questions: in a scene, and each by itself."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from offbook.character.round import Round
from offbook.character.stage import Stage
from offbook.drama.reactions import Offer
from offbook.errors import OffbookError, unknown
from offbook.facts.store import STORY
from offbook.lore.ask.informants import Informants
from offbook.lore.ask.reply import Reply, surest
from offbook.lore.ask.wording import is_question
from offbook.lore.talk import Answer, MenuItem
from offbook.rules.book import STANDARD_FILE
from offbook.rules.understander import check_length
from offbook.story.menus import WRITTEN
from offbook.story.turn import Turn

NEAR = "near"  # the bin of a menu item that is offered in place of an answer
_EARLIER = 4  # lines that a pronoun can reach back over


def typed_question(stage: Stage, text: str, to: str | None) -> Reply | None:
    """Return the reply of whoever is addressed, or else of whoever here can answer best.

    There is none if the line is no question, or if no one here has any lore.
    """
    runtime, state = stage.company.lore, stage.state
    asked = stage.book.cast.unaddressed(text, to) if to else text
    if not runtime or not is_question(asked + "?" * ("?" in text)):
        return None
    talking = (state.addressed, state.progress.floor)
    here = sorted(stage.present(), key=lambda who: [who != each for each in talking])
    hearers = [who for who in ([to] if to else here) if who in runtime.lore.cast]
    said = (row.text or "" for row in reversed(state.log) if row.kind == "say")
    earlier = list(islice(said, _EARLIER))
    return _reply(stage, runtime, hearers, asked, earlier) if hearers else None


def lore_answer(stage: Stage, reply: Reply | None, offers: Iterable[Offer]) -> Answer | None:
    """Return what lore proposes. "I don't know" gives way to anything better that the story has.

    That is recorded play, or a deflection of the author's for one with no such words of their own.
    """
    runtime = stage.company.lore
    if not reply or not runtime or reply.answer:
        return reply.answer if reply else None
    if stage.part(reply.speaker) in stage.recall.traces.roles:
        return None
    deflections = (offer.reaction for offer in offers if offer.reaction.fallback)
    is_deflected = any(each.place.file != STANDARD_FILE for each in deflections)
    return None if is_deflected and not runtime.voice(reply.speaker).unknown else reply.spoken


def was_heeded(reply: Reply, turn: Turn) -> bool:
    """Whether lore's answer was spoken; or if it had none, whether no reaction took the line."""
    if reply.answer:
        return any(event.line_id == reply.answer.id for event in turn.events)
    return all(decision.goal != "react" for decision in turn.why)


def with_offers(menu: Sequence[MenuItem], reply: Reply | None) -> list[MenuItem]:
    """Put the questions nearest to an unanswered one first, unless a script waits for a choice."""
    if not reply or any(item.bin == WRITTEN for item in menu):
        return list(menu)
    near = {offer.id: replace(offer, bin=NEAR) for offer in reply.offers}
    return [*near.values(), *(item for item in menu if item.id not in near)]


def lone_question(stage: Stage, text: str, to: str | None, has: Iterable[str]) -> Reply:
    """Put a question to anyone whom the player of a new scene, with these tokens, could walk to."""
    runtime, state = stage.company.lore, stage.state
    check_length(text)
    if not runtime:
        repair = "Write what its characters know in lore/*.md."
        raise OffbookError("no-lore", "the story has no lore to ask about", repair)
    state.talk.player = state.player or ""
    runtime.open(state.facts, state.talk)
    Round(stage).director.set_up()
    for token in has:
        if token not in runtime.lore.tokens:
            raise unknown("token", token, runtime.lore.tokens)
        state.facts.add("has", token)
    view = runtime.look(state.facts, state.talk)
    for role in runtime.lore.cast:
        if state.facts.get(role, "place") in [way.id for way in view.ways]:
            state.facts.set(role, "place", state.facts.get(STORY, "place"))
    tellers = [role for role in runtime.lore.cast if role != state.player]
    to = to or stage.book.cast.addressee(text, tellers)
    asked = stage.book.cast.unaddressed(text, to) if to else text
    return _reply(stage, runtime, [to] if to else tellers or [state.player or ""], asked, ())


def _reply(
    stage: Stage, runtime: Informants, hearers: Sequence[str], text: str, earlier: Sequence[str]
) -> Reply:
    facts, talk, discretion = stage.state.facts, stage.state.talk, stage.company.discretion
    return surest(
        runtime.ask(facts, talk, who, text, earlier, discretion.hushed(who, facts, talk))
        for who in hearers
    )

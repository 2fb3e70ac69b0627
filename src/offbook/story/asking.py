"""Typed questions: in a scene, and each by itself."""

from collections.abc import Iterable, Sequence
from itertools import islice

from offbook.character.stage import Stage
from offbook.errors import OffbookError, unknown
from offbook.facts.store import STORY
from offbook.lore.ask.informants import Informants, Reply, surest
from offbook.lore.ask.wording import is_question
from offbook.rules.understander import check_length

_EARLIER = 4  # lines that a pronoun can reach back over


def typed_question(stage: Stage, text: str, to: str | None) -> Reply | None:
    """Return the reply of whoever is addressed, or else of whoever here can answer best.

    There is none if the line is no question, or if no one here has any lore.
    """
    village, state = stage.company.village, stage.state
    asked = stage.book.cast.unaddressed(text, to) if to else text
    if not village or not is_question(asked):
        return None
    talking = (state.addressed, state.progress.floor)
    here = sorted(stage.present(), key=lambda who: [who != each for each in talking])
    hearers = [who for who in ([to] if to else here) if who in village.lore.cast]
    said = (row.text or "" for row in reversed(state.log) if row.kind == "say")
    earlier = list(islice(said, _EARLIER))
    return _reply(stage, village, hearers, asked, earlier) if hearers else None


def lone_question(stage: Stage, text: str, to: str | None, has: Iterable[str]) -> Reply:
    """Put a question to anyone whom the player of a new scene, with these tokens, could walk to."""
    village, state = stage.company.village, stage.state
    check_length(text)
    if not village:
        repair = "Write what its characters know in lore/*.md."
        raise OffbookError("no-lore", "the story has no lore to ask about", repair)
    for token in has:
        if token not in village.lore.tokens:
            raise unknown("token", token, village.lore.tokens)
        state.facts.add("has", token)
    view = village.look(state.facts, state.talk)
    for role in village.lore.cast:
        if state.facts.get(role, "place") in [way.id for way in view.ways]:
            state.facts.set(role, "place", state.facts.get(STORY, "place"))
    tellers = [role for role in village.lore.cast if role != state.player]
    to = to or stage.book.cast.addressee(text, tellers)
    asked = stage.book.cast.unaddressed(text, to) if to else text
    return _reply(stage, village, [to] if to else tellers or [state.player or ""], asked, ())


def _reply(
    stage: Stage, village: Informants, hearers: Sequence[str], text: str, earlier: Sequence[str]
) -> Reply:
    facts, talk, discretion = stage.state.facts, stage.state.talk, stage.company.discretion
    return surest(
        village.ask(facts, talk, who, text, earlier, discretion.hushed(who, facts, talk))
        for who in hearers
    )

"""Typed questions that have no scene."""

from collections.abc import Iterable

from offbook.character import answering, listening
from offbook.character.contest import choose
from offbook.character.round import Round
from offbook.character.sources import cued, lore
from offbook.character.stage import Stage
from offbook.errors import OffbookError, unknown
from offbook.facts.store import STORY
from offbook.lore.ask.informants import Asked
from offbook.lore.ask.reply import Reply
from offbook.rules.understander import check_length


def lone_question(stage: Stage, text: str, to: str | None, has: Iterable[str]) -> Reply:
    """Put a question to anyone whom the player of a new scene, with these tokens, could walk to."""
    informants, state = stage.company.lore, stage.state
    check_length(text)
    if not informants:
        repair = "Write what its characters know in lore/*.md."
        raise OffbookError("no-lore", "the story has no lore to ask about", repair)
    state.talk.player = state.player or ""
    informants.open(state.facts, state.talk)
    Round(stage).director.set_up()
    for token in has:
        if token not in informants.lore.tokens:
            raise unknown("token", token, informants.lore.tokens)
        state.facts.add("has", token)
    informants.settle(state.facts, state.talk)
    ways = [way.id for way in informants.look(state.facts, state.talk).ways]
    for role in informants.lore.cast:
        if state.facts.get(role, "place") in ways:
            state.facts.set(role, "place", state.facts.get(STORY, "place"))
    tellers = [role for role in informants.lore.cast if role != state.player]
    shelves = lore.shelves(stage, [to] if to else tellers) or {to or state.player or "": None}
    utterance = listening.hear(stage, text, shelves.values())
    if utterance.called in shelves and utterance.called:
        shelves = {utterance.called: shelves[utterance.called]}
    inquiry = lore.Inquiry(stage, informants, utterance, shelves)
    bids = inquiry.bids(frozenset(), cued.weigh(stage, None, utterance, shelves).asks)
    answering.weigh(stage, utterance, bids)
    # Nobody could answer a question back.
    answers = [each for each in inquiry.candidates(bids) if each.source == lore.ANSWER]
    for winner, proposal in choose(answers, lambda _: None).winners:
        if answer := proposal.answer:
            question = " ".join(utterance.parts[min(winner.parts)].words)
            return Reply(answer.speaker, question, answer.text, answer, round(winner.chance, 3))
    who = next(iter(shelves))
    unsure = informants.unknown(Asked(state.facts, state.talk, who), utterance.parse.words)
    return inquiry.no_answer(bids, 0 if utterance.parts else None) or Reply(who, text, unsure)

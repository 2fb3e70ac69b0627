"""A script's written choices."""

from dataclasses import dataclass
from typing import NamedTuple

from offbook.character.contest import Candidate, Claim
from offbook.character.decisions import Decision, Proposal
from offbook.character.stage import Stage
from offbook.drama.director import Director
from offbook.drama.reactions import Offer
from offbook.hearing.utterance import Utterance
from offbook.words.tokens import tokenize


class Choice(NamedTuple):
    offer: Offer
    text: str
    tags: tuple[str, ...]


@dataclass(kw_only=True, eq=False)
class Chosen(Candidate):
    director: Director
    offer: Offer

    def propose(self) -> Proposal:
        return Proposal()

    def perform(self, proposal: Proposal, decision: Decision) -> None:
        self.director.take(self.offer)


def on_offer(stage: Stage, director: Director) -> dict[str, Choice]:
    """Return the written choices that are open and tell no secret, by id."""
    state, found = stage.state, {}
    for offer in director.choices():
        if variant := offer.reaction.text:
            text = director.wording(variant, offer.bindings)
            if not stage.company.discretion.objection(text, "", state.facts, state.talk):
                found[variant.id] = Choice(offer, text, variant.tags)
    return found


def typed(stage: Stage, director: Director, utterance: Utterance) -> Chosen | None:
    """Return the choice whose very words were typed."""
    parse = utterance.parse
    spellings = parse.words, [*map(parse.as_typed, range(len(parse)))]
    for choice in on_offer(stage, director).values() if parse.words else ():
        if tokenize(choice.text) in spellings:
            return Chosen(
                source="choose",
                claim=Claim.OUTRIGHT,
                chance=1,
                parts=frozenset(range(len(utterance.parts))),
                is_criticised=False,
                director=director,
                offer=choice.offer,
            )
    return None

"""A script's written choices."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from offbook.character.contest import Candidate, Claim
from offbook.character.decisions import Decision, Proposal
from offbook.character.sources.acts import Heard
from offbook.character.stage import Stage
from offbook.drama.director import Director
from offbook.drama.examples import filled
from offbook.drama.reactions import PAUSE, YES_OR_NO, Offer
from offbook.drama.script import ANYTHING, DEALINGS, SAYS
from offbook.events import Event
from offbook.hearing.choices import meant_choice, spelled
from offbook.hearing.hearer import FORMAL_ACTS, says_no_more
from offbook.hearing.parts import whole_of
from offbook.hearing.utterance import Utterance
from offbook.rules.understanding import Act
from offbook.words.spelling import Speller
from offbook.words.tokens import plain_words

_OVER_ACT = 0.8  # the chance at which "ok, I'll stay" means the choice, and not `on Agree`


class Choice(NamedTuple):
    offer: Offer
    text: str
    tags: tuple[str, ...]


@dataclass(kw_only=True, eq=False)
class Chosen(Candidate):
    director: Director
    offer: Offer
    meant: Event | None = None  # the choice's own words, for `why`, if others were typed

    def propose(self) -> Proposal:
        return Proposal(self.meant, self.chance)

    def perform(self, proposal: Proposal, decision: Decision) -> Decision | None:
        self.director.take(self.offer)
        return decision if self.meant else None


def on_offer(stage: Stage, director: Director) -> dict[str, Choice]:
    """Return the written choices that are open and tell no secret, by id."""
    state, found = stage.state, {}
    for offer in director.choices():
        if variant := offer.reaction.text:
            text = director.wording(variant, offer.bindings)
            if not stage.company.discretion.objection(text, "", state.facts, state.talk):
                found[variant.id] = Choice(offer, text, variant.tags)
    return found


def typed(
    stage: Stage, director: Director, utterance: Utterance, heard: Mapping[Act, Heard], rival: float
) -> Chosen | None:
    """Return the choice that a line means. `rival` is the chance of its likeliest other meaning."""
    parse = utterance.parse
    if not (menu := [*on_offer(stage, director).values()] if parse.words else []):
        return None
    chosen = partial(
        Chosen,
        source="choose",
        parts=frozenset(range(len(utterance.parts))),
        is_criticised=False,
        director=director,
    )
    spellings = [spelled(parse.text), spelled(" ".join(parse.words))]
    if exact := next((each for each in menu if spelled(each.text) in spellings), None):
        return chosen(claim=Claim.OUTRIGHT, chance=1, offer=exact.offer)
    if any(part.is_claimed for part in utterance.parts):
        return None
    cue, hearer = stage.company.cues.cue, stage.company.hearer
    cues = [
        [cue(each.text), *(cue(filled(name, {})) for name in each.offer.reaction.examples)]
        for each in menu
    ]
    speller = _speller(hearer.speller, *(each.text for each in menu))
    number, chance = meant_choice(whole_of(hearer.parse(parse.text, speller), hearer.encoder), cues)
    if number is None or chance < rival:
        return None
    choice = menu[number]
    if _is_answered(stage, director, utterance, heard, choice, chance):
        return None
    line = Event(kind="say", role=stage.state.player, text=choice.text)
    return chosen(claim=Claim.OUTRIGHT, chance=chance, offer=choice.offer, meant=line)


def _is_answered(
    stage: Stage,
    director: Director,
    utterance: Utterance,
    heard: Mapping[Act, Heard],
    choice: Choice,
    chance: float,
) -> bool:
    """Whether a reaction has a better claim than a choice that the line only seems to mean."""
    is_formula = all(map(says_no_more, utterance.parts))
    named = {each.thing for each in utterance.mentions if not each.is_implied}
    others = named.difference(stage.company.hearer.things_in(choice.text))
    earned = [(x.act, x.args) for x, each in heard.items() if each.claim >= Claim.EARNED]
    for name, args in [*earned, (ANYTHING, (utterance.text,))]:
        for offer in director.would_answer((name, args)):
            if offer.reaction.priority > 0 or name == SAYS:
                return True
            if offer.reaction.fallback or name in (ANYTHING, *FORMAL_ACTS - {*DEALINGS.values()}):
                continue
            is_rival = offer.scope == PAUSE or name not in (*YES_OR_NO, *DEALINGS.values())
            # An example has a chance of its own, which the choice has beaten already.
            is_doubtful = chance < _OVER_ACT and name not in stage.book.examples
            if is_rival and (is_formula or is_doubtful):
                return True
            if name in DEALINGS.values() and args[0] in others:  # "make it a rope"
                return True
    return False


@lru_cache(64)
def _speller(story: Speller, *choices: str) -> Speller:
    return story.preferring(word for each in choices for word in plain_words(each))

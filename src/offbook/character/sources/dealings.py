"""The acts that need no rule: dealing in things, and giving a number, a name or a password."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from offbook.character.contest import Claim
from offbook.character.stage import Stage
from offbook.drama.script import DEALINGS, GIVE, INTRODUCE, NUMBER, OFFER_AMOUNT, SAYS, SHOW
from offbook.facts.store import Atom
from offbook.hearing.hearer import is_read
from offbook.hearing.utterance import Dealt, Utterance
from offbook.rules.understanding import Act
from offbook.syntax.introductions import name_given
from offbook.syntax.stances import STANCE_CHANCE, Mention
from offbook.words.numbers import find_numbers
from offbook.words.stems import content

_BESIDE_A_NUMBER = 1  # words that are more than grammar, in a line that is only a number


class Dealing(NamedTuple):
    act: Act
    part: int
    claim: Claim | None  # none, if lore has first refusal of it
    chance: float = STANCE_CHANCE


def dealings(stage: Stage, utterance: Utterance, expected: Container[str]) -> Iterator[Dealing]:
    """Yield them in the order of the line. `expected` are those that the pause is waiting for."""
    heeded, parse = stage.company.unruled, utterance.parse
    if not heeded or not utterance.parts:
        return
    if SAYS in heeded:
        typed = [*map(parse.as_typed, range(len(parse)))]  # a password is not mended
        for start, _, phrase in stage.book.passwords.find(typed):
            yield Dealing(Act(SAYS, (phrase,)), utterance.part_at(start), Claim.OUTRIGHT, 1)
    is_asked = INTRODUCE in expected and not all(map(is_read, utterance.parts))
    if INTRODUCE in heeded and (name := name_given(parse, is_asked)):
        yield Dealing(Act(INTRODUCE, (name,)), 0, Claim.EARNED)
    dealt = utterance.dealt
    for mention in dealt.mentions if dealt else ():
        part, act = utterance.part_at(mention.start), act_of(mention, heeded)
        if act and not utterance.parts[part].is_claimed:
            claim = None if mention.stance == "asked" else Claim.EARNED
            yield Dealing(Act(act, (mention.thing, mention.count)), part, claim, mention.chance)
    numbers = [*find_numbers(parse.words)][-1:]
    rest = [
        word for at, word in enumerate(parse.words) if numbers and at not in range(*numbers[0][:2])
    ]
    is_alone = len(content(rest)) <= _BESIDE_A_NUMBER and not parse.negations
    if dealt and (offer := dealt.offer) and OFFER_AMOUNT in heeded:
        act_ = Act(OFFER_AMOUNT, (offer.count, offer.thing, _how_many(stage, dealt, offer.thing)))
        yield Dealing(act_, utterance.part_at(offer.start), Claim.EARNED, offer.chance)
    elif numbers and is_alone and OFFER_AMOUNT in expected and numbers[0][2] > 0:
        thing = next(reversed(stage.state.conversation.things), "")
        yield Dealing(
            Act(OFFER_AMOUNT, (numbers[0][2], thing, _how_many(stage, dealt, thing))),
            0,
            Claim.EARNED,
        )
    for start, _, value in numbers if NUMBER in heeded else ():
        if is_alone or (NUMBER in expected and not parse.negations):
            yield Dealing(Act(NUMBER, (value,)), utterance.part_at(start), Claim.EARNED)


def act_of(mention: Mention, heeded: Container[str]) -> str | None:
    """Return the act that a mention is, if it is heeded. To hand a thing over is to show it too."""
    act = DEALINGS.get(mention.stance)
    act = SHOW if act == GIVE and GIVE not in heeded else act
    return act if act in heeded else None


def _how_many(stage: Stage, dealt: Dealt | None, thing: Atom) -> int | float:
    """Return the count that an offer is for: this line's, or else the last that was given."""
    named = [x.count for x in (dealt.mentions if dealt else ()) if x.thing == thing]
    return named[-1] if named else stage.state.conversation.counts.get(str(thing), 1)

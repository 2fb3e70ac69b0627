"""Which discourse acts the script is told of, and how strong a claim each has."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from offbook.character.contest import SURE, Bid, Claim
from offbook.character.sources.dealings import Dealing, dealings
from offbook.character.sources.examples import Meant
from offbook.character.stage import Stage
from offbook.drama.director import Director
from offbook.drama.reactions import Offer
from offbook.hearing.acts import ActOdds
from offbook.hearing.hearer import FORMAL_ACTS, is_read
from offbook.hearing.utterance import Part, Utterance
from offbook.rules.book import STANCE_ACTS
from offbook.rules.understanding import Act
from offbook.syntax.stances import STANCE_CHANCE

_PLAIN = 4.0  # the least odds of an act whose rule read the whole part, or whose example was typed
_LIKELY = 0.12  # above this, an act that a rule found is right more often than not
# A few examples accept many stray lines, so a taught act always needs some chance of its own.
_ASKED_FOR, _UNRIVALLED = 0.06, 0.25


class Heard(NamedTuple):
    claim: Claim
    chance: float
    parts: frozenset[int]


def bids(stage: Stage, utterance: Utterance, ordered: Container[int]) -> list[Bid[ActOdds]]:
    """Return the odds of the standard and taught acts, if the story has anything to weigh."""
    acts, (mentions, offers) = stage.company.acts, utterance.dealt or ((), ())
    done = (*offers, *(each for each in mentions if each.stance in ("sold", "returned")))
    dealing = {utterance.part_at(each.start) for each in done}
    return [
        Bid(number, each, _odds(each, part, number in ordered or number in dealing), each.evidence)
        for number, part in enumerate(utterance.parts)
        if acts and not part.is_claimed and not acts.is_settled(part)
        for each in acts.odds(part, stage.state.rules.beat)
    ]


def heard_acts(
    stage: Stage,
    director: Director,
    utterance: Utterance,
    weighed: Sequence[Bid[ActOdds]],
    examples: Sequence[Bid[Meant]],
    left: Sequence[float],
) -> dict[Act, Heard]:
    """Return the acts that reactions may answer. `left` is each part's chance of being no bid."""
    heard: dict[Act, Heard] = {}

    def hear(act: Act, part: int, claim: Claim, chance: float) -> None:
        earlier = heard.get(act, Heard(claim, chance, frozenset()))
        heard[act] = Heard(*max(earlier[:2], (claim, chance)), earlier.parts | {part})

    beat = stage.state.rules.beat
    pause, bidden = director.stack.pause, {(bid.part, bid.meaning.act) for bid in weighed}
    expected = {
        name
        for each in (pause.reactions if pause else ())
        for t in each.triggers
        for name in t.stimuli
    }
    meant = {bid.part: bid for bid in examples if bid.chance >= SURE}
    found = [each for each in dealings(stage, utterance, expected) if each.part not in meant]
    found += [
        Dealing(act, at, Claim.EARNED, bid.chance)
        for at, bid in meant.items()
        for act in bid.meaning.acts
    ]
    for act, at, claim, chance in sorted(found, key=lambda each: each.part):
        chance = chance if claim else left[at]
        hear(act, at, claim or Claim.of(chance, Claim.STANDBY), chance)
    dealt = {each.thing for each in utterance.dealt.mentions} if utterance.dealt else set()
    own_acts = utterance.understanding.own_acts
    for number, part in enumerate(utterance.parts):
        for act in part.acts:
            if act in own_acts:
                hear(act, number, Claim.OUTRIGHT, 1)
            elif act.act in STANCE_ACTS and act.args[0] in dealt:
                continue
            elif act.act in STANCE_ACTS and act.act not in FORMAL_ACTS:
                hear(act, number, Claim.EARNED, STANCE_CHANCE)
            elif (number, act) not in bidden:
                hear(act, number, Claim.of(left[number], Claim.STANDBY), left[number])
    # "Same again" is like no example, but it is the order that the examples show.
    listener = stage.company.hearer.listener
    for mention in utterance.mentions:
        is_again = mention.is_implied and mention.stance == "wanted"
        if listener and is_again and (order := listener.order_of(mention.thing, beat)):
            hear(order, utterance.part_at(mention.start), Claim.EARNED, STANCE_CHANCE)
    for bid in weighed:
        act, verdict = bid.meaning.act, bid.meaning.verdict
        is_given = verdict.accepted if verdict else act in utterance.parts[bid.part].acts
        if bid.chance >= SURE:
            hear(act, bid.part, Claim.EARNED, bid.chance)
        elif is_given and bid.chance >= _proof(bid, act.act in expected, bool(stage.company.lore)):
            chance = bid.chance + left[bid.part]
            hear(act, bid.part, Claim.of(chance, Claim.STANDBY), chance)
        elif is_given and not verdict and bid.chance >= _LIKELY:
            hear(act, bid.part, Claim.STANDBY, bid.chance)
    return heard


def unanswered(
    weighed: Sequence[Bid[ActOdds]], offers: Sequence[Offer], left: Sequence[float]
) -> list[float]:
    """Return each part's chance of being no bid, or an act that has at most a fallback."""
    triggers = (each.trigger for each in offers if each.trigger and not each.reaction.fallback)
    answered = {name for trigger in triggers for name in trigger.stimuli}
    idle = [bid for bid in weighed if bid.meaning.act.act not in answered]
    return [own + sum(bid.chance for bid in idle if bid.part == n) for n, own in enumerate(left)]


def _proof(bid: Bid[ActOdds], is_expected: bool, has_lore: bool) -> float:
    """Return the chance that an act needs, once a rule has found it or its examples accept it.

    It needs less if a character has just asked for it, or if no lore could have been meant.
    """
    if has_lore and not is_expected:
        return SURE
    if not bid.meaning.verdict:
        return 0
    return _ASKED_FOR if is_expected else _UNRIVALLED


def _odds(each: ActOdds, part: Part, is_order: bool) -> float:
    evidence, is_all_read = each.evidence, is_read(part) or part.mood == "formula"
    if evidence.get("is an example") or (is_all_read and evidence.get("by rule")):
        return max(each.odds, _PLAIN)
    # "I'm starving, bring me the steak" is an order first, unless the act is one too.
    is_one_too = any(each.act.args) and evidence["same mood"] >= 1 / 3
    # Meaning cannot tell "you're not brave" from "you're brave".
    is_denied = each.act.act == "DAPraise" and part.is_negated
    if (is_denied or (is_order and not is_one_too)) and not evidence.get("by rule"):
        return min(each.odds, -_PLAIN)
    return each.odds

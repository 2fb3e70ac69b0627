"""A second look, by meaning, at whether a line asks for a thing. Rules have had the first."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.evidence import Evidence, of_part, scale
from offbook.hearing.utterance import Utterance
from offbook.syntax.grammar import is_past
from offbook.syntax.purposes import purpose_of
from offbook.syntax.stances import Mention, Thing
from offbook.words.chat import in_full
from offbook.words.encoder import Encoder, unit

AGAIN, THAT = "again", "that"

_ANY_THING = "item"  # stands for each name, so that what is said of a thing counts, and not which
# The log odds that overrule. Plain orders are the commonest, and rules are seldom wrong on those.
_PROMOTES, _DEMOTES = 0.6, 1.2
_IMPLIES = 0.5
_LATEST = 0.08  # cosine: the lead of the thing that came up last
_VERDICT = re.compile(r"(that|this|it|those|these|they) (is|was|are|were)\b")


def reconsidered(
    utterance: Utterance,
    encoder: Encoder,
    is_ware: Callable[[Thing], bool],
    served: Sequence[Thing],
    topics: Sequence[Thing],
) -> list[Mention]:
    """Return a line's mentions, with those of wares weighed again. The latest things come last."""
    mentions = utterance.mentions
    if all(each.is_implied for each in mentions):
        things = {AGAIN: [*filter(is_ware, served)], THAT: [*filter(is_ware, topics)]}
        found = mentions or _implied(utterance, things)
        return [_likest(found[0], things[AGAIN], utterance, encoder)] if len(found) == 1 else found
    if not any(_is_open(each) and is_ware(each.thing) for each in mentions):
        return mentions
    rows, meanings = mention_evidence(utterance, encoder)
    odds = scale("wishes", True).weigh_each(rows, meanings)[:, 0].tolist()
    return [
        _overruled(each, own) if _is_open(each) and is_ware(each.thing) else each
        for each, own in zip(mentions, odds, strict=True)
    ]


def mention_evidence(utterance: Utterance, encoder: Encoder) -> tuple[list[Evidence], Floats]:
    """Return what the rules made of each mention, and the meaning of its place in the line."""
    parse, mentions = utterance.parse, utterance.mentions
    words = ["thing" if word == _ANY_THING else word for word in parse.words]
    named = sorted((each for each in mentions if not each.is_implied), key=lambda x: x.start)
    for each in reversed(named):
        words[each.start : each.end] = [_ANY_THING]
    meaning = encoder.encode(" ".join(in_full(words)) + "?" * ("?" in parse.text))
    places = (at for at, word in enumerate(meaning.words) if word == _ANY_THING)
    state_of = {each: meaning.states[at] for each, at in zip(named, places, strict=False)}
    rows = []
    for each in mentions:
        clause, stance = parse.clause_at(each.start), each.stance
        others = (other.stance for other in mentions if other is not each)
        own = [
            stance,
            f"{stance} in {purpose_of(parse, clause, range(each.start, each.end))}",
            f"{stance} and {clause.mood}",
            *(f"{stance} beside {other}" for other in others),
        ]
        lead = parse.forms[clause.start : each.start]  # "I had tea", but not "tea made with milk"
        is_past_led = {"has a past": "did" in lead or any(map(is_past, lead))}
        part = utterance.parts[utterance.part_at(each.start)]
        rows.append(of_part(part) | is_past_led | dict.fromkeys(own, 1))
    return rows, unit(np.array([state_of.get(each, meaning.vector) for each in mentions]))


def _is_open(mention: Mention) -> bool:
    return not (mention.is_ruled or mention.is_implied or mention.stance == "declined")


def _overruled(mention: Mention, odds: float) -> Mention:
    if mention.stance == "wanted":
        return mention._replace(stance="named") if odds < -_DEMOTES else mention
    return mention._replace(stance="wanted") if odds > _PROMOTES else mention


def _likest(
    mention: Mention, served: Sequence[Thing], utterance: Utterance, encoder: Encoder
) -> Mention:
    """After tea and then a salad, "more in my cup" is tea."""
    meaning = utterance.parts[utterance.part_at(mention.start)].meaning
    if len(served) < 2 or mention.thing != served[-1] or mention.is_ruled or not meaning:
        return mention
    vectors = np.array([encoder.encode(str(each).lower()).vector for each in served])
    likeness = vectors @ meaning.vector
    likeness[-1] += _LATEST
    return mention._replace(thing=served[int(likeness.argmax())])


def _implied(utterance: Utterance, things: dict[str, list[Thing]]) -> list[Mention]:
    """Return what a line asks for without naming it, in words that rules do not know."""
    for part in utterance.parts[-1:] if any(things.values()) else ():
        odds = np.exp([*scale("references", True).weigh([of_part(part)], part)[0], 0])
        again, that, _ = (odds / odds.sum()).tolist()
        meant = things[AGAIN if again > that else THAT]
        # "That's perfect" takes what is offered, but only judges what has been served.
        is_served = meant[-1:] == things[AGAIN][-1:]
        is_verdict = is_served and (again <= that or _VERDICT.match(part.text))
        is_denied = utterance.parse.verdict is False or part.is_negated
        if meant and again + that >= _IMPLIES and not (is_verdict or is_denied or part.is_claimed):
            span = part.positions[0], part.positions[-1] + 1
            return [Mention(meant[-1], "wanted", 1, *span, is_implied=True)]
    return []

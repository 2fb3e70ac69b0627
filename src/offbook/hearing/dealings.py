"""What a line does with a script's things: orders, shows, sells or returns them, or offers a sum.

Rules alone read orders well, but there are too many ways to do the rest, so a fitted scale weighs
the rules' reading with the words around each thing and with their meaning.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.counting import count_of, readings
from offbook.hearing.evidence import scale
from offbook.hearing.site_evidence import evidence
from offbook.hearing.sites import (
    OFFERED,
    RECOUNTED,
    Counter,
    Kind,
    Recent,
    Site,
    other_nouns,
    sites,
)
from offbook.hearing.utterance import Dealt, OfferedSum, Part
from offbook.syntax.parse import Parse
from offbook.syntax.references import PORTIONS
from offbook.syntax.stances import Mention, Stance, Thing
from offbook.words.numbers import find_numbers

STANCES: tuple[Stance, ...] = (
    *("named", "wanted", "declined", "asked"),
    *("shown", "given", "sold", "returned"),
)
OUTCOMES = (*STANCES, RECOUNTED, OFFERED)

ALLOWED: Mapping[Kind, Sequence[str]] = {
    "name": OUTCOMES[:-1],
    "reference": OUTCOMES[:-1],
    "number": ("named", "wanted", OFFERED),  # it is "wanted" if it counts a thing
}
# The chance that each needs. A guess at what "it" means is more often wrong.
BARS: Mapping[Kind, float] = {"name": 0.6, "reference": 0.7, "number": 0.65}
_ASKING = 0.05  # less will do for a question, since answering one changes nothing
_UNHEEDED = 1.0


class _Judged(NamedTuple):
    site: Site
    outcome: str
    chance: float


def dealt(parts: Sequence[Part], mentions: Sequence[Mention], counter: Counter) -> Dealt:
    """`mentions` are the rules' reading of each name in the line."""
    if not (found := [*sites(parts, mentions, counter)]):
        return Dealt([], [])
    rows, meanings = evidence(found, mentions, counter)
    odds = scale("dealings", bool(parts[0].encoder)).weigh_each(rows, meanings)
    # Nobody gives evidence to a grocer, so what a script does not heed is less likely.
    unheeded = [each in STANCES[1:] and each not in counter.heeded for each in OUTCOMES[1:]]
    return decided(found, odds - _UNHEEDED * np.array(unheeded), counter)


def decided(found: Sequence[Site], odds: Floats, counter: Counter) -> Dealt:
    """`odds` are those of each outcome but the first, at each site."""
    judged = [_judged(site, own) for site, own in zip(found, odds, strict=True)]
    sums = [x.site.mention._replace(chance=x.chance) for x in judged if x.outcome == OFFERED]
    countable = [each.site for each in judged if each.outcome != OFFERED]
    is_swap = any(x.site.kind == "name" and x.outcome == "wanted" for x in judged)
    done: list[Mention] = []
    undone: list[Mention] = []
    for site, outcome, chance in _one_each(judged):
        if outcome == RECOUNTED and site.mention.stance == "declined" and is_swap:
            outcome = "declined"  # "change the rum to two hooks"
        count = count_of(readings(site, outcome, countable, counter))
        stance = "wanted" if outcome == RECOUNTED else STANCES[OUTCOMES.index(outcome)]
        mention = site.mention._replace(stance=stance, count=count, chance=chance)
        if outcome == RECOUNTED and mention.thing in counter.served:
            undone.append(mention._replace(stance="declined"))
        # In "a rope instead", the old order is taken back first.
        (undone if stance == "declined" and mention.is_implied else done).append(mention)
    done.sort(key=lambda each: each.start)
    offers: dict[Thing, OfferedSum] = {}
    for each in sorted(sums if OFFERED in counter.heeded else (), key=lambda each: each.chance):
        priced = _priced(each.start, done, found[0].part.parse, counter)
        is_one = len(priced) == 1 and priced[0].stance not in ("sold", "returned")
        offer = OfferedSum(each.count, priced[0] if is_one else None, each.start, each.chance)
        offers[priced[0].thing if priced else ""] = offer
        # "Three lamps for 16" must not also buy them at the full price.
        done = [
            x._replace(stance="named") if x in priced and x.stance == "wanted" else x for x in done
        ]
    return Dealt([*undone, *done], sorted(offers.values(), key=lambda each: each.start))


def _judged(site: Site, odds: Floats) -> _Judged:
    shares = np.exp([0, *odds.clip(-30, 30)]) * [each in ALLOWED[site.kind] for each in OUTCOMES]
    shares /= shares.sum()
    best = int(shares.argmax())
    if site.kind != "number" and OUTCOMES[best] in ("wanted", RECOUNTED):  # either is an order
        shares[best] = shares[OUTCOMES.index("wanted")] + shares[OUTCOMES.index(RECOUNTED)]
    if site.at is None and OUTCOMES[best] in ("wanted", RECOUNTED) and _wants_another(site.part):
        best = 0
    bar = BARS[site.kind] - _ASKING * (OUTCOMES[best] == "asked")
    return _Judged(site, OUTCOMES[best] if shares[best] >= bar else "named", float(shares[best]))


def _wants_another(part: Part) -> bool:
    """Whether it asks for what the story does not know: "I'll take a horse", but not "a bottle"."""
    nouns = other_nouns(part, ("a", "an", "some"))
    return bool(nouns) and PORTIONS.isdisjoint(part.stems)


def _one_each(judged: Sequence[_Judged]) -> list[_Judged]:
    """Keep what is last done with each thing, and prefer that to asking about it or naming it."""
    found: dict[Thing, _Judged] = {}
    weights = {"named": 0, "asked": 1}
    for each in sorted(judged, key=lambda each: weights.get(each.outcome, 2)):
        if each.site.kind == "name" or (each.site.kind == "reference" and each.outcome != "named"):
            found[each.site.mention.thing] = each
    return list(found.values())


def _priced(at: int, done: Sequence[Mention], parse: Parse, counter: Counter) -> list[Mention]:
    """A sum is for the things in its own clause, or else for those being talked of."""
    kept, clause = [each for each in done if each.stance != "declined"], parse.clause_at(at)
    own = [each for each in kept if clause.start <= each.start < clause.end]
    numbers = [x for x in find_numbers(parse.words) if clause.start <= x[0] < clause.end]
    if parse.form(at + 1) in ("for", "on"):  # "ten for the case and two for the hat"
        end = next((start for start, *_ in numbers if start > at + 2), len(parse))
        own = [each for each in own if at < each.start < end] or own
    earlier = [each for each in kept if each.start < at]
    topics = [x for x in counter.in_view if all(each.thing != x for each in done)]
    counts = [count for start, _, count in numbers if start != at]  # "40 for ten of those"
    in_mind = []
    for thing in topics if "both" in parse.forms else topics[-1:]:
        last = counter.last(thing) or Recent(thing, "named", 1)
        in_mind.append(Mention(thing, last.stance, counts[0] if counts else last.count))
    return own or earlier or in_mind or kept

"""What a line does with a script's things: orders, shows, sells or returns them, or offers a sum.

Rules alone read orders well, but there are too many ways to do the rest, so a fitted scale weighs
the rules' reading with the words around each thing and with their meaning.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.counting import count_of, readings
from offbook.hearing.evidence import scale
from offbook.hearing.offers import with_offers
from offbook.hearing.site_evidence import evidence
from offbook.hearing.sites import (
    OFFERED,
    RECOUNTED,
    Counter,
    Kind,
    Site,
    other_nouns,
    sites,
)
from offbook.hearing.utterance import Dealt, Part
from offbook.syntax.references import PORTIONS
from offbook.syntax.stances import STANCE_CHANCE, Mention, Stance, Thing
from offbook.words.function_words import word_set
from offbook.words.numbers import is_number
from offbook.words.stems import singulars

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
# Slips in these are mended, since a deal turns on them.
VOCABULARY = """instead actually cancel change forget meant another more both each refund return
    back money sell selling buy price prices cost costs much many stock offer take give want need"""
_INSTEAD = re.compile(r"\binstead\b(?! of)")
_ONLY_NO = word_set("no nope nah thanks thank you")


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
    is_swap = any(x.site.kind == "name" and x.outcome == "wanted" for x in judged)
    judged = [_checked(x, is_swap, counter) if x.site.kind == "reference" else x for x in judged]
    countable = [each.site for each in judged if each.outcome != OFFERED]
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
    done = [*undone, *sorted(done, key=lambda each: each.start)]
    sums = [x.site.mention._replace(chance=x.chance) for x in judged if x.outcome == OFFERED]
    if sums and OFFERED in counter.heeded:
        return with_offers(done, sums, found[0].part.parse, counter)
    return Dealt(done, [])


def _judged(site: Site, odds: Floats) -> _Judged:
    shares = np.exp([0, *odds.clip(-30, 30)]) * [each in ALLOWED[site.kind] for each in OUTCOMES]
    shares /= shares.sum()
    best = int(shares.argmax())
    if site.kind != "number" and OUTCOMES[best] in ("wanted", RECOUNTED):  # either is an order
        shares[best] = shares[OUTCOMES.index("wanted")] + shares[OUTCOMES.index(RECOUNTED)]
    bar = BARS[site.kind] - _ASKING * (OUTCOMES[best] == "asked")
    return _Judged(site, OUTCOMES[best] if shares[best] >= bar else "named", float(shares[best]))


def _checked(judged: _Judged, is_swap: bool, counter: Counter) -> _Judged:
    """A sale or a refund of a thing that is not named is too costly to leave to the scale alone."""
    site, outcome, _ = judged
    parse, thing = site.part.parse, site.mention.thing
    is_latest = bool(counter.recent) and thing == counter.recent[-1].thing
    is_bought = bool((last := counter.last(thing)) and last.stance == "wanted")
    if is_swap and is_latest and is_bought and _INSTEAD.search(parse.between(0, len(parse))):
        return _Judged(site, "declined", STANCE_CHANCE)
    is_idle = outcome in ("wanted", RECOUNTED) and _wants_another(site)
    if outcome == "declined" and site.at is None:
        is_idle = is_swap and not is_latest
        # "No, thanks" may only answer "Anything else?".
        is_idle |= is_bought and _ONLY_NO.issuperset(parse.forms)
    return judged._replace(outcome="named") if is_idle else judged


def _wants_another(site: Site) -> bool:
    """Whether it asks for what the story does not know: "two horses", but not "two bottles"."""
    part, word = site.part, "" if site.at is None else site.part.parse.form(site.at)
    nouns = other_nouns(part, [word] if word else ["a", "an", "some"])
    if word:
        nouns = [each for each in nouns if is_number(word) and len(singulars(each)) > 1]
    return bool(nouns) and PORTIONS.isdisjoint(part.stems)


def _one_each(judged: Sequence[_Judged]) -> list[_Judged]:
    """Keep what is last done with each thing, and prefer that to asking about it or naming it."""
    found: dict[Thing, _Judged] = {}
    weights = {"named": 0, "asked": 1}
    for each in sorted(judged, key=lambda each: weights.get(each.outcome, 2)):
        if each.site.kind == "name" or (each.site.kind == "reference" and each.outcome != "named"):
            found[each.site.mention.thing] = each
    return list(found.values())

"""What a line does with a script's things: orders, shows, sells or returns them, or offers a sum.

Rules alone read orders well, but there are too many ways to do the rest, so a fitted scale weighs
the rules' reading with the words around each thing and with their meaning.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.evidence import scale
from offbook.hearing.site_evidence import evidence
from offbook.hearing.sites import Counter, Kind, Site, sites
from offbook.hearing.utterance import Dealt, Part
from offbook.syntax.stances import Mention, Stance, Thing, settled

# "Recounted" is "make that three", which takes an order back and gives it again.
RECOUNTED, OFFERED = "recounted", "offered"
STANCES: tuple[Stance, ...] = (
    *("named", "wanted", "declined", "asked"),
    *("shown", "given", "sold", "returned"),
)
OUTCOMES = (*STANCES, RECOUNTED, OFFERED)

ALLOWED: Mapping[Kind, Sequence[str]] = {
    "name": OUTCOMES[:-1],
    "reference": OUTCOMES[:-1],
    "replacement": ("named", "declined"),
    "number": ("named", "wanted", OFFERED),  # it is "wanted" if it counts a thing
}
# The chance that each needs. A guess at what "it" means is more often wrong.
BARS: Mapping[Kind, float] = {"name": 0.6, "reference": 0.7, "replacement": 0.7, "number": 0.7}

_ASKS = 0.55  # is enough for a question, since answering one changes nothing

_UNHEEDED = 1.0


def dealt(parts: Sequence[Part], mentions: Sequence[Mention], counter: Counter) -> Dealt:
    """`mentions` are the rules' reading of each name in the line."""
    if not (found := [*sites(parts, mentions, counter)]):
        return Dealt([], None)
    rows, meanings = evidence(found, mentions, counter)
    odds = scale("dealings", bool(parts[0].encoder)).weigh_each(rows, meanings)
    # Nobody gives evidence to a grocer, so what a script does not heed is less likely.
    unheeded = [each in STANCES[1:] and each not in counter.heeded for each in OUTCOMES[1:]]
    return decided(found, odds - _UNHEEDED * np.array(unheeded), counter)


def decided(found: Sequence[Site], odds: Floats, counter: Counter) -> Dealt:
    """`odds` are those of each outcome but the first, at each site."""
    judged = [(site, *_outcome(site, own)) for site, own in zip(found, odds, strict=True)]
    # In "I'll take 15", the number is a count or a sum, whichever is surer.
    counting = {x.at: p for x, outcome, p in judged if x.kind == "reference" and outcome != "named"}
    judged = [
        (site, "wanted" if outcome == OFFERED and counting.get(site.at, 0) > p else outcome, p)
        for site, outcome, p in judged
    ]
    numbers = [(site.mention, outcome) for site, outcome, _ in judged if site.kind == "number"]
    offers = [x.mention._replace(chance=p) for x, outcome, p in judged if outcome == OFFERED]
    named = {x.mention.thing for x, outcome, _ in judged if x.kind == "name" and outcome != "named"}
    done: list[Mention] = []
    undone: list[Mention] = []
    for site, outcome, chance in judged:
        mention = site.mention._replace(chance=chance)
        is_idle = outcome == "named" or bool(offers) or mention.thing in named
        if site.kind == "number" or (site.kind != "name" and is_idle):
            continue
        if outcome == RECOUNTED and site.mention.stance == "declined" and len(named) > 1:
            outcome = "declined"  # "change the rum to two hooks"
        if (outcome == RECOUNTED and mention.thing in counter.served) or site.kind == "replacement":
            undone.append(mention._replace(stance="declined"))
        if site.kind != "replacement":
            stance = "wanted" if outcome == RECOUNTED else STANCES[OUTCOMES.index(outcome)]
            done.append(mention._replace(stance=stance))
    done = _counted(_one_each(done), numbers)
    wanted = {each.thing for each in done if each.stance == "wanted"}
    others = {each.thing for each in done if each.stance != "named"} - wanted
    undone = [each for each in settled(undone) if wanted and each.thing not in others]
    meant = [each.thing for each in done] or counter.topics[-1:] or [""]
    return Dealt([*undone, *done], offers[-1]._replace(thing=meant[0]) if offers else None)


def _outcome(site: Site, odds: Floats) -> tuple[str, float]:
    shares = np.exp([0, *odds.clip(-30, 30)]) * [each in ALLOWED[site.kind] for each in OUTCOMES]
    shares /= shares.sum()
    best = int(shares.argmax())
    if site.kind != "number" and OUTCOMES[best] in ("wanted", RECOUNTED):  # either is an order
        shares[best] = shares[OUTCOMES.index("wanted")] + shares[OUTCOMES.index(RECOUNTED)]
    bar = _ASKS if OUTCOMES[best] == "asked" else BARS[site.kind]
    return OUTCOMES[best] if shares[best] >= bar else "named", float(shares[best])


def _counted(done: Sequence[Mention], numbers: Sequence[tuple[Mention, str]]) -> list[Mention]:
    """No number is both a sum and a count, and a count that stands apart is the only thing's."""
    sums = {each.count for each, outcome in numbers if outcome == OFFERED}
    found = [each._replace(count=1) if each.count in sums else each for each in done]
    spare = [x.count for x, outcome in numbers if outcome == "wanted"]
    active = [n for n, each in enumerate(found) if each.stance not in ("named", "declined")]
    if (
        len(active) == 1
        and spare
        and not found[active[0]].is_implied
        and found[active[0]].count not in spare
    ):
        found[active[0]] = found[active[0]]._replace(count=spare[-1])
    return found


def _one_each(mentions: Sequence[Mention]) -> list[Mention]:
    """Keep what is last done with each thing, and prefer that to asking about it or naming it."""
    found: dict[Thing, Mention] = {}
    for mention in mentions:
        earlier = found.get(mention.thing)
        if not earlier or _weight(mention) >= _weight(earlier):
            is_same = earlier and earlier.stance == mention.stance and mention.count == 1
            found[mention.thing] = earlier if earlier and is_same else mention
    return list(found.values())


def _weight(mention: Mention) -> int:
    return {"named": 0, "asked": 1}.get(mention.stance, 2)

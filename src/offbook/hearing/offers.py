"""What a sum of money that a line offers is for."""

import re
from collections.abc import Sequence

from offbook.hearing.sites import Counter, Recent
from offbook.hearing.utterance import Dealt, OfferedSum
from offbook.syntax.parse import Parse
from offbook.syntax.stances import Mention, Thing
from offbook.words.numbers import find_numbers

_EACH = re.compile(r"(\w+ )?(each|apiece|a piece|per)\b")
_DISCOUNT = re.compile(r"(\w+ )?(off|percent|per cent|discount|less|cheaper)\b")


def with_offers(
    done: Sequence[Mention], sums: Sequence[Mention], parse: Parse, counter: Counter
) -> Dealt:
    """Return all that a line does. "Three lamps for 16" does not also order them at full price."""
    offers: dict[Thing, OfferedSum] = {}
    for each in sorted(sums, key=lambda each: each.chance):
        after = parse.between(each.end, parse.clause_at(each.start).end)
        if _DISCOUNT.match(after) or re.search(rf"{each.count}\s*%", parse.text):
            continue
        priced = _priced(each.start, done, parse, counter)
        is_one = len(priced) == 1 and priced[0].stance not in ("sold", "returned")
        amount = each.count * (priced[0].count if is_one and _EACH.match(after) else 1)
        offer = OfferedSum(round(amount, 9), priced[0] if is_one else None, each.start, each.chance)
        offers[priced[0].thing if priced else ""] = offer
        done = [
            x._replace(stance="named") if x in priced and x.stance == "wanted" else x for x in done
        ]
    return Dealt([*done], sorted(offers.values(), key=lambda each: each.start))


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

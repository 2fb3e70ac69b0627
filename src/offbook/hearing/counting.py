"""How many of a thing a line means: "I bought five and two broke, refund those" is two."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from offbook.hearing.evidence import NO_MEANING, Evidence, scale
from offbook.hearing.sites import RECOUNTED, Counter, Site
from offbook.syntax.stances import Mention
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.plurals import plural_of
from offbook.words.stems import singulars, stem

Count = int | float

_FEWER = re.compile(r"\b(fewer|less|remove|minus|(take|knock) .*(off|away))\b")
_PAIRS = frozenset(["pair", "brace"])
_MULTIPLES = {"half": 0.5, "halve": 0.5, "double": 2, "twice": 2, "triple": 3}


def count_of(readings: dict[Count, Evidence]) -> Count:
    odds = scale("counts", False).weigh_each([*readings.values()], NO_MEANING)
    return [*readings][int(odds.argmax())]


def readings(
    site: Site, outcome: str, found: Sequence[Site], counter: Counter
) -> dict[Count, Evidence]:
    """Return each count that may be meant, with its evidence. No sum of money is in `found`."""
    if (count := _worked_out(site, outcome, found, counter)) and count > 0:
        return {count: {}}
    rows: dict[Count, Evidence] = defaultdict(dict)
    for origin, count, cues in _origins(site, found, counter):
        cues = ["", site.kind, outcome, f"{site.kind} {outcome}", *cues]
        rows[count] |= {f"{origin}: {each}": 1 for each in cues}
    return rows


def _origins(
    site: Site, found: Sequence[Site], counter: Counter
) -> Iterator[tuple[str, Count, Iterable[str]]]:
    parse, mention = site.part.parse, site.mention
    numbers = [each.mention for each in found if each.kind == "number"]
    names = [each.mention for each in found if each.kind == "name" and each is not site]
    line = [f"word {stem(word)}" for word in parse.forms]
    line += [f"after {parse.between(mention.start - n, mention.start)}" for n in (1, 2)]
    line += [f"{min(len(numbers), 3)} numbers", f"{min(len(names), 2)} other names"]
    line += [f"before {parse.form(mention.end)}", f"plural {_is_plural(site)}"]
    yield "one", 1, line
    if mention.count > 1:
        yield "ruled", mention.count, line
    for number in numbers:
        yield "number", number.count, _placed(number, site, numbers, names)
    for first, second in pairwise(numbers):  # "one for me and one for my brother"
        between = [f"over {each}" for each in parse.forms[first.end : second.start]]
        yield "sum", first.count + second.count, [*between, f"then {parse.form(second.end)}"]
    if (last := counter.last(mention.thing)) and last.count > 1:
        yield "as before", last.count, [*line, f"was {last.stance}"]


def _worked_out(site: Site, outcome: str, found: Sequence[Site], counter: Counter) -> Count | None:
    """Return a count that is given by no number, or by a change to the last order."""
    parse, mention = site.part.parse, site.mention
    clause = parse.clause_at(mention.start)
    words = parse.forms[clause.start : clause.end]
    numbers = [
        x.mention
        for x in found
        if x.kind == "number" and clause.start <= x.mention.start < clause.end
    ]
    if outcome == RECOUNTED and (last := counter.last(mention.thing)):
        if factor := next((_MULTIPLES[x] for x in words if x in _MULTIPLES and not numbers), 0):
            return round(last.count * factor)
        if len(numbers) == 1 and _FEWER.search(" ".join(words)) and "to" not in words:
            return last.count - numbers[0].count
    name = str(mention.thing).replace("_", " ")
    lead = words if mention.is_implied else parse.forms[max(mention.start - 3, 0) : mention.start]
    is_both = "both" in lead and _is_plural(site) and not mention.is_implied
    is_pair = not _PAIRS.isdisjoint(lead) and plural_of(name) != name  # not of boots
    return (
        2
        if (is_both or is_pair) and all(parse.form(x.end) not in _PAIRS for x in numbers)
        else None
    )


def _is_plural(site: Site) -> bool:
    return len(singulars(site.part.parse.words[site.mention.end - 1])) > 1


def _placed(
    number: Mention, site: Site, numbers: Sequence[Mention], names: Sequence[Mention]
) -> Iterator[str]:
    parse, mention = site.part.parse, site.mention
    side = "before" if number.start < mention.start else "after"
    side = "itself" if number.start == mention.start else side
    start, end = min(number.end, mention.end), max(number.start, mention.start)
    clause, after = parse.clause_at(number.start), parse.form(number.end)
    flags = {
        "own clause": clause.start <= mention.start < clause.end,
        "past a mark": any(parse.marks[start - 1 : end]),
        "past a name": any(start <= each.start < end for each in names),
        "past a number": any(start <= each.start < end for each in numbers),
        "another's": any(each.count == number.count > 1 for each in names),
        "before another": any(0 <= each.start - number.end < 3 for each in names),
        "the first": number is numbers[0],
        "the last": number is numbers[-1],
        "counts something else": after not in FUNCTION_WORDS
        and all(each.start != number.end for each in (*names, mention))
        and parse.form(number.end + 1) != "of"
        and number.end < clause.end,
        "one": number.count == 1,
        "large": number.count > 12,
        "has a unit": parse.words[number.start][0].isdigit()
        and parse.words[number.start][-1].isalpha(),
    }
    cues = [name for name, holds in flags.items() if holds]
    cues += [f"{min(max(end - start, 0), 6)} away", f"in {clause.mood}"]
    cues += [f"follows {parse.between(number.start - n, number.start)}" for n in (1, 2)]
    cues += [f"leads {parse.between(number.end, number.end + n)}" for n in (1, 2)]
    cues += [f"beside {stem(word)}" for word in parse.forms[clause.start : clause.end]]
    yield from cues
    yield from (f"{site.kind} {side} {each}" for each in ["", *cues])

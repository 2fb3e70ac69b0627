"""What a line does with a script's things: orders, shows, sells or returns them, or offers a sum.

Rules alone read orders well, but there are too many ways to do the rest, so a fitted scale weighs
the rules' reading with the words around each thing and with their meaning.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

import numpy as np

from offbook.arrays import Floats
from offbook.hearing.evidence import Evidence, of_part, scale
from offbook.hearing.utterance import Dealt, Part
from offbook.syntax.grammar import DETERMINERS
from offbook.syntax.parse import Parse
from offbook.syntax.purposes import purpose_of
from offbook.syntax.references import references
from offbook.syntax.stances import Mention, Stance, Thing, corrects, settled, withdraws
from offbook.words.encoder import WIDTH, unit
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.morphology import morphology
from offbook.words.numbers import find_numbers
from offbook.words.plurals import plural_of
from offbook.words.stems import stem

# "Recounted" is "make that three", which takes an order back and gives it again.
RECOUNTED, OFFERED = "recounted", "offered"
STANCES: tuple[Stance, ...] = (
    *("named", "wanted", "declined", "asked"),
    *("shown", "given", "sold", "returned"),
)
OUTCOMES = (*STANCES, RECOUNTED, OFFERED)

Kind = Literal["name", "reference", "replacement", "number"]
ALLOWED: Mapping[Kind, Sequence[str]] = {
    "name": OUTCOMES[:-1],
    "reference": OUTCOMES[:-1],
    "replacement": ("named", "declined"),
    "number": ("named", "wanted", OFFERED),  # it is "wanted" if it counts a thing
}
# The chance that each needs. A guess at what "it" means is more often wrong.
BARS: Mapping[Kind, float] = {"name": 0.6, "reference": 0.7, "replacement": 0.7, "number": 0.7}

ANY_THING = "item"  # stands for each name, so that what is said of a thing counts, and not which
_IN_MIND = 6  # lines of the player's, for which "it" can mean a thing
_SEVERAL = word_set("both them those these all each")
_FEWER = word_set("fewer less remove")
_ANEW = word_set("another more again")
_POINTING = _SEVERAL | _ANEW | word_set("it that this one ones em")
_NEAR = 6  # words
_UNHEEDED = 1.0


class Counter(NamedTuple):
    """What has lately been over the counter. Both lists have the latest last."""

    topics: Sequence[Thing] = ()  # those last named, by anyone
    age: int = 0  # lines of the player's since
    served: Sequence[Thing] = ()
    counts: Mapping[str, int | float] = {}  # as the player last gave them
    dealing: str = ""  # the player's last outcome
    heeded: Collection[str] = STANCES  # by the script


class Site(NamedTuple):
    """A place in a line where something may be done."""

    kind: Kind
    part: Part
    mention: Mention  # of a number, its `count` is the value
    at: int | None  # its word, if it has one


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
        if outcome == RECOUNTED or site.kind == "replacement":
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
    return OUTCOMES[best] if shares[best] >= BARS[site.kind] else "named", float(shares[best])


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
        and found[active[0]].count not in {*spare} - {1}
    ):
        found[active[0]] = found[active[0]]._replace(count=spare[-1])
    return found


def sites(parts: Sequence[Part], mentions: Sequence[Mention], counter: Counter) -> Iterator[Site]:
    """Yield them in the order of the line."""
    in_mind = counter.topics if counter.age < _IN_MIND else ()
    named = {at for each in mentions for at in range(each.start, each.end)}
    for part in parts:
        own = [_paired(each, part, each.start) for each in mentions if each.start in part.positions]
        numbers = [
            Mention("", "named", value, start, end)
            for start, end, value in find_numbers(part.parse.words)
            if start in part.positions and start not in named
        ]
        if any(each.count <= 0 for each in numbers):
            continue  # a shop that sold "-5 potions" would pay the player
        unnamed = [x for x in in_mind if all(each.thing != x for each in mentions)]
        yield from _references(part, own, numbers, unnamed if own else in_mind, counter)
        yield from (Site("name", part, each, each.start) for each in own)
        yield from (Site("number", part, each, each.start) for each in numbers)
        if own and counter.served and counter.served[-1] in unnamed:
            yield Site("replacement", part, _implied(part, counter.served[-1], 1), None)
        in_mind = [each.thing for each in own] or in_mind


def _references(
    part: Part,
    own: Sequence[Mention],
    numbers: Sequence[Mention],
    in_mind: Sequence[Thing],
    counter: Counter,
) -> Iterator[Site]:
    """Yield a site for each thing that a part may mean and does not name."""
    parse, first = part.parse, own[0].start if own else len(part.parse)
    words = {parse.form(at) for at in part.positions}
    pointing = [at for at in part.positions if parse.form(at) in _POINTING]
    if own:  # only in "I'll take it, and a rope", where it comes a clause or an "and" before
        ahead = [*pointing, *(each.start for each in numbers)]
        pointing = [
            at for at in ahead if any(parse.marks[at:first]) or "and" in parse.forms[at:first]
        ]
        numbers = [each for each in numbers if each.start in pointing]
    if (part.mood == "formula" and not counter.served) or (own and not pointing):
        return
    at = next(iter([*(each.start for each in numbers[-1:]), *pointing[-1:]]), None)
    meant = counter.served[-1:] if words & _ANEW and counter.served and not own else in_mind
    for thing in meant if len(meant) == 1 or (len(meant) <= 3 and words & _SEVERAL) else ():
        count = 1 if words & {*_ANEW, "one"} else counter.counts.get(str(thing), 1)
        if numbers and (
            words & _FEWER or parse.between(numbers[-1].end, len(parse)) == "off"
        ):  # "take two off"
            count -= numbers[-1].count
        elif numbers:
            count = numbers[-1].count
        if count <= 0:
            continue
        yield Site(
            "reference",
            part,
            _paired(_implied(part, thing, count), part, part.positions[-1] + 1),
            at,
        )


def _paired(mention: Mention, part: Part, end: int) -> Mention:
    """A pair of daggers is two, but a pair of boots is one."""
    name, before = str(mention.thing).replace("_", " "), part.parse.forms[max(end - 4, 0) : end]
    is_two = "pair" in before or (
        "both" in before and "and" not in part.words and end == mention.start
    )
    return (
        mention._replace(count=2)
        if is_two and mention.count == 1 and plural_of(name) != name
        else mention
    )


def _implied(part: Part, thing: Thing, count: int | float) -> Mention:
    return Mention(
        thing, "named", count, part.positions[0], part.positions[-1] + 1, is_implied=True
    )


def evidence(
    found: Sequence[Site], mentions: Sequence[Mention], counter: Counter
) -> tuple[list[Evidence], Floats]:
    """Return what is around each site, and the meanings of its part and of its own place."""
    rows, meanings = [], []
    for site in found:
        words, at = _masked(site, mentions)
        cues = [*_grammar(site, counter), *_around(site, words, at)]
        own = dict.fromkeys([*cues, *(f"{site.kind}: {each}" for each in ["", *cues])], 1.0)
        rows.append(of_part(site.part) | own)
        meanings.append(_meaning(site.part, words, at))
    return rows, np.array(meanings)


def _masked(site: Site, mentions: Sequence[Mention]) -> tuple[list[str], int | None]:
    """Return a part's words with one word for every thing, and where the site is among them."""
    parse, at = site.part.parse, None
    words: list[str] = []
    starts = {each.start for each in mentions}
    inside = {n for each in mentions for n in range(each.start, each.end)}
    for position in site.part.positions:
        if position == site.at:
            at = len(words)
        if position in starts:
            words.append(ANY_THING)
        elif position not in inside:
            words += parse.forms[position].replace(ANY_THING, "thing").split()
        words += [parse.marks[position]] if parse.marks[position] else []
    return words, at


def _grammar(site: Site, counter: Counter) -> Iterator[str]:
    parse, mention = site.part.parse, site.mention
    clause = parse.clause_at(mention.end - 1 if site.at is None else site.at)
    purpose = purpose_of(parse, clause, () if mention.is_implied else range(*mention[3:5]))
    yield from (f"ruled {mention.stance}", f"in {purpose}", f"{mention.stance} in {purpose}")
    yield from (f"clause {clause.mood}", f"last {counter.dealing}")
    if len(site.part.positions) < _NEAR:  # so short a line leans on the one before
        yield f"short, and last {counter.dealing}"
    yield f"count {'one' if mention.count == 1 else 'few' if mention.count < 7 else 'many'}"
    flags = {
        "corrects": corrects(parse),
        "withdraws": withdraws(parse),
        "was ordered": mention.thing in counter.served,
        "was just ordered": mention.thing in counter.served[-1:] and not counter.age,
        "is in mind": mention.thing in counter.topics,
        "after an order": bool(counter.served) and counter.served[-1] in counter.topics,
        "long ago": counter.age > 1,
        "acted out": "*" in parse.text,
        "names money": any(sign in parse.text for sign in "$£€¥"),
        "has a unit": not parse.words[mention.start].isdigit() and site.kind == "number",
        "names something else": _names_another(parse, site.part),
        "denied": any(clause.start <= each.at < mention.start for each in parse.negations),
    }
    yield from (name for name, holds in flags.items() if holds)
    if site.kind == "reference":
        yield from (
            f"refers {x.stance}" for x in references(parse, counter.served, [mention.thing])
        )


def _names_another(parse: Parse, part: Part) -> bool:
    """Whether a part has a noun that the story does not know: "I'll take a horse"."""
    return any(
        parse.form(at - 1) in DETERMINERS
        and parse.form(at) not in FUNCTION_WORDS
        and bool(morphology().stems(parse.form(at), "N"))
        for at in part.positions
    )


def _around(site: Site, words: Sequence[str], at: int | None) -> Iterator[str]:
    plain = ["<", *("0" if [*find_numbers([x])] and x != "one" else stem(x) for x in words), ">"]
    yield from (f"word {word}" for word in plain)
    yield f"length {min(len(words), _NEAR)}"
    yield from (f"pair {first} {second}" for first, second in pairwise(plain))
    if at is None:
        return
    before, after = plain[: at + 1], plain[at + 2 :]
    yield from (f"after {' '.join(before[-size:])}" for size in (1, 2))
    yield from (f"before {' '.join(after[:size])}" for size in (1, 2))
    for name, side in (("lead", before[::-1]), ("tail", after)):
        for word in takewhile(lambda word: word not in (".", "?"), side[:_NEAR]):
            name = f"far {name[-4:]}" if word == "," else name  # past a comma, it bears less
            yield f"{name} {word}"


def _meaning(part: Part, words: Sequence[str], at: int | None) -> Floats:
    if not part.encoder:
        return np.zeros(0, np.float32)
    meaning = part.encoder.encode(" ".join(words))
    place = np.zeros(WIDTH, np.float32)
    if at is not None:
        earlier = words[:at].count(words[at])
        own = [n for n, word in enumerate(meaning.words) if word == words[at]]
        place = unit(meaning.states[own[earlier]]) if earlier < len(own) else place
    return np.concatenate([meaning.vector, place])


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

"""The places in a line where something may be done with a thing: its names, numbers and "it"s."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from offbook.hearing.utterance import Part
from offbook.syntax.stances import Mention, Stance, Thing
from offbook.words.function_words import word_set
from offbook.words.numbers import find_numbers
from offbook.words.plurals import plural_of

Kind = Literal["name", "reference", "replacement", "number"]

_IN_MIND = 6  # lines of the player's, for which "it" can mean a thing
_SEVERAL = word_set("both them those these all each")
_FEWER = word_set("fewer less remove")
_MONEY = word_set("gold silver coin coins credits crowns dollars bucks pounds quid euros")
_ANEW = word_set("another more again")
_POINTING = _SEVERAL | _ANEW | word_set("it that this one ones em")


class Counter(NamedTuple):
    """What has lately been over the counter. Both lists have the latest last."""

    topics: Sequence[Thing] = ()  # those last named, by anyone
    age: int = 0  # lines of the player's since
    served: Sequence[Thing] = ()
    counts: Mapping[str, int | float] = {}  # as the player last gave them
    dealing: str = ""  # the player's last outcome
    heeded: Collection[str] = get_args(Stance)  # by the script


class Site(NamedTuple):
    """A place in a line where something may be done."""

    kind: Kind
    part: Part
    mention: Mention  # of a number, its `count` is the value
    at: int | None  # its word, if it has one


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
        numbers = [x for x in numbers if part.parse.form(x.start - 1) != "not"]  # "one, not three"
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
    numbers = [x for x in numbers if parse.form(x.end) not in _MONEY] or numbers
    if (part.mood == "formula" and not counter.served) or (own and not pointing):
        return
    at = next(iter([*(each.start for each in numbers[-1:]), *pointing[-1:]]), None)
    meant = counter.served[-1:] if words & _ANEW and counter.served else in_mind
    for thing in meant if len(meant) == 1 or (len(meant) <= 3 and words & _SEVERAL) else ():
        count = 1 if words & {*_ANEW, "one"} else counter.counts.get(str(thing), 1)
        for number in numbers[-1:]:
            is_fewer = words & _FEWER or parse.forms[number.end :] == ["off"]  # "take two off"
            count = count - number.count if is_fewer else number.count
        if count > 0:
            mention = _implied(part, thing, count)
            yield Site("reference", part, _paired(mention, part, mention.end), at)


def _paired(mention: Mention, part: Part, end: int) -> Mention:
    """A pair of daggers is two, but a pair of boots is one."""
    name, before = str(mention.thing).replace("_", " "), part.parse.forms[max(end - 4, 0) : end]
    is_both = before[-1:] == ["both"] and part.parse.words[mention.end - 1].endswith("s")
    is_two = ("pair" in before or is_both) and mention.count == 1 and plural_of(name) != name
    return mention._replace(count=2) if is_two else mention


def _implied(part: Part, thing: Thing, count: int | float) -> Mention:
    return Mention(
        thing, "named", count, part.positions[0], part.positions[-1] + 1, is_implied=True
    )

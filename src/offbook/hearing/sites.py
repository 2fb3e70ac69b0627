"""The places in a line where something may be done with a thing: its names, numbers and "it"s."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from offbook.hearing.utterance import Part, main_part
from offbook.syntax.parse import Parse
from offbook.syntax.stances import Mention, Stance, Thing
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.morphology import morphology
from offbook.words.numbers import find_numbers

Kind = Literal["name", "reference", "number"]

OFFERED = "offered"  # what is done with a sum of money
RECOUNTED = "recounted"  # "make that three" takes an order back and gives it again
IN_MIND = 6  # lines of the player's, for which "it" can mean a thing
_LISTED = 4  # after more things than this in one breath, "it" means none of them
_POINTING = word_set("""
    it that this one ones em them those these both all each either neither another more again same
    first second last former latter other lot everything order
""")


class Recent(Struct, frozen=True, array_like=True):
    """What the player last did with a thing."""

    thing: Thing
    stance: Stance
    count: int | float
    age: int = 0  # lines of the player's since


class Counter(NamedTuple):
    """What has lately been over the counter. The lists have the latest last."""

    topics: Sequence[Thing] = ()  # those last named, by anyone
    age: int = 0  # lines of the player's since
    served: Sequence[Thing] = ()
    recent: Sequence[Recent] = ()
    dealing: str = ""  # the player's last outcome
    heeded: Collection[str] = (*get_args(Stance), OFFERED)  # by the script

    @property
    def in_view(self) -> Sequence[Thing]:
        """The topics, if "it" can still mean one."""
        return self.topics if self.age < IN_MIND and len(self.topics) <= _LISTED else ()

    def last(self, thing: Thing) -> Recent | None:
        return next((each for each in self.recent if each.thing == thing), None)


class Site(NamedTuple):
    """A place in a line where something may be done."""

    kind: Kind
    part: Part
    mention: Mention  # as the rules read it. A number's has no thing
    at: int | None  # the position of its word, if it has one


def sites(parts: Sequence[Part], mentions: Sequence[Mention], counter: Counter) -> Iterator[Site]:
    """Yield one for each name, each number, and each thing in mind that the line does not name."""
    if not parts:
        return
    parse, part_at = parts[0].parse, {at: part for part in parts for at in part.positions}
    named = {at for each in mentions for at in range(each.start, each.end)}
    numbers = [
        Mention("", "named", value, start, end)
        for start, end, value in find_numbers(parse.words)
        if start in part_at and start not in named
    ]
    if any(each.count <= 0 for each in numbers):
        return  # a shop that sold "-5 potions" would pay the player
    pointers = [at for at in part_at if parse.form(at) in _POINTING and at not in named]
    pointers = pointers or [each.start for each in numbers]
    free = [at for at in pointers if not any(_leads_to(parse, at, x.start) for x in mentions)]
    at = next(iter(free if mentions else free[::-1]), None)
    part = main_part(parts) if at is None else part_at[at]
    start = part.positions[0] if at is None else at
    for thing in dict.fromkeys([*(each.thing for each in counter.recent), *counter.in_view]):
        if all(each.thing != thing for each in mentions):
            implied = Mention(thing, "named", 1, start, start + 1, is_implied=True)
            yield Site("reference", part, implied, at)
    yield from (Site("name", part_at[x.start], x, x.start) for x in mentions if x.start in part_at)
    yield from (Site("number", part_at[each.start], each, each.start) for each in numbers)


def other_nouns(part: Part, determiners: Collection[str]) -> list[str]:
    """Return the nouns that follow some determiners."""
    parse = part.parse
    words = (parse.form(at) for at in part.positions if parse.form(at - 1) in determiners)
    return [x for x in words if x not in FUNCTION_WORDS and morphology().stems(x, "N")]


def _leads_to(parse: Parse, at: int, name: int) -> bool:
    """Whether a word only opens a name's phrase, as in "one of those ropes"."""
    is_apart = any(parse.marks[at:name]) or {"and", "plus", "for"} & {*parse.forms[at:name]}
    return 0 < name - at <= 4 and not is_apart and parse.form(at) not in ("it", "them", "em")

"""What a sentence holds that a question could be after: a time, a reason, a name."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from offbook.syntax.grammar import THIRD_PERSON, is_person
from offbook.syntax.parse import Parse
from offbook.syntax.questions import Sought, sought_by
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.morphology import morphology
from offbook.words.numbers import is_number
from offbook.words.stems import content, stem
from offbook.words.tokens import tokenize

_SPAN = r"(second|minute|hour|day|night|week|fortnight|month|season|year|decade|summer|winter)s?"
_CUES: dict[Sought, re.Pattern[str]] = {
    "why": re.compile(
        r"\b(because|so that|in order|since (i|he|she|it|they|we)|reason|for fear)\b"
    ),
    "duration": re.compile(rf"\b({_SPAN}|centuries|since|until|till|all my life)\b"),
    "time": re.compile(
        r"\b(when|ago|last|before|after|until|once|o'clock|\d{4}|\d+:\d\d|half past)\b"
    ),
    "place": re.compile(
        r"\b(in|at|on|under|behind|beside|near|above|below|inside|outside|from|into|across|to|by)"
        r" (the|a|an|my|his|her|their|our)\b|\b(north|south|east|west|upstairs|downstairs|here)\b"
    ),
    "source": re.compile(
        r"\b(told|tells|says|said|heard|saw|seen|know|can tell|according|read|found|noticed)\b"
    ),
    "next": re.compile(r"^(\w+ ){0,3}(then|after|afterwards?|next|later|finally|last)\b"),
    "before": re.compile(r"\b(before|used to|once|earlier|first)\b"),
    "how": re.compile(r"\b(by \w+ing|with (a|an|the|my|his|her)|using|through)\b"),
    "name": re.compile(r"\b(called|named|name|known as|call|calls)\b"),
}
_PLAIN = 12  # words that are more than grammar
_HEDGE = re.compile(r"\b(although|though|whereas|unless|if|except|than|not that|not only)\b")
_NAME = re.compile(r"(?<=[^\s\"“] )[^\W\d_a-z][\w'’]+")


class Traits(NamedTuple):
    holds: frozenset[Sought]  # by its own words
    answers: frozenset[Sought]  # by the questions that were made from it
    names: frozenset[str]  # the stems of its names
    people: frozenset[str]  # and of its other words for people
    numbers: frozenset[str]
    denies: frozenset[str]  # the stems that its negations bear on
    denied: frozenset[str]  # and all from there to the ends of their clauses
    is_intricate: bool  # it is long, or concedes, supposes or compares: so no plain yes or no
    leans: bool  # it opens with a pronoun, so it goes on from the sentence before
    length: int


@lru_cache(8192)
def traits_of(text: str, questions: Iterable[str] = ()) -> Traits:
    parse = Parse(text)
    words, plain = parse.words, parse.between(0, len(parse))
    nouns = [word for word in words if word not in FUNCTION_WORDS]
    names = {stem(word) for name in _NAME.findall(text) for word in tokenize(name)}
    names.update(stem(word) for word in words[:1] if not morphology().is_word(word))
    people, numbers = {stem(w) for w in nouns if is_person(w)}, {*filter(is_number, words)}
    holds = {sought for sought, cue in _CUES.items() if cue.search(plain)}
    found: dict[Sought, object] = {
        "time": any(morphology().is_a("time", word) for word in nouns),
        "place": any(morphology().is_a("place", word) for word in nouns),
        "amount": numbers or any(word[0].isdigit() for word in words),
        "person": names - FUNCTION_WORDS or people,
    }
    holds.update(sought for sought, is_found in found.items() if is_found)
    negations = parse.negations
    return Traits(
        frozenset(holds),
        frozenset(sought_by(" ".join(tokenize(question))) for question in questions),
        frozenset(names - FUNCTION_WORDS),
        frozenset(people),
        frozenset(numbers),
        frozenset(s for each in negations for s in content(words[each.at : each.reach])),
        frozenset(s for each in negations for s in content(words[each.at : each.end])),
        len(nouns) > _PLAIN or bool(_HEDGE.search(plain)),
        not (THIRD_PERSON | {"it", "its", "that", "this", "then"}).isdisjoint(words[:2]),
        len(nouns),
    )

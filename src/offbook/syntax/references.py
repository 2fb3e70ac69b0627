"""Orders that name no thing: "same again", "I'll have that"."""

import re
from collections.abc import Sequence

from offbook.syntax.parse import Parse
from offbook.syntax.purposes import purpose_of
from offbook.syntax.stances import Mention, Stance, Thing
from offbook.words.function_words import word_set
from offbook.words.numbers import find_numbers

PORTIONS = word_set("""
    slice piece bowl cup glass plate pint bottle mug portion helping round drop lot
    pair box bag sack jar pot pack packet tin barrel bundle
    can flask vial coil roll tub crate keg pound kilo
""")
_PORTION = f"({'|'.join(sorted(PORTIONS))})"
_AGAIN = re.compile(
    rf"\b(another(?= (one|of|please|{_PORTION})|$)|(one|two|three|some|a \w+) more(?= of| please"
    rf"| {_PORTION}|$)|more (of|please|to)|^more$|same|refill|seconds|replacement"
    rf"|(second|fresh|new|next) (one|{_PORTION})|top (me |it |this )?(up|off)"
    r"|fill (it|me|her|my|this)|keep (them|it) coming|(hit me|that one|both|it) again|^again)\b"
)
_THAT = re.compile(
    r"\b(have|take|try|get|order|want|like|love|grab|bring|give|serve|go (for|with))( me| us)?"
    rf" (it|that|this|them|those|one|two|some|both|an? {_PORTION})"
    r"( (one|of \w+|then|please|too|now|over|up|on|out|a (go|try)|anyway|instead))*$"
    rf"|^(an?|one|two) ({_PORTION}( of \w+)?( then| please)?|please|of (those|them|that))$"
    r"|^(that|this) one( then| please)?$"
)
_WHICH = re.compile(r"\bthe (?:(first|former)|second|latter|last)( one| option)?( please| then)?$")
_SAYING = re.compile(r"\b(say|tell|ask|explain|talk|time|question|thing\b(?! again))")


def references(parse: Parse, served: Sequence[Thing], topics: Sequence[Thing]) -> list[Mention]:
    """Return what a line asks for without naming it. Both lists have the latest last."""
    for clause in parse.clauses:
        text = parse.between(clause.core, clause.end)
        again, that = _AGAIN.search(text), _THAT.search(text)
        meant = served if again and served else topics if that else ()
        if len(topics) > 1 and (which := _WHICH.search(text)):
            meant = topics[:1] if which[1] else topics
        if not meant or (_SAYING.search(text) and "same thing" not in text):
            continue
        if purpose_of(parse, clause, ()) in ("order", "fragment"):
            is_denied = any(clause.start <= each.at < clause.end for each in parse.negations)
            stance: Stance = "declined" if is_denied or "miss" in text else "wanted"
            _, _, count = next(find_numbers(parse.words[clause.core : clause.end]), (0, 0, 1))
            things = meant[-2:] if "both" in text else meant[-1:]
            span = clause.core, clause.end
            return [Mention(thing, stance, count, *span, is_implied=True) for thing in things]
    return []

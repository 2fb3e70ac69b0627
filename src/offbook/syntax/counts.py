"""How many of a thing a line means: "two large ham pizzas" is two pizzas, and ham once."""

import re
from collections.abc import Sequence
from typing import TypeVar

from offbook.syntax.parse import Parse
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.numbers import find_numbers, is_number
from offbook.words.phrases import Hit
from offbook.words.stems import singulars

T = TypeVar("T")

_REACH = 7  # words between a number and its thing
_WITHIN = word_set("of the your those these more")  # may stand between them
_UNITS = word_set("""
    inch inches ounce ounces oz liter liters litre litres ml percent piece pc foot pound lb dollar
    dollars gold coin coins minute minutes hour hours people
""")
_MEASURE = re.compile(r"[-\d.,]+(?![xk]$)[a-z]+")  # "50g", but not "5x" or "2k"
_RECOUNT = re.compile(r"(make (that|it)|no|actually|sorry|i mean|wait( just)?)$")


def counts(parse: Parse, hits: Sequence[Hit[T]]) -> list[int | float]:
    """Return the count of each thing that a line names, which is 1 if it gives none."""
    found: list[int | float] = [1] * len(hits)
    inside = {at for hit in hits for at in range(hit.start, hit.end)}
    for start, end, value in find_numbers(parse.words):
        is_measure = parse.form(end) in _UNITS or _MEASURE.fullmatch(parse.words[end - 1])
        if start in inside or (
            is_measure and parse.form(end + (parse.form(end) in _UNITS)) != "of"
        ):
            continue
        before = [n for n, hit in enumerate(hits) if hit.end <= start]
        is_after = parse.words[start][0] == "x" or parse.form(start - 1) in ("x", "times")
        is_after |= parse.between(end, end + 2) in ("of them", "of those")
        is_recount = _RECOUNT.search(parse.between(start - 2, start))
        if not is_after and (head := _head(parse, hits, end, value > 1)) is not None:
            found[head] = value
        elif before and (is_after or is_recount):
            found[before[-1]] = value
    return found


def _head(parse: Parse, hits: Sequence[Hit[T]], at: int, is_several: bool) -> int | None:
    """Return which thing a number counts: the last of those that follow it as one phrase."""
    starts = {hit.start: number for number, hit in enumerate(hits)}
    head, limit, is_joined = None, at + _REACH, False
    while at < min(limit, len(parse)) and not parse.marks[at - 1]:
        if at in starts:
            hit = hits[starts[at]]
            is_plural = len(singulars(parse.words[hit.end - 1])) > 1
            head = starts[at] if is_plural or not is_joined else head
            if is_plural and is_several:
                break
            at, limit = hit.end, hit.end + _REACH
            continue
        word = parse.form(at)
        is_joined |= word == "and"  # "two ham and onion pizzas"
        is_size = parse.form(at + 1) in _UNITS
        if is_number(word) and not is_size and not _MEASURE.fullmatch(word):
            break
        if word in FUNCTION_WORDS and word not in _WITHIN and not (word == "and" and is_several):
            break
        # "Two pizzas" counts the pizzas, even if they are no thing of the story's.
        if word not in _WITHIN and len(singulars(word)) > 1 and parse.form(at + 1) != "of":
            return None if is_several else head
        at += 1
    return head

"""Numbers, in digits or in English words, as players type them."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_NOTES = {"fiver": 5, "tenner": 10}
_SCALES = {"billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100, "dozen": 12}
# These scale only a number that comes before them: "a grand house" is no sum.
_SHORT_SCALES = {"k": 1000, "grand": 1000, "mil": 10**6, "bn": 10**9}
_SUFFIXES = _SHORT_SCALES | {"m": 10**6}
_UNITS = "x|g|gp|gold|sp|silver|cp|c|cr|creds?|credits?|coins?|caps?|p|kg|lbs?|oz|ml|hp|xp"
_DIGITS = re.compile(
    r"x?(?P<value>-?((\d{1,15}|\d{1,3}(,\d{3}){1,4})(\.\d{1,15})?|\.\d{1,15}))"
    rf"((?P<scale>{'|'.join(_SUFFIXES)})|{_UNITS})?"
)
_HALF = Fraction(1, 2)

NUMBER_WORDS = (*_VALUES, *_SCALES)
_WORDS = frozenset([*NUMBER_WORDS, *_NOTES, "couple"])


def is_number(word: str) -> bool:
    return word in _WORDS or (not word.isalpha() and bool(_DIGITS.fullmatch(word)))


def find_numbers(words: Sequence[str]) -> Iterator[tuple[int, int, int | float]]:
    """Yield the start, end and value of each number: `twenty one` is one number, not two."""
    start = 0 if any(map(is_number, words)) else len(words)
    while start < len(words):
        # After a number, "minus" is a sum's.
        is_signed = words[start] in ("minus", "negative") and not is_number(_word(words, start - 1))
        value, end = _read(words, start + is_signed, list(_SCALES))
        if end > start + is_signed:
            value *= -1 if is_signed else 1
            yield start, end, int(value) if value == int(value) else float(value)
        start = max(end, start + 1)


def _read(words: Sequence[str], start: int, scales: list[str]) -> tuple[Fraction, int]:
    """Read `count scale [and] rest`, where both parts use only smaller scales."""
    if not scales:
        return _read_small(words, start)
    scale, *smaller = scales
    alone = _read(words, start, smaller)
    count, at = alone if alone[1] > start else _read_share(words, start)
    if _word(words, at) != scale:
        return alone
    value, end = count * _SCALES[scale], at + 1
    after = end + (_word(words, end) == "and")
    rest, at = _read(words, after, smaller)
    return (value + rest, at) if at > after and scale != "dozen" else (value, end)


def _read_share(words: Sequence[str], at: int) -> tuple[Fraction, int]:
    """Read what counts only before a scale: the "a" of "a hundred", and "half a"."""
    is_half = _word(words, at) == "half"
    at += is_half
    return _HALF if is_half else Fraction(1), at + (_word(words, at) == "a")


def _read_small(words: Sequence[str], start: int) -> tuple[Fraction, int]:
    word, at = _word(words, start), start + 1
    if digits := _DIGITS.fullmatch(word):
        value = Fraction(digits["value"].replace(",", "")) * _SUFFIXES.get(digits["scale"], 1)
    elif word in _NOTES:
        value = Fraction(_NOTES[word])
    elif word in _VALUES:
        value = Fraction(_VALUES[word])
        if value >= 20 and 0 < (units := _VALUES.get(_word(words, at), 0)) < 10:
            value, at = value + units, at + 1
    elif (word, _word(words, at)) == ("a", "couple"):
        return Fraction(2), at + 1
    elif word == "couple" and (not start or _word(words, at) in ("of", *_SCALES)):
        return Fraction(2), at
    else:
        return Fraction(0), start
    part, at = _read_fraction(words, at)
    scale = _SHORT_SCALES.get(_word(words, at), 1)
    return (value + part) * scale, at + (scale > 1)


def _read_fraction(words: Sequence[str], at: int) -> tuple[Fraction, int]:
    if [*words[at : at + 3]] == ["and", "a", "half"]:
        return _HALF, at + 3
    digits = ""
    while _word(words, at) == "point" and _VALUES.get(_word(words, at + 1 + len(digits)), 10) < 10:
        digits += str(_VALUES[words[at + 1 + len(digits)]])
    return Fraction(f"0.{digits or 0}"), at + len(digits) + bool(digits)


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if 0 <= at < len(words) else ""

"""Numbers, in digits or in English words."""

import re
from collections.abc import Iterator, Sequence

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"million": 1_000_000, "thousand": 1000, "hundred": 100, "dozen": 12}
_DIGITS = re.compile(r"(\d{1,15}|\d{1,3}(,\d{3}){1,4})(\.\d{1,15})?")

NUMBER_WORDS = (*_VALUES, *_SCALES)


def is_number(word: str) -> bool:
    return (
        word in _VALUES or word in _SCALES or (word[0].isdigit() and bool(_DIGITS.fullmatch(word)))
    )


def find_numbers(words: Sequence[str]) -> Iterator[tuple[int, int, int | float]]:
    """Yield the start, end and value of each number: `twenty one` is one number, not two."""
    start = 0
    while start < len(words):
        value, end = _read(words, start, list(_SCALES))
        if end > start:
            yield start, end, int(value) if value == int(value) else value
        start = max(end, start + 1)


def _read(words: Sequence[str], start: int, scales: list[str]) -> tuple[float, int]:
    """Read `count scale [and] rest`, where both parts use only smaller scales."""
    if not scales:
        return _read_small(words, start)
    scale, *smaller = scales
    count, at = _read(words, start, smaller)
    if at == start and _word(words, at) == "a" and _word(words, at + 1) == scale:
        at += 1
    if _word(words, at) != scale:
        return count, at
    value, end = (count or 1) * _SCALES[scale], at + 1
    after = end + (_word(words, end) == "and")
    rest, at = _read(words, after, smaller)
    return (value + rest, at) if at > after and scale != "dozen" else (value, end)


def _read_small(words: Sequence[str], at: int) -> tuple[float, int]:
    word = _word(words, at)
    if word in _VALUES:
        value, units = _VALUES[word], _VALUES.get(_word(words, at + 1), 0)
        return (value + units, at + 2) if value >= 20 and 0 < units < 10 else (value, at + 1)
    return (float(word.replace(",", "")), at + 1) if _DIGITS.fullmatch(word) else (0, at)


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if at < len(words) else ""

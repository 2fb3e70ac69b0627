"""What a recorded line answered."""

from collections.abc import Sequence

from offbook.moves.learn.lines import Line
from offbook.words.stems import content

_TELLING = 3  # words, with which even grammar says enough: "who are you"


def cue_of(lines: Sequence[Line | None], number: int) -> Line | None:
    """Return somebody else's line just before one, unless it is a bare "yes" or the like."""
    cue, line = lines[number - 1] if number else None, lines[number]
    if not cue or not line or cue.role == line.role:
        return None
    words = cue.bound.words
    is_bare = len(words) < _TELLING and (cue.bound.parse.verdict is not None or not content(words))
    return None if is_bare else cue

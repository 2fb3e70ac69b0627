"""Typed input for a game that has a script of its own, and no story."""

from collections.abc import Sequence
from functools import cache

from offbook.errors import OffbookError
from offbook.hearing.choices import meant_choice
from offbook.hearing.cues import Cues
from offbook.hearing.parts import whole_of
from offbook.rules.understander import check_length
from offbook.syntax.parse import Parse
from offbook.words.encoder import Encoder
from offbook.words.spelling import Speller
from offbook.words.tokens import plain_words

MAX_OPTIONS = 100


def matched(text: str, options: Sequence[str], encoder: Encoder | None) -> int | None:
    """Return the index of the option that a typed line means, or None."""
    if isinstance(options, str) or not all(isinstance(x, str) for x in (text, *options)):
        cause, repair = "match takes a line and a list of options", "Give each one as text."
        raise OffbookError("bad-call", cause, repair)
    if len(options) > MAX_OPTIONS:
        raise OffbookError("too-large", f"there are over {MAX_OPTIONS} options", "Give fewer.")
    for each in (text, *options):
        check_length(each)
    speller = Speller(word for option in options for word in plain_words(option))
    line = whole_of(Parse(text, speller.mend), encoder)
    return meant_choice(line, [[_cues(encoder).cue(option)] for option in options])[0]


@cache
def _cues(encoder: Encoder | None) -> Cues:
    return Cues(None, encoder, 5 * MAX_OPTIONS)

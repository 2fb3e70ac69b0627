"""Parse checks: reasons to hold a line back from players.

A check is a function that is true of a faulty pair. Those in an `IN_PROSE` list apply only in the
midst of running prose, where sentences lean on each other and the parser errs more often.
"""

from collections.abc import Sequence

from offbook.lore.build.doubts import context, parse, thin
from offbook.lore.build.doubts.pair import Check, Pair, length

MAX_QUESTION = 28
MAX_ANSWER = 50
_MAX_IN_PROSE = 15


def _too_long(pair: Pair) -> bool:
    return length(pair.question) > MAX_QUESTION or length(pair.answer) > MAX_ANSWER


def _too_long_to_trust(pair: Pair) -> bool:
    return max(length(pair.question), length(pair.answer)) > _MAX_IN_PROSE


# Each code of `offbook.lore.doubts`, with its checks for any text and those for running prose.
_CHECKS: dict[str, tuple[Sequence[Check], Sequence[Check]]] = {
    "parse": (parse.ANYWHERE, parse.IN_PROSE),
    "speech": ([context.unowned_speech], [context.turn_of_dialogue]),
    "supposed": ([], [context.imagined]),
    "pronoun": ([context.unclear_pronoun], []),
    "pointing": ([], [context.pointing_word, context.missing_noun, context.unseen_rival]),
    "long": ([_too_long], [_too_long_to_trust]),
    "thin": (thin.ANYWHERE, thin.IN_PROSE),
}


def doubts(pair: Pair) -> tuple[str, ...]:
    """Return the codes of what may be wrong with a pair."""
    prose = pair.clause.has("Midtext")
    return tuple(
        code
        for code, (anywhere, in_prose) in _CHECKS.items()
        if any(check(pair) for check in (*anywhere, *(in_prose if prose else ())))
    )

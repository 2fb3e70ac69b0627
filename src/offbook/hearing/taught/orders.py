"""Acts whose examples order things. A remark on one of those things is no such act."""

from collections.abc import Collection, Sequence

from offbook.syntax.parse import Parse
from offbook.syntax.purposes import purpose_of
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.stems import stem

_SAMPLED = 60  # examples of an act that are read
_BEFORE_WARE = word_set("a an some one two another")


def wares_of(examples: Sequence[str]) -> frozenset[str]:
    """Return the stems of what some examples ask for, or none if they also remark on it."""
    parses = [Parse(text) for text in examples[:: 1 + len(examples) // _SAMPLED]]
    purposes = [{each: purpose_of(parse, each, ()) for each in parse.clauses} for parse in parses]
    wares = {
        stem(parse.form(at))
        for parse, own in zip(parses, purposes, strict=True)
        for clause, purpose in own.items()
        if purpose != "remark"
        for at in range(clause.core, clause.end)
        if parse.form(at) not in FUNCTION_WORDS and parse.form(at - 1) in _BEFORE_WARE
    }
    orders = sum("order" in own.values() for own in purposes)
    is_open = any(only_remarks(parse, range(len(parse)), wares) for parse in parses)
    return frozenset(() if is_open or 2 * orders < len(parses) else wares)


def only_remarks(parse: Parse, positions: Collection[int], wares: Collection[str]) -> bool:
    """Whether some words name a ware, and all that they do is remark: "the beer is awful"."""
    things = {at for at in positions if stem(parse.form(at)) in wares} if wares else ()
    if not things:
        return False
    clauses = {parse.clause_at(at) for at in positions}
    telling = [each for each in clauses if each.mood not in ("formula", "call")]
    return all(purpose_of(parse, each, things) == "remark" for each in telling)

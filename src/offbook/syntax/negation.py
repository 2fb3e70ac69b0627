"""What a line denies. Vectors and bags of words barely notice a `not`, so it is read by rule."""

from collections.abc import Iterator
from typing import NamedTuple

from offbook.syntax.clauses import Clause
from offbook.syntax.grammar import AUXILIARIES, SUBJECTS, WH_WORDS
from offbook.syntax.words import Words
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.stems import stem

NEGATORS = word_set("not never no neither nor none nothing nobody hardly")

# After these, a negator supposes: "if it is not too late".
_SUPPOSING = word_set("if whether unless or")
# To deny these is to want the rest: "I can't find my key", "I wouldn't mind a beer".
_HARMLESS = word_set("""
    know remember recall forget find locate figure understand sure idea clue mind wait resist
    problem worry doubt suppose
""")
_HEDGES = word_set("really quite even ever just long more rather well")
# A negator reaches past these: "I don't really think you are a fool".
_PASSING = word_set("""
    really quite even ever just longer more rather better very too exactly entirely much go want
    try mean think believe say look seem sound taste feel
""")


class Negation(NamedTuple):
    at: int  # the negator
    reach: int  # the end of the words that it turns round: "not very good"
    end: int  # the end of its clause
    head: str  # the stem of the first word that it bears on, or nothing if it stands alone


def negations_in(words: Words, clause: Clause) -> Iterator[Negation]:
    for at in range(clause.start, clause.end):
        if words.form(at) not in NEGATORS or _denies_nothing(words, clause, at):
            continue
        ahead = [
            (n, stem(words.words[n]))
            for n in range(at + 1, clause.end)
            if words.words[n] not in FUNCTION_WORDS and words.form(n) not in NEGATORS
        ]
        head = next((word for _, word in ahead if word not in _HEDGES), "")
        is_idiom = words.between(at + 1, at + 3) in ("say no", "believe how", "believe it")
        if head not in _HARMLESS and not is_idiom:
            reach = next((n + 1 for n, word in ahead if word not in _PASSING), clause.end)
            reach = at + 1 if clause.mood == "formula" else reach  # "no, sorry"
            yield Negation(at, reach, clause.end, head)


def _denies_nothing(words: Words, clause: Clause, at: int) -> bool:
    """Whether a negator only asks or supposes: "why not have a beer", "won't you sit"."""
    before = words.forms[clause.start : at]
    is_inverted = at == clause.core + 1 and words.form(clause.core) in AUXILIARIES
    if is_inverted and words.form(at + 1) in SUBJECTS | {"that"} and words.form(at + 2) != "dare":
        return True
    if before[-1:] == ["say"] or not _SUPPOSING.isdisjoint(before[-4:]):
        return words.form(at) != "no" or before[-1] == "say"
    return words.form(clause.core) in WH_WORDS and at > clause.core

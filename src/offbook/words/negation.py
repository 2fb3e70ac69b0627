"""What a line denies. Vectors and bags of words barely notice a `not`, so it is read by rule."""

from typing import NamedTuple

import regex

from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.stems import content
from offbook.words.tokens import tokenize

NEGATORS = frozenset(["not", "never", "no", "nope", "nah", "neither", "none", "nothing"])

_CLAUSE = regex.compile(
    r"(?<=[,;:.!?…–—])(?!\d)|\s-\s"
    r"|\b(?=(?:but|so(?= \w+ \w)|because|(?:can|could|would|will) (?:i|you)|instead)\b)",
    regex.IGNORECASE,
)
# After these, a negator asks or supposes: "why not have a beer", "if it is not too late".
_OPENERS = frozenset("why what how who which where when if whether unless because or".split())  # noqa: SIM905
_VERBS_FIRST = frozenset("do does did is are was can could will would should".split())  # noqa: SIM905
_SUBJECTS = frozenset(["i", "you", "we", "it", "they", "there", "that"])
# To deny these is to want the rest: "I can't find my key", "I wouldn't mind a beer".
_HARMLESS = frozenset(
    """know remember recall forget find locate figure understand sure idea clue seem mind wait
    resist believe problem worry doubt suppose""".split()  # noqa: SIM905
)
_HEDGES = frozenset(
    ["really", "quite", "even", "ever", "just", "longer", "more", "rather", "better"]
)


class Denial(NamedTuple):
    heads: frozenset[str]  # the first word that each negator bears on; "" if it stands alone
    rest: str  # the words that are still affirmed


def denial(text: str) -> Denial | None:
    """Return what a line denies and what is left of it, or None if it denies nothing."""
    if NEGATORS.isdisjoint(tokenize(text)):
        return None
    heads: set[str] = set()
    kept: list[list[str]] = []
    echo = False
    for clause in _CLAUSE.split(text):
        words = tokenize(clause)
        at = next((at for at, word in enumerate(words) if word in NEGATORS), None)
        head = "" if at is None else next((w for w in content(words[at:]) if _is_head(w)), "")
        if at is None or head in _HARMLESS or _is_asking(words, at):
            kept.append(words)
            echo = "?" in clause if words else echo
            continue
        heads.add(head)
        if echo:  # "A beer? No, thanks."
            kept = []
        if _is_afterthought(words, at):
            kept.append(words[:at])
    rest = " ".join(word for words in kept for word in words)
    return Denial(frozenset(heads), rest) if heads else None


def _is_head(word: str) -> bool:
    return word not in _HEDGES and word not in NEGATORS


def _is_asking(words: list[str], at: int) -> bool:
    inverted = at == 1 and words[0] in _VERBS_FIRST and not _SUBJECTS.isdisjoint(words[2:3])
    return inverted or not _OPENERS.isdisjoint(words[:at])


def _is_afterthought(words: list[str], at: int) -> bool:
    """Whether the words before a negator stand: "ale with no ice", "I want ale not wine"."""
    before = words[at - 1] if at else "not"
    if before in ("with", "and"):
        return True
    named = before not in FUNCTION_WORDS and before not in _HEDGES and not before.endswith("ly")
    return words[at] == "not" and named and words[at + 1 : at + 2] != ["to"]

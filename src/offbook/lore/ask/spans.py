"""The short answer: the stretch of a sentence that a question asks for, in its own words."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from offbook.lore.ask.terms import is_topical
from offbook.syntax.grammar import AUXILIARIES, WH_WORDS

_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_BREAK = re.compile(r"""[,;:.!?"()—]|--""")
_JOINTS = frozenset(["and", "but", "because", "so", "when", "while", "until", "who", "which"])
_DANGLING = _JOINTS | AUXILIARIES | {"that", "then", "as", "he", "she", "they", "it", "for"}
_OPEN_ENDED = _DANGLING | {"the", "a", "an", "to", "of", "in", "on", "at", "with", "his", "her"}
# The words that tend to open the answer to each kind of question.
_OPENERS = {
    "why": ("because", "for", "to", "so", "since", "as", "lest"),
    "where": ("in", "at", "on", "to", "into", "under", "behind", "from", "by", "near", "upon"),
    "when": ("when", "on", "at", "after", "before", "in", "since", "until", "as"),
    "how": ("by", "with", "so", "very"),
}
_NAMING = ("who", "whom", "whose", "which")
_LONG = ("why", "what", "how")
_NEARBY = 6  # words


class _Stretch(NamedTuple):
    start: int  # in words
    end: int
    score: float


def kind_of(words: Sequence[str]) -> str:
    """Return a question's wh-word, or nothing if it asks for a yes or a no, or is no question."""
    if words and words[0] in AUXILIARIES:
        return ""
    return next((word for word in words if word in WH_WORDS), "")


def short_answer(question: Sequence[str], sentence: str, stems: Callable[[str], list[str]]) -> str:
    """Return the answer to a question's stems.

    It is a stretch without the question's words, close after them if it can be; or else the whole.
    """
    words = list(_WORD.finditer(sentence))
    stretches = list(_stretches(sentence, words, question, stems))
    if not kind_of(question) or not stretches:
        return sentence
    start, end, _ = max(stretches, key=lambda stretch: stretch.score)
    return sentence[words[start].start() : words[end - 1].end()]


def _stretches(
    sentence: str,
    words: Sequence[re.Match[str]],
    question: Sequence[str],
    stems: Callable[[str], list[str]],
) -> Iterator[_Stretch]:
    kind, asked = kind_of(question), set(filter(is_topical, question))
    plain = [word[0].lower() for word in words]
    echoed = [at for at, word in enumerate(words) if not asked.isdisjoint(stems(word[0]))]
    openers = _OPENERS.get(kind, ())
    clauses = [
        at
        for at in range(1, len(words))
        if plain[at] in _JOINTS or _BREAK.search(sentence, words[at - 1].end(), words[at].start())
    ]
    # The answer to "who stole it" comes before the question's words, and most others after.
    leads = kind in _NAMING and "do" not in question[:2]
    for start in sorted({0, *clauses, *(at + 1 for at in echoed)}.difference(echoed, [len(words)])):
        opened = plain[start] in openers
        # A reason or a deed runs to the end of its clause, whatever words it repeats.
        stops = [at for at in clauses if at > start + 3] if kind in _LONG else [*clauses, *echoed]
        end = min((at for at in stops if at > start), default=len(words))
        before = sum(start - _NEARBY <= at < start for at in echoed)
        after = sum(end <= at < end + _NEARBY for at in echoed)
        score = after + before / 2 if leads else before + after / 3
        score += 1.5 * opened + 2 * (kind == "why" and plain[start] == "because")
        score -= sum(start <= at < end for at in echoed)
        while start < end and plain[start] in _DANGLING and plain[start] not in openers:
            start += 1
        while start < end and plain[end - 1] in _OPEN_ENDED:
            end -= 1
        if substance := sum(map(is_topical, plain[start:end])):
            yield _Stretch(start, end, score + min(substance, 4) / (8 if leads else 3))

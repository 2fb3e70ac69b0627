"""A line as words, each with the punctuation after it and the form that the grammar reads."""

import re
from collections.abc import Callable
from itertools import pairwise

from offbook.syntax.grammar import AUXILIARIES, BARE_CONTRACTIONS, DETERMINERS, is_verb
from offbook.words.chat import CHAT
from offbook.words.function_words import word_set
from offbook.words.tokens import EXPANSIONS, marked_words

_STOP = re.compile(r"[.!?…؟]")
_PAUSE = re.compile(r'[,;:–—()*"“”]|\s-|-\s|--')
_SHORTENED = word_set("mr mrs ms dr st")
_ADVERBS = word_set("just also not never rather probably really only like")


class Words:
    """Positions count the words as `tokenize` does, after spelling is mended."""

    def __init__(self, text: str, mend: Callable[[str], str] = str) -> None:
        self.text = text
        self.spellings: list[tuple[str, str]] = []  # each typed word, and the same mended
        self.words: list[str] = []
        self.marks: list[str] = []  # after each word: "?", "." for any other stop, "," or nothing
        self._origins: list[int] = []
        for typed, gap in marked_words(text):
            word = mend(typed)
            parts = EXPANSIONS.get(word, (word,))
            self.words += parts
            self.marks += [""] * (len(parts) - 1) + [_mark(word, gap)]
            self._origins += [len(self.spellings)] * len(parts)
            self.spellings.append((typed, word))
        self.forms = [CHAT.get(word, word) for word in self.words]
        for at, (word, after) in enumerate(pairwise(self.words)):
            if word in BARE_CONTRACTIONS and not self.marks[at] and self._takes_verb(at, after):
                self.forms[at] = BARE_CONTRACTIONS[word]
            elif (word, after) == ("w", "o"):
                self.forms[at : at + 2] = "without", "any"
            elif word == "its" and (at == 0 or self.marks[at - 1] or after in DETERMINERS):
                self.forms[at] = "it is"

    def __len__(self) -> int:
        return len(self.words)

    def form(self, at: int) -> str:
        """Return the first word of the form at a position, or nothing beyond the line's ends."""
        return self.forms[at].partition(" ")[0] if 0 <= at < len(self.forms) else ""

    def between(self, start: int, end: int) -> str:
        """Return some forms as text, for patterns to match."""
        return " ".join(self.forms[max(start, 0) : end])

    def after(self, start: int, matched: str) -> int:
        """Return the position after some text that a pattern matched from `start`."""
        left = len(matched.split())
        while left > 0:
            left -= 1 + self.forms[start].count(" ")
            start += 1
        return start

    def as_typed(self, at: int) -> str:
        """Return a word as it was before any mending."""
        typed, mended = self.spellings[self._origins[at]]
        return self.words[at] if typed == mended else typed

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Return where some words stand in the text, unless normalising has moved them."""
        lower, at, spans = self.text.lower().replace("’", "'"), 0, []
        for typed, _ in self.spellings:
            at = lower.find(typed, at)
            if at < 0 or len(lower) != len(self.text):
                return None
            spans.append((at, at := at + len(typed)))
        return spans[self._origins[start]][0], spans[self._origins[end - 1]][1]

    def _takes_verb(self, at: int, after: str) -> bool:
        before = self.words[at - 1] if at and not self.marks[at - 1] else ""
        if before in AUXILIARIES | DETERMINERS | {"as", "very", "feel", "fell"}:
            return False
        if self.words[at] == "well":  # far more often an interjection
            return after in ("have", "take", "get", "go", "be", "need", "try")
        return is_verb(after) or after in _ADVERBS or after == "sooner"


def _mark(word: str, gap: str) -> str:
    if gap == " " or (word in _SHORTENED and gap.strip() == "."):
        return ""
    if "?" in gap or "؟" in gap:
        return "?"
    return "." if _STOP.search(gap) else "," if _PAUSE.search(gap) else ""

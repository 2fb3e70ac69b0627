"""A line's words, clauses and negations. Each is worked out when it is first asked for."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import NamedTuple

from offbook.syntax.calling import calls
from offbook.syntax.clauses import Clause, clauses_of
from offbook.syntax.negation import NEGATORS, Negation, negations_in
from offbook.syntax.words import Words
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.phrases import Hit, Phrases

_YES = word_set("yes yeah yep yup yea aye sure ok okay correct exactly")


class Denial(NamedTuple):
    heads: frozenset[str]
    rest: list[int]  # the positions of the words that are still affirmed


class Parse(Words):
    def __init__(
        self, text: str, mend: Callable[[str], str] = str, cast: Phrases[str] | None = None
    ) -> None:
        super().__init__(text, mend)
        self.names = list(cast.find(self.words)) if cast else []

    @cached_property
    def calls(self) -> list[Hit[str]]:
        """The names that are said to their owners."""
        return list(calls(self, self.names))

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self, self.calls)

    @cached_property
    def negations(self) -> list[Negation]:
        if NEGATORS.isdisjoint(self.forms):
            return []
        return [each for clause in self.clauses for each in negations_in(self, clause)]

    @property
    def verdict(self) -> bool | None:
        """Whether the line opens with yes or with no, or None if it does neither."""
        if self.form(0) == "no" and self.form(1) not in ("problem", "worries"):
            return False
        return True if self.form(0) in _YES else None

    def clause_at(self, at: int) -> Clause:
        return next(clause for clause in self.clauses if at < clause.end)

    def denial(self, positions: Collection[int] | None = None) -> Denial | None:
        """Return what some words deny and what is left of them, or None if they deny nothing."""
        positions = range(len(self)) if positions is None else positions
        if not (negations := [each for each in self.negations if each.at in positions]):
            return None
        kept: list[int] = []
        is_echo = False
        for clause in (each for each in self.clauses if each.start in positions):
            at = next((each.at for each in negations if each.end == clause.end), None)
            if at is None:
                kept += range(clause.start, clause.end)
                is_echo = clause.mood == "asks"
                continue
            if is_echo:  # "A beer? No, thanks."
                kept = []
            if at > clause.start and self._is_afterthought(at):
                kept += range(clause.start, at)
        return Denial(frozenset(each.head for each in negations), kept)

    def _is_afterthought(self, at: int) -> bool:
        """Whether the words before a negator stand: "ale with no ice", "I want ale not wine"."""
        before = self.words[at - 1]
        if before in ("with", "and"):
            return True
        is_named = before not in FUNCTION_WORDS and not before.endswith(("ly", "rather", "better"))
        return self.words[at] == "not" and is_named and self.form(at + 1) != "to"

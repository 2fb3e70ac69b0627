"""The words of a player who is being forgotten, and knowing them again wherever they have gone."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from offbook.censor.censor import line_id
from offbook.events import Event, Session
from offbook.moves.slots import escape, literal_parts
from offbook.words.tokens import plain_words

Words = tuple[str, ...]

is_learned_id = re.compile(r"[0-9a-f]{12}(\.[0-9a-f]{4})*").fullmatch


class OwnWords:
    """All that people typed in some sessions, less whatever `discount` is then shown.

    A character may say a line with other things in its slots, so a near copy counts too, if it
    has `least` words of the line, and a word or pair of words that nobody else has typed.
    """

    def __init__(self, sessions: Iterable[Session], least: int = 1) -> None:
        self._least = least
        self._lines: dict[Words, set[Event]] = defaultdict(set)
        self._marks: dict[Words, set[Words]] = defaultdict(set)  # each with the lines that have it
        self._values: set[Words] = set()
        for row in (row for session in sessions for row in session.events):
            if _is_typed(row):
                self._lines[words := _words(row.text or "")].add(row)
                for mark in _marks(words):
                    self._marks[mark].add(words)
            elif row.value and not row.generated:
                self._values.add(_words(row.value))

    def __bool__(self) -> bool:
        return bool(self._lines or self._values)

    @property
    def texts(self) -> set[str]:
        return {row.text or "" for rows in self._lines.values() for row in rows}

    @property
    def line_ids(self) -> set[str]:
        """The ids that these lines have, if they are learned with no slots."""
        rows = (row for rows in self._lines.values() for row in rows)
        return {line_id(row.role or "", escape(row.text or "")) for row in rows}

    def discount(self, rows: Iterable[Event]) -> None:
        """Leave out what other people typed too."""
        for row in rows if self else ():
            if _is_typed(row):
                self._lines.pop(words := _words(row.text or ""), None)
                for mark in _marks(words):
                    self._marks.pop(mark, None)
            elif row.value and self._values:
                self._values.discard(_words(row.value))

    def is_line(self, text: str) -> bool:
        return _words(text) in self._lines

    def is_value(self, text: str) -> bool:
        return _words(text) in self._values or _words(text) in self._marks

    def are_in(self, text: str) -> bool:
        """Whether a line, which may have slots, is one of these or nearly so."""
        if self.is_line(text):
            return True
        runs = [tuple(plain_words(part)) for part in literal_parts(text)]
        words = [word for run in runs for word in run]
        marks = (mark for run in runs for mark in _marks(run))
        for line in {line for mark in marks for line in self._marks.get(mark, ())}:
            shared = sum(word in line for word in words)
            if shared >= self._least and 2 * shared > len(words):
                return True
        return False

    def is_echo(self, row: Event) -> bool:
        """Whether a character repeats them here. A written line is always the author's."""
        is_learned = row.generated and (not row.line_id or is_learned_id(row.line_id))
        return bool(is_learned and row.text and self.are_in(row.text))


def _is_typed(row: Event) -> bool:
    return bool(row.kind == "say" and not row.generated and (row.text or "").strip())


def _words(text: str) -> Words:
    return tuple(plain_words(text)) or (text.strip(),)


def _marks(words: Words) -> list[Words]:
    return [*zip(words), *pairwise(words)]

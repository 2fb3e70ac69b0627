"""The privacy rule: repeat only what three different players used, and no personal detail."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from hashlib import blake2b
from itertools import pairwise, repeat

from offbook.events import Session
from offbook.words.contacts import Span
from offbook.words.people import attributed
from offbook.words.personal import Details
from offbook.words.tokens import EXPANSIONS, plain_words, tokenize

GAP = "…"  # where a personal detail was
QUORUM = 3
WITHHELD = "(withheld)"  # stands in for a state value that too few players used
_ENTRY = 130  # bytes that an item takes in memory, besides its letters

# An item is text. Those of tokens and values open with white space, as no word or line does.
_TOKEN, _VALUE = "\t", "\n"


# The names and the games of those who used an item, each up to the quorum. See `Person`.
_Users = tuple[tuple[str, ...], ...]
_ENOUGH: _Users = ()


@dataclass
class Usage:
    """Who used each word, pair of words and state value. Shards merge with `update`.

    It holds private text and players' ids, so it is never stored in a story.
    """

    users: dict[str, _Users] = field(default_factory=dict)
    size: int = 0  # about how many bytes it takes, whatever order it was counted in

    def count(self, session: Session) -> None:
        used: dict[tuple[str, str], set[str]] = defaultdict(set)
        for person, event in attributed(session):
            if event.kind == "say":
                used[person].update(_items(event.text or ""))
            else:
                used[person].update([_VALUE + each for each in (event.value, event.id) if each])
        for (name, game), items in used.items():
            self._add(zip(items, repeat(((name,), (game,)))))

    def update(self, other: "Usage") -> None:
        self._add(other.users.items())

    def _add(self, uses: Iterable[tuple[str, _Users]]) -> None:
        users = self.users
        for item, more in uses:
            known = users.get(item)
            if known is None:
                users[item] = more
                self.size += _ENTRY + len(item)
            elif known and known != more:
                users[item] = more and _joined(known, more)


def _joined(some: _Users, others: _Users) -> _Users:
    names, games = {*some[0], *others[0]}, {*some[1], *others[1]}
    if len(names) >= QUORUM and len(games) >= QUORUM:
        return _ENOUGH
    return tuple(names)[:QUORUM], tuple(games)[:QUORUM]


class Privacy:
    """Decides what may be said or stored. With no usage, the logs are trusted and all may.

    `sessions` are those whose lines will be asked about, and `written` the author's own names.
    """

    def __init__(
        self, usage: Usage | None, sessions: Sequence[Session] = (), written: Iterable[str] = ()
    ) -> None:
        self.trusts = usage is None
        details = Details.of(sessions, written) if usage else None
        self._details = cache(details.find if details else lambda _: [])
        self._names_somebody = details.are_in_id if details else lambda _: False
        self._sessions = sessions
        self._barred_lines: Set[str] = frozenset()
        self._barred = self._only_in_details() if usage else set()
        users = usage.users if usage else {}
        self._common = {item for item, each in users.items() if each == _ENOUGH} - self._barred

    def barring(self, lines: Set[str]) -> "Privacy":
        """Return the same rule, under which some lines are not stored, even from trusted logs.

        Their words still are, if enough other lines have them.
        """
        if not lines:
            return self
        other = copy(self)
        other._barred_lines = self._barred_lines | lines
        other._barred = other._only_in_details()
        return other

    def is_barred(self, text: str) -> bool:
        return text in self._barred_lines

    def is_personal(self, text: str) -> bool:
        """Whether a line has a way to reach somebody, or a name that the story does not know."""
        return bool(self._details(text))

    def without_details(self, text: str) -> str:
        parts = (GAP if is_detail else x for x, is_detail in _parts(text, self._details(text)))
        return " ".join("".join(parts).split())

    def is_common(self, text: str) -> bool:
        """Whether enough players typed each of a line's words and neighbouring pairs."""
        return self.trusts or self._common.issuperset(_line_items(text, plain_words(text)))

    def allows_line(self, text: str) -> bool:
        is_open = not self.is_personal(text) and not self.is_barred(text)
        return is_open and self._allows(_line_items(text, plain_words(text)))

    def allows_tokens(self, tokens: Sequence[str]) -> bool:
        """The same rule for a word or phrase from `tokenize`."""
        return self._allows(_token_items(tokens))

    def allows_value(self, value: str) -> bool:
        """Whether a state value or an instance's id came up, whole, for enough players."""
        if self.trusts or not value:
            return True
        return self._allows([_VALUE + value]) and not self.is_personal(value)

    def session_name(self, id_: str) -> str:
        """Return what a built story may call a session."""
        return alias_of(id_) if self._names_somebody(id_) else id_

    def mask(self, text: str, blank: str) -> list[str]:
        """Return a line's tokens, less each that is personal, rare, or in no common pair.

        Common words in a rare order, such as a house number and a street, must not survive.
        """
        tokens: list[str] = []
        for part, is_detail in _parts(text, self._details(text)):
            tokens += [blank if is_detail else token for token in tokenize(part)]
        if len(tokens) == 1:
            return tokens if self.allows_tokens(tokens) else [blank]
        joined = [False, *(self.allows_tokens(pair) for pair in pairwise(tokens)), False]
        return [token if joined[i] or joined[i + 1] else blank for i, token in enumerate(tokens)]

    def _allows(self, items: list[str]) -> bool:
        return (self.trusts or self._common.issuperset(items)) and self._barred.isdisjoint(items)

    def _only_in_details(self) -> set[str]:
        """Return the items that are common only as parts of personal details, or of barred lines.

        So no vocabulary, phrase or cue holds a piece of one, and no slot is filled with one.
        """

        @cache
        def outside(text: str) -> set[str]:
            parts = () if self.is_barred(text) else _parts(text, self._details(text))
            return {item for part, is_detail in parts if not is_detail for item in _items(part)}

        sessions, least = self._sessions, 1 if self.trusts else QUORUM
        lines = [{row.text for row in each.events if row.text} for each in sessions]
        personal = [text for text in set().union(*lines) if self._details(text)]
        personal += self._barred_lines
        suspects = {item for text in personal for item in {*_items(text)} - outside(text)}
        uses: Counter[str] = Counter()
        for texts in lines if suspects else ():
            uses.update({item for text in texts for item in outside(text) & suspects})
        barred = {item for item in suspects if uses[item] < least}
        values = {row.value for each in sessions for row in each.events if row.value}
        return barred | {_VALUE + each for each in values if _is_made_of(each, barred)}


def alias_of(session: str) -> str:
    return "#" + blake2b(session.encode(), digest_size=4).hexdigest()


def _is_made_of(value: str, barred: set[str]) -> bool:
    """A short number is in many a phone number, and is still nobody's own."""
    words = plain_words(value)
    whole = [" ".join(pair) for pair in pairwise(words)] or words
    return len(value) > 3 * value.isdigit() and bool(whole) and barred.issuperset(whole)


def _parts(text: str, details: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """Cut a line into the parts that are personal and those that are not."""
    at = 0
    for start, end in details:
        if end > at:
            yield text[at:start], False
            yield text[max(start, at) : end], True
            at = end
    yield text[at:], False


def _items(text: str) -> list[str]:
    words = plain_words(text)
    tokens = words if EXPANSIONS.keys().isdisjoint(words) else tokenize(text)
    return [*_line_items(text, words), *_token_items(tokens)]


def _line_items(text: str, words: list[str]) -> list[str]:
    # A line with no words, such as a drawing in symbols, is judged whole.
    return [*words, *map(" ".join, pairwise(words))] if words else [text.strip()]


def _token_items(tokens: Sequence[str]) -> list[str]:
    marked = [_TOKEN + token for token in tokens]
    return [*marked, *map("".join, pairwise(marked))]

"""Personal details in a line: a name or a way to reach somebody, unless it is the story's own."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

import regex

from offbook.events import WORLD, Session, with_effects
from offbook.words.contacts import Span, contacts_in
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.name_sorts import is_surname, name_sort
from offbook.words.names import NameReader, Word, words_in

_CONTACT = "@"  # opens a whole address or number, among the known names
# State that is about whoever plays is no part of the story, even if the game set it.
_OF_PLAYER = regex.compile(r"(?i)player|user|guest|customer|account|profile|phone|mail|address")
_CONTACT_ID = regex.compile(r"\w@\w|\+\d[\d -]{7}")
_ASKS_NAME = regex.compile(r"(?i)\b(?:your|ur) (?:\w+ )?name\b|\bwho (?:are you|is (?:it|this))\b")


@dataclass(frozen=True)
class Details:
    """Finds personal details, other than the story's own."""

    known: frozenset[str] = frozenset()  # names, word by word, and whole addresses and numbers
    heard: frozenset[str] = frozenset()  # what players have given as their names, and their ids
    is_english: bool = True

    @classmethod
    def of(cls, sessions: Sequence[Session], written: Iterable[str] = ()) -> "Details":
        """A story knows what its author has `written`, its roles and things, and what it gave."""
        known = set(written)
        for text in {text for session in sessions for text in _given(session)}:
            spaced = regex.sub(r"(?<=\p{Ll})(?=\p{Lu})", " ", text)
            known.update(word.key for word in words_in(f"{text} {spaced}"))
            known.update(_whole(text, span) for span in contacts_in(text))
        texts = {row.text for session in sessions for row in session.events if row.text}
        sorts = [name_sort(word.key) for text in texts for word in words_in(text)]
        is_english = 3 * sorts.count("unknown") <= len(sorts)
        heard = {key for session in sessions for key in _heard(session)}
        return cls(frozenset(known), frozenset(heard - known), is_english)

    def find(self, text: str) -> list[Span]:
        """Return where a line's details are, in order. They may overlap."""
        found = [span for span in contacts_in(text) if _whole(text, span) not in self.known]
        names = NameReader(text, self.heard, self.is_english).names()
        return sorted(found + [(x[0].start, x[-1].end) for x in names if not self._knows(x)])

    def are_in_id(self, id_: str) -> bool:
        """Whether a session is named after somebody. Most ids are only digits and letters."""
        keys = {word.key for word in words_in(id_)} - self.known
        is_named = any(key in self.heard or name_sort(key) == "name" for key in keys)
        is_phrase = " " in id_ and not any(map(str.isdigit, id_))
        return is_named or bool(_CONTACT_ID.search(id_) or (is_phrase and self.find(id_)))

    def _knows(self, name: list[Word]) -> bool:
        *first, last = name
        # In "is mara home", what follows the name is only a word.
        is_plain = not (last.is_capital or is_surname(last.key)) and name_sort(last.key) == "word"
        keys = (word.key for word in (first if first and is_plain else name))
        return all(key in self.known or key.removesuffix("s") in self.known for key in keys)


def written_names(text: str) -> set[str]:
    """Return what an author's text makes known: its names, addresses and numbers."""
    known = {_whole(text, span) for span in contacts_in(text)}
    for word in words_in(text):
        sort, is_inner = name_sort(word.key), word.gap == " " and word.key not in FUNCTION_WORDS
        if sort == "unknown" or (word.is_capital and (is_inner or sort != "word")):
            known.add(word.key)
    return known


def mentioned(names: Set[str], sessions: Iterable[Session]) -> set[str]:
    """Return those of the `written_names` that could bear on some sessions."""
    found = {name for name in names if name.startswith(_CONTACT)}
    for session in sessions:
        texts = {text for row in session.events for text in (row.text, row.value, row.id) if text}
        keys = {word.key for word in words_in(" ".join(texts))}
        found.update(each for key in keys for each in (key, key.removesuffix("s")) if each in names)
    return found


def _whole(text: str, span: Span) -> str:
    return _CONTACT + "".join(filter(str.isalnum, text[slice(*span)].casefold()))


def _heard(session: Session) -> Iterator[str]:
    """Yield the words that a session shows to be names, wherever else they stand."""
    for player in {row.player for row in session.events if row.player}:
        keys = (word.key for word in words_in(player))
        yield from (key for key in keys if name_sort(key.rstrip("0123456789")) == "unknown")
    lines = [row.text for row in session.events if row.text]
    for before, text in pairwise(["", *lines]):
        if "name" in text.lower():
            yield from NameReader(text).introduced()
        elif len(text.split()) <= 2 and _ASKS_NAME.search(before):
            keys = (word.key for word in words_in(text))
            yield from (key for key in keys if name_sort(key) == "unknown")


def _given(session: Session) -> Iterator[str]:
    """Yield the roles and things of a session, and the values that the game was first to give."""
    roles = {row.role for row in session.events if row.role}
    yield from roles
    typed = ""
    for cause, effects in with_effects(session.events):
        if cause:
            yield from filter(None, (cause.object, cause.target))
            typed += (cause.text or "").casefold()
        is_games = not cause or cause.role == WORLD
        for row in effects:
            value = (row.value or "").strip()
            yield row.object or ""
            if not is_games:
                typed += value.casefold()
            elif (
                row.id not in roles
                and value.casefold() not in typed
                and not _OF_PLAYER.search(f"{row.id} {row.variable}")
            ):
                yield value

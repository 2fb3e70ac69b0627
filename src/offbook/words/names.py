"""Finding people's names in a line, by what a word may be and by where it stands."""

from collections.abc import Iterator, Set
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.name_sorts import NO_NAMES, is_set_phrase, is_surname, name_sort
from offbook.words.tokens import EXPANSIONS, folded, plain_words


class Word(NamedTuple):
    key: str
    start: int
    end: int
    gap: str  # what stands between it and the word before
    is_capital: bool  # as in "Jane", but not "JANE"


def _after(words: str) -> regex.Pattern[str]:
    """Return a pattern for what comes just before a name, in a line's `key`s."""
    return regex.compile(rf"(?r)\b(?:{words}) $")


_INTRODUCED = _after(
    r"(?:my|his|her)(?: first| last| full| real)? (?:sur|nick)?name(?: is|s)?|the names|^names"
    r"|(?:everyone|everybody|people|they|friends) calls? me"
    r"|me llamo|mi nombre es|je mappelle|mon nom est|ich heisse|mein name ist|mi chiamo"
    r"|meu nome e|mijn naam is|меня зовут"
)
_TITLED = _after("mr|mrs|ms|mx|dr|prof|herr|frau|senor|senora|mme")
_GREETED = _after(
    "hello|hi|hey|hiya|howdy|dear|thanks|thank you|bye|goodbye|welcome|welcome back|sorry"
    "|good (?:morning|afternoon|evening|night|day)|meet you|see you"
)
_NAMED = _after(
    "i am|im|call me|name is|named|this is|ask for|(?:speak|talk) (?:to|with)|miss|mister|tell"
    "|ask|my (?:wife|husband|son|daughter|friend|brother|sister|boss|partner)(?: is)?"
)
_CLAIMED = regex.compile(r"is my(?: first| last| real)? (?:sur|nick)?name\b")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\p{Cf}]*(?:['’]\p{L}+)*")
_OPENS = regex.compile(r"[.!?:;\n\"“(*]")
_NO_VOWEL = regex.compile(r"[b-df-hj-np-tv-xz]{3,}")
_ALSO_GRAMMAR = ("will", "may")
_BEFORE_THINGS = word_set("a an the in some of my your our")
_AFTER_PEOPLE = word_set("is was will has had said says told wants asked lives here")
# After a name, these make it a place's or a firm's.
_PLACES = word_set("""
    street st avenue ave road rd lane boulevard blvd drive square park hotel inn airport university
    hospital station club bank city town bay heights venue apartments center centre restaurant
""")
_LONGEST = 4  # words


@lru_cache(50_000)
def _key(typed: str) -> str:
    key = folded("".join(plain_words(typed)))
    is_owner = typed[-2:].lower() in ("'s", "’s") and key not in EXPANSIONS and key != "names"
    return key[:-1] if is_owner else key


def words_in(text: str) -> list[Word]:
    words, at = [], 0
    for found in _WORD.finditer(text):
        is_capital = found[0][0].isupper() and not found[0].isupper()
        words.append(Word(_key(found[0]), *found.span(), text[at : found.start()], is_capital))
        at = found.end()
    return words


class NameReader:
    """One line's words. `heard` are names that other lines have given away.

    Unless the logs are English, every word is unknown, so only an introduction or a title tells.
    """

    def __init__(self, text: str, heard: Set[str] = frozenset(), is_english: bool = True) -> None:
        self._words = words_in(text)
        self._keys = [word.key for word in self._words]
        self._heard, self._is_english = heard, is_english
        # In a line Written Like This, a capital tells nothing.
        grammar = [word for word in self._words[1:] if word.key in FUNCTION_WORDS]
        self._is_headline = sum(word.is_capital for word in grammar) > max(len(grammar) / 2, 1)

    def names(self) -> Iterator[list[Word]]:
        """Yield the words of each name."""
        at = 0
        while at < len(self._words):
            end = at + 1
            if self._starts_name(at):
                while end < at + _LONGEST and self._goes_on(end):
                    end += 1
                if self._key(end) not in _PLACES or self._gap(end) != " ":
                    yield self._words[at:end]
            at = end

    def introduced(self) -> Iterator[str]:
        """Yield the words that the line gives as somebody's name, and that mean nothing else."""
        for name in self.names():
            if self._follows(_INTRODUCED, self._words.index(name[0])):
                yield from (word.key for word in name if name_sort(word.key) == "unknown")

    def _starts_name(self, at: int) -> bool:
        word = self._words[at]
        if word.key in self._heard:
            return True
        if word.key in _ALSO_GRAMMAR:
            is_called = self._is_marked(at) and self._follows(_GREETED, at)
            return is_called or self._follows(_INTRODUCED, at)
        if not self._may_be_name(at):
            return False
        sort = name_sort(word.key)
        if _CLAIMED.match(" ".join(self._keys[at + 1 : at + 5])):
            return sort != "word" or word.is_capital
        if self._key(at + 2) in ("here", "speaking") and self._ends_clause(at + 2) and not at:
            return self._is_marked(at + 1) or sort == "name"  # "Hunter Green here"
        if self._follows(_INTRODUCED, at):
            return sort != "word" or word.is_capital or self._ends_clause(at) or self._is_full(at)
        if self._follows(_TITLED, at):
            is_sure = self._key(at - 1) in ("mr", "mrs")  # unlike "dr pepper" and "5 ms later"
            return is_sure or sort != "word" or word.is_capital or is_surname(word.key)
        if sort == "word":  # "Hello Amber Quill"
            is_called = self._is_marked(at) and self._follows(_GREETED, at)
            return is_called and (self._ends_clause(at) or self._is_full(at))
        if self._key(at - 1) in _BEFORE_THINGS and word.gap == " " and not self._is_full(at):
            return False
        is_half = word.gap == "-" and at > 0  # of a word such as "brew-tiful"
        if is_half or self._in_phrase(at):
            return False
        if not self._is_english:
            return sort == "name" and word.is_capital
        return sort == "name" or self._stands_as_name(at, sort == "unknown")

    def _stands_as_name(self, at: int, is_unknown: bool) -> bool:
        """Judge a word that could as well be something else."""
        word, is_alone = self._words[at], self._ends_clause(at)
        if self._is_full(at):
            return word.is_capital or is_unknown or self._is_cued(at) or self._is_odd(at + 1)
        if self._is_marked(at):
            return not self._is_in_title(at)
        if self._is_cued(at):
            return is_unknown or is_alone
        if "," in word.gap and at + 1 == len(self._words):  # "sit down, zog"
            return True
        if self._key(at + 1) in _AFTER_PEOPLE and not is_alone:
            return word.is_capital or (is_unknown and not at)
        is_called = "," in self._gap(at + 1) and self._key(at + 1) != "please"
        return word.is_capital and (is_called or (len(self._words) == 1 and not is_unknown))

    def _gap(self, at: int) -> str:
        return self._words[at].gap if at < len(self._words) else ""

    def _key(self, at: int) -> str:
        return self._keys[at] if 0 <= at < len(self._keys) else ""

    def _follows(self, lead: regex.Pattern[str], at: int) -> bool:
        if not at or not lead.search(" ".join(self._keys[max(at - 5, 0) : at]) + " "):
            return False
        return lead is _TITLED or not regex.search(r"[.!?]\s", self._words[at].gap)

    def _is_cued(self, at: int) -> bool:
        return self._follows(_GREETED, at) or self._follows(_NAMED, at)

    def _may_be_name(self, at: int) -> bool:
        key = self._key(at)
        is_word = len(key) > 1 and key.isalpha() and not _NO_VOWEL.fullmatch(key)
        return is_word and key not in NO_NAMES

    def _is_odd(self, at: int) -> bool:
        return name_sort(self._key(at)) in ("name", "unknown")

    def _is_marked(self, at: int) -> bool:
        """Whether a word has a capital that its place in the sentence does not explain."""
        word = self._words[at]
        return word.is_capital and at > 0 and not (self._is_headline or _OPENS.search(word.gap))

    def _ends_clause(self, at: int) -> bool:
        return at + 1 == len(self._words) or self._words[at + 1].gap.strip() not in ("", "-")

    def _is_full(self, at: int) -> bool:
        """Whether a word and the next look like a given name and a surname."""
        if not self._goes_on(at + 1):
            return False
        if self._is_marked(at + 1):
            return self._words[at].is_capital
        is_last = self._is_cued(at) or is_surname(self._key(at + 1))
        return self._is_odd(at + 1) or (is_last and self._ends_clause(at + 1))

    def _is_in_title(self, at: int) -> bool:
        """Whether a word goes on from another with a capital, as in "Wild Rose tea"."""
        is_next = self._words[at].gap == " " and self._is_marked(at - 1)
        return is_next and self._may_be_name(at - 1)

    def _in_phrase(self, at: int) -> bool:
        return any(
            is_set_phrase(" ".join(self._keys[start : start + size]))
            for size in (2, 3)
            for start in range(max(at - size + 1, 0), min(at, len(self._keys) - size) + 1)
        )

    def _goes_on(self, at: int) -> bool:
        """Whether a word is more of the name before it."""
        if at >= len(self._words) or self._key(at) in _PLACES:
            return False
        word, before = self._words[at], self._words[at - 1]
        if word.gap.strip(" ") not in ("", "-", "_", "." if len(before.key) == 1 else ""):
            return False
        if len(word.key) == 1:  # an initial
            is_initial = word.key.isalpha() and word.key not in "ai"
            return is_initial and at + 1 < len(self._words) and self._words[at + 1].is_capital
        if not self._may_be_name(at):
            return False
        # With no capitals to go by, a word that ends the clause is taken for the surname.
        is_last = not before.is_capital and self._ends_clause(at)
        return word.is_capital or self._is_odd(at) or is_last

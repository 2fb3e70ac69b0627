"""Finding the words of secrets in a line, in any inflection or derivation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from offbook.words.families import noun_roots, roots
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.morphology import morphology
from offbook.words.phrases import Phrases
from offbook.words.stems import singulars
from offbook.words.tokens import folded, tokenize

REMEMBERED = 2048  # texts, since turns ask of the same lines

_ARTICLES = word_set("the a an")
_DETERMINERS = _ARTICLES | word_set("my your his her its our their")
_POINTING = word_set("same very whole said")  # "the same mill" is no other mill
_BREAK = re.compile(r"(?<=\w)[-*_~]+(?=\w)")  # inside a word that is drawn out, or stressed
_CLAUSE_END = re.compile(r"[.,;:!?|{}()]")


class _Phrase(NamedTuple):
    name: str
    words: tuple[frozenset[str], ...]  # the roots of each
    is_head: bool


class Giveaways:
    """Each secret's phrases, and the nouns that they may be shortened to.

    `heads` has `mill` for `old mill`. It counts unless the line speaks of another: "the new mill".
    A word of one of the `people`'s names is taken for the name, and not for what it is made from.
    """

    def __init__(
        self,
        phrases: Mapping[str, Iterable[str]],
        heads: Mapping[str, Iterable[str]] = {},
        people: Iterable[str] = (),
        kept: int = REMEMBERED,
    ) -> None:
        self.phrases = {name: tuple(texts) for name, texts in phrases.items()}
        self._as_written = Phrases.named(self.phrases)  # which also finds words run together
        self._people = {word for name in people for word in tokenize(name.replace("_", " "))}
        self._remembered = lru_cache(kept)(self._in_any_spelling)
        self._starting: dict[str, list[_Phrase]] = defaultdict(list)
        for name, texts in self.phrases.items():
            nouns = [noun for noun in heads.get(name, ()) if noun.casefold() not in self._people]
            for text in texts:
                self._add(_Phrase(name, _pattern(text, nouns), False))
            for noun in nouns:
                self._add(_Phrase(name, _pattern(noun, nouns), True))

    def named_in(self, text: str) -> Iterator[str]:
        """Yield the name of each secret that a text gives away."""
        return iter(self._remembered(text) if self._starting else ())

    def _in_any_spelling(self, text: str) -> list[str]:
        spellings = {text, _BREAK.sub("", text)}
        return sorted({name for each in spellings for name in self._named_in(each)})

    def _named_in(self, text: str) -> list[str]:
        found = [*self._as_written.named_in(text)]
        clauses = [tokenize(clause) for clause in _CLAUSE_END.split(text)]
        words = [word for clause in clauses for word in clause]
        before = [clause[max(at - 2, 0) : at] for clause in clauses for at in range(len(clause))]
        said = [*map(self.roots_of, words)]
        for at, own in enumerate(said):
            for phrase in (each for root in own for each in self._starting.get(root, ())):
                stretch = said[at : at + len(phrase.words)]
                is_whole = len(stretch) == len(phrase.words)
                if is_whole and all(map(frozenset.intersection, stretch, phrase.words)):
                    is_other = phrase.is_head and _sets_apart(before[at], words[at])
                    found += [] if is_other else [phrase.name]
        return found

    def roots_of(self, word: str) -> frozenset[str]:
        """Return what a word of a line may be a form of."""
        if word in _DETERMINERS:
            return frozenset([word, "the"])
        if self._people.isdisjoint(singulars(word)):
            return roots(word)
        return frozenset(map(folded, singulars(word)))

    def _add(self, phrase: _Phrase) -> None:
        for root in phrase.words[0] if phrase.words else ():
            self._starting[root].append(phrase)


def _pattern(text: str, nouns: Sequence[str]) -> tuple[frozenset[str], ...]:
    """Return the roots of each word of a phrase. A leading article is kept only for `the well`."""
    words, pattern = tokenize(text), []
    names = {*tokenize(" ".join(word for word in text.split() if word[0].isupper()))}
    known = {
        *tokenize(" ".join(nouns)),
        *(words[-1:] if words[:1] and words[0] in _ARTICLES else ()),
    }
    for word in words:
        if word in _ARTICLES:
            pattern.append(frozenset(["the"]))
        elif word in names and not _is_inflected(word):
            pattern.append(frozenset(map(folded, singulars(word))))  # Baker does not bake
        else:
            pattern.append(noun_roots(word) if word in known else roots(word))
    if len(words) > 1 and words[0] in _ARTICLES:
        words, pattern = words[1:], pattern[1:]
    if len(words) == 1 and words[0] in known and _is_grammar(words[0]):
        pattern.insert(0, frozenset(["the"]))
    return tuple(pattern)


def _is_inflected(word: str) -> bool:
    return not morphology().stems(word, "N") and bool(morphology().stems(word, "V"))


def _is_grammar(word: str) -> bool:
    return word in FUNCTION_WORDS or word in morphology().lemmas["ADV"]


def _sets_apart(before: Sequence[str], noun: str) -> bool:
    """Whether the words before a noun say which one it is, as in "the new" or "a brass"."""
    if not before or before[-1] in FUNCTION_WORDS | _POINTING or noun in _DETERMINERS:
        return False
    lemmas, word = morphology().lemmas, before[-1]
    is_adjective = word in lemmas["ADJ"]
    if len(before) > 1 and before[0] in _DETERMINERS:
        return is_adjective or word in lemmas["N"]
    return is_adjective and not morphology().stems(word, "V")

"""Words that come near a secret without being it. Only `check` needs them."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from offbook.words.families import SUFFIXES, base_forms, roots
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.giveaways import Giveaways
from offbook.words.morphology import PARTS_OF_SPEECH, morphology
from offbook.words.tokens import tokenize
from offbook.words.wordnet import wordnet

_PART = 4  # letters, in a secret word that is looked for inside others
_ALIKE = 0.82  # of a word and its misspelling


class Nearness:
    def __init__(self, secrets: Giveaways) -> None:
        self._secrets = secrets
        self._keys: dict[str, set[str]] = defaultdict(set)  # the word that each phrase turns on
        self._synonyms: dict[str, set[str]] = defaultdict(set)
        self._scattered: list[tuple[str, list[str]]] = []
        for name, phrases in secrets.phrases.items():
            for words in map(tokenize, phrases):
                own = [word for word in words if word not in FUNCTION_WORDS]
                if len(own) > 1:
                    self._scattered.append((name, own))
                # "The old mill" turns on its last word, and "sold the boat" on none.
                if own and own == words[-len(own) :]:
                    self._keys[own[-1]].add(name)
                    for synonym in _synonyms(own[0]) if len(own) == 1 else ():
                        self._synonyms[synonym].add(name)

    def near(self, text: str) -> dict[str, str]:
        """Return each secret that a text does not give away, with the words that come near it."""
        words = [word for word in dict.fromkeys(tokenize(text)) if word not in FUNCTION_WORDS]
        found = {name: word for word in words for name in self._near_word(word)}
        apart = ((a + b, f"{a} {b}") for a, b in pairwise(tokenize(text)))
        found |= {name: both for word, both in apart for name in self._keys.get(word, ())}
        said = {root: word for word in words for root in self._secrets.roots_of(word)}
        for name, own in self._scattered:
            hits = [
                next((said[root] for root in sorted(roots(x)) if root in said), "") for x in own
            ]
            if all(hits):
                found[name] = " … ".join(hits)
        named = {*self._secrets.named_in(text)} if found else ()
        return {name: words for name, words in sorted(found.items()) if name not in named}

    def _near_word(self, word: str) -> Iterator[str]:
        for form in base_forms(word):
            yield from self._synonyms.get(form, ())
            for part in (form, *_halves(form)):
                yield from self._keys.get(part, ())
        if len(word) > _PART and not morphology().is_word(word):
            for key in get_close_matches(word, self._keys, 3, _ALIKE):
                yield from self._keys[key]


def _halves(word: str) -> Iterator[str]:
    """Yield the parts of a compound, such as `windmill` or `grandchild`."""
    for at in range(3, min(len(word) - 2, 20)):
        halves = word[:at], word[at:]
        for one, other in (halves, halves[::-1]):
            if len(one) >= _PART and other not in SUFFIXES and morphology().is_word(other):
                yield one


def _synonyms(word: str) -> Iterator[str]:
    """Yield the words whose commonest sense is this one's."""
    net = wordnet()
    for part in PARTS_OF_SPEECH:
        for lemma in morphology().stems(word, part):
            for sense in net.senses(lemma, part)[:1]:
                others = net.synsets[sense].words
                yield from (other for other in others if net.senses(other, part)[:1] == (sense,))

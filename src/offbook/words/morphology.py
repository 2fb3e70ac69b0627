"""WordNet's morphology: exception lists first, then rules that detach an ending."""

import gzip
from collections import defaultdict
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal, TypeVar

import msgspec

from offbook.words.function_words import AUXILIARIES, FUNCTION_WORDS, UNLISTED_WORDS

T = TypeVar("T")

PartOfSpeech = Literal["N", "V", "ADJ", "ADV"]
Sort = Literal["person", "place", "time"]

# Each ending, and what replaces it in the base form.
_DETACHMENTS: dict[PartOfSpeech, tuple[tuple[str, str], ...]] = {
    "N": (
        *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z")),
        *(("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y")),
    ),
    "V": (
        *(("s", ""), ("ies", "y"), ("es", "")),
        *(("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    ),
    "ADJ": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "ADV": (),
}
PARTS_OF_SPEECH = tuple(_DETACHMENTS)
_ANY_ENDING = tuple({ending for rules in _DETACHMENTS.values() for ending, _ in rules})


class Morphology(msgspec.Struct, frozen=True, dict=True):
    """The single words of WordNet, and their irregular forms."""

    lemmas: dict[PartOfSpeech, frozenset[str]]
    exceptions: dict[PartOfSpeech, dict[str, tuple[str, ...]]]
    other_words: frozenset[str]  # irregular forms, and words found only inside longer entries
    sorts: dict[Sort, frozenset[str]]  # nouns, by their commonest sense

    def stems(self, word: str, part: PartOfSpeech) -> list[str]:
        """Return the base forms of a word, itself included if it is one."""
        if word in FUNCTION_WORDS:
            verbs = [verb for verb, forms in AUXILIARIES.items() if word in (verb, *forms)]
            return verbs if part == "V" else []
        bases = self.exceptions[part].get(word) or [
            word.removesuffix(ending) + base
            for ending, base in _DETACHMENTS[part]
            if word.endswith(ending) and not word.endswith("ss")
        ]
        return [base for base in dict.fromkeys([word, *bases]) if base in self.lemmas[part]]

    def inflections(self, lemma: str, part: PartOfSpeech) -> list[str]:
        """Return a lemma and every word that would be stemmed to it."""
        if part == "V" and lemma in AUXILIARIES:
            return [lemma, *AUXILIARIES[lemma]]
        if lemma in FUNCTION_WORDS:
            return [lemma]
        regular = [
            form
            for ending, base in _DETACHMENTS[part]
            if lemma.endswith(base)
            and (form := lemma.removesuffix(base) + ending) not in self.exceptions[part]
            and not form.endswith("ss")
        ]
        forms = dict.fromkeys([lemma, *self._irregular.get((lemma, part), ()), *regular])
        return [form for form in forms if form not in FUNCTION_WORDS]

    def is_a(self, sort: Sort, word: str) -> bool:
        return not self.sorts[sort].isdisjoint(self.stems(word, "N"))

    def is_word(self, word: str) -> bool:
        """Return whether this is English, in any inflection."""
        for lemmas in self.lemmas.values():
            if word in lemmas:
                return True
        if word in UNLISTED_WORDS or word in self.other_words:
            return True
        if word.endswith(_ANY_ENDING):
            for part in PARTS_OF_SPEECH:
                if self.stems(word, part):
                    return True
        return False

    @cached_property
    def _irregular(self) -> dict[tuple[str, PartOfSpeech], list[str]]:
        forms = defaultdict(list)
        for part, exceptions in self.exceptions.items():
            for form, lemmas in exceptions.items():
                for lemma in lemmas:
                    forms[lemma, part].append(form)
        return forms


def read_extract(name: str, shape: type[T]) -> T:
    """Return one of the files that scripts/build_wordnet.py writes."""
    packed = files("offbook.words").joinpath("data", f"{name}.json.gz").read_bytes()
    return msgspec.json.decode(gzip.decompress(packed), type=shape)


@cache
def morphology() -> Morphology:
    return read_extract("morphology", Morphology)

"""What the generator knows of English: classes of words, and the forms of verbs."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from offbook.lore.build.model import parser

NOUN_CLASSES = ("male", "female", "person", "group", "animal", "place", "time", "thing")
_NEAR_ENOUGH = 0.5  # the cosine below which an unlisted noun is just a thing


class Pronoun(NamedTuple):
    kind: str
    subject: str
    object: str
    possessive: str
    independent: str
    reflexive: str


FIRST = Pronoun("first", "I", "me", "my", "mine", "myself")
SECOND = Pronoun("second", "you", "you", "your", "yours", "yourself")
WE = Pronoun("we", "we", "us", "our", "ours", "ourselves")
PRONOUNS = {
    form.lower(): pronoun
    for pronoun in (
        FIRST,
        SECOND,
        WE,
        Pronoun("male", "he", "him", "his", "his", "himself"),
        Pronoun("female", "she", "her", "her", "hers", "herself"),
        Pronoun("thing", "it", "it", "its", "its", "itself"),
        Pronoun("plural", "they", "them", "their", "theirs", "themselves"),
    )
    for form in pronoun[1:]
}


@cache
def words(name: str) -> frozenset[str]:
    """Return one class of english.toml."""
    return frozenset(_classes()[name].split())


@cache
def noun_class(lemma: str) -> str:
    """Return which of `NOUN_CLASSES` a common noun is in."""
    if listed := next((name for name in NOUN_CLASSES if lemma in words(name)), None):
        return listed
    vocabulary = parser().vocab
    if not vocabulary.has_vector(lemma):
        return "person" if lemma.endswith(("man", "keeper", "smith")) else "thing"
    names, vectors = _listed_nouns()
    vector = np.asarray(vocabulary.get_vector(lemma))
    cosines = vectors @ vector / np.linalg.norm(vector)
    nearest = names[int(cosines.argmax())] if cosines.max() >= _NEAR_ENOUGH else "thing"
    # Vectors put "husband" beside "wife" and "meal" beside "evening": no guide to these.
    return {"male": "person", "female": "person", "time": "thing"}.get(nearest, nearest)


def conjugate(lemma: str, past: bool, person: int, plural: bool = False) -> str:
    """Return a verb's finite form."""
    from lemminflect import getInflection

    if lemma == "be":
        if plural or person == 2:
            return "were" if past else "are"
        return "was" if past else "am" if person == 1 else "is"
    if not past and (plural or person != 3):
        return lemma
    forms = getInflection(lemma, "VBD" if past else "VBZ")
    return str(forms[0]) if forms else lemma


@cache
def verb_lemmas(word: str) -> tuple[str, ...]:
    """Return the verbs of which the dictionary has `word` as a form."""
    from lemminflect import getAllLemmas

    return tuple(getAllLemmas(word.lower(), "VERB").get("VERB", ()))


@cache
def _classes() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))


@cache
def _listed_nouns() -> tuple[list[str], NDArray[np.float32]]:
    vocabulary = parser().vocab
    listed = [(name, word) for name in NOUN_CLASSES for word in sorted(words(name))]
    listed = [(name, word) for name, word in listed if vocabulary.has_vector(word)]
    vectors = np.array([vocabulary.get_vector(word) for _, word in listed], dtype=np.float32)
    return [name for name, _ in listed], vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

"""What the generator knows of English: classes of words, and the forms of verbs."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple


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


def conjugate(lemma: str, past: bool, person: int, plural: bool = False) -> str:
    """Return a verb's finite form."""
    from lemminflect import getInflection  # type: ignore[import-untyped]

    if lemma == "be":
        if plural or person == 2:
            return "were" if past else "are"
        return "was" if past else "am" if person == 1 else "is"
    if not past and (plural or person != 3):
        return lemma
    forms = getInflection(lemma, "VBD" if past else "VBZ")
    return str(forms[0]) if forms else lemma


@cache
def dictionary_lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """Return, by part of speech, the words of which the dictionary has `word` as a form."""
    from lemminflect import getAllLemmas

    return dict(getAllLemmas(word.lower()))


def verb_lemmas(word: str) -> tuple[str, ...]:
    found = dictionary_lemmas(word)
    return found.get("VERB") or found.get("AUX", ())


@cache
def _classes() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))

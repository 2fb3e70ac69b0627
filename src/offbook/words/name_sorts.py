"""What a word may be, going by the people and the ordinary words that WordNet has."""

import re
from functools import cache, lru_cache
from typing import Literal

from offbook.words.function_words import UNLISTED_WORDS, word_set
from offbook.words.morphology import PARTS_OF_SPEECH, morphology
from offbook.words.tokens import EXPANSIONS
from offbook.words.wordnet import wordnet

# A name and nothing else (Jane); a given name that is also a word or a place (Mark, Sydney);
# any other word of English; or none of these (Priya, cortado).
NameSort = Literal["name", "either", "word", "unknown"]

# What people call each other, or say where a name might stand.
NO_NAMES = UNLISTED_WORDS.union(
    EXPANSIONS,
    word_set("""
    sir madam maam mam miss mister ms mr mrs dr doctor man mate buddy pal dude guys folks friend
    honey dear boss chief captain lady lord king queen master stranger saint st president general
    again too very please now today tonight okay sorry thanks thank hello hi hiya good great fine
    sure well just also still really bot robot ai assistant user player admin unknown secret wrong
    spelled spelt correct important actually irrelevant private already listed alot anyways yall
    alrighty nevermind anytime bye goodbye god jesus christ celsius fahrenheit
    """),
)
# WordNet has these before a surname, as in Sugar Ray Robinson.
_NICKNAMES = word_set("""
    admiral apostle art babe baron baroness bird bishop bomber buffalo buster butcher carry citizen
    colonel comer commodore count dame deems diamond din duke fats fox gore grandma guru guy jelly
    kit knight madame marshal maxim miles moss mother pier prince princess prosper rider ring salmon
    satchel spike stonewall sugar sun uncle van vinegar viscount viscountess
""")
_NOISE = re.compile(r"\w*(\w)\1\1\w*|(?:ha|he){2,}h?")  # hmmm, hahaha


@lru_cache(50_000)
def name_sort(word: str) -> NameSort:
    """Sort a word that is in lower case."""
    if word in NO_NAMES or not word.isalpha() or len(word) < 3:
        return "word"
    if not morphology().is_word(word):
        return "word" if _NOISE.fullmatch(word) else "unknown"
    given, surnames, people = _people()
    if word not in given and word not in surnames:
        return "word"
    net, forms = wordnet(), morphology()
    senses = [each for noun in forms.stems(word, "N") for each in net.senses(noun, "N")]
    is_plain = any(net.synsets[each].words[0].islower() for each in senses) or any(
        forms.stems(word, part) for part in PARTS_OF_SPEECH if part != "N"
    )
    if word in given:
        if word in _NICKNAMES or (word in forms.lemmas["ADJ"] and word != "frank"):
            return "word"
        return "either" if is_plain or forms.is_a("place", word) else "name"
    return "name" if not is_plain and people.issuperset(senses[:1]) else "word"


def is_surname(word: str) -> bool:
    return word in _people()[1] and word not in NO_NAMES


def is_set_phrase(words: str) -> bool:
    """Whether several words name something other than a person, as "bloody mary" does."""
    return not _people()[2].issuperset(wordnet().senses(words, "N"))


@cache
def _people() -> tuple[set[str], set[str], set[int]]:
    """Return the given names, surnames and senses of entries like "Austen, Jane Austen"."""
    net = wordnet()
    senses = net.below(net.senses("person", "N")[:1])
    given, surnames, people = set[str](), set[str](), set[int]()
    for sense in senses:
        entries = net.synsets[sense].words
        if not net.synsets[sense].links and entries[0].istitle():
            people.add(sense)
            given.update(each.lower() for each in entries[:1] if _is_only(each))
        for *first, last in map(str.split, filter(str.istitle, entries)):
            if first and last in entries and sense in people:
                given.add(first[0].lower())
                surnames.add(last.lower())
    return given, surnames, people


def _is_only(entry: str) -> bool:
    """Whether an entry is a lone name such as Sarah, and no demonym such as Texan."""
    senses = wordnet().senses(word := entry.lower(), "N")
    is_demonym = word.endswith(("an", "er", "ite", "ese", "ist", "i"))
    return not is_demonym and all(wordnet().synsets[each].words == (entry,) for each in senses)

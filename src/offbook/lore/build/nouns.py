"""Whether a noun is a who, a what, a where or a when, by WordNet's hierarchy."""

from functools import cache

from offbook.lore.build.english import words
from offbook.words.morphology import PARTS_OF_SPEECH
from offbook.words.stems import singulars, stem
from offbook.words.wordnet import wordnet

# The tops of each class, as a word and the number of its sense. The first class to fit wins.
_TOPS = {
    "person": "person.1 people.1 imaginary_being.1 spiritual_being.1",
    "animal": "animal.1",
    "group": "social_group.1",
    "time": "time_period.1 time_unit.1 point_in_time.1",
    "place": "location.1 structure.1 facility.1 way.6 body_of_water.1 geological_formation.1 "
    "dry_land.1 celestial_body.1 vegetation.1 tree.1 furniture.1 container.1 vessel.2 "
    "place_of_business.1 workplace.1 political_unit.1",
    "event": "event.1",
}
_SHORTEST_PART = 4


@cache
def noun_class(lemma: str) -> str:
    """Return `male`, `female`, `thing` or a key of `_TOPS`, for a noun's commonest sense."""
    for name in ("male", "female", "person", "group", "animal", "place", "time", "thing"):
        if lemma in words(name):
            return name
    if senses := _senses(lemma):
        # A heron is a bird before it is Heron of Alexandria.
        common = [sense for sense in senses if lemma in wordnet().synsets[sense].words]
        first, *second = map(_class_of, (common or senses)[:2])
        # And a branch is as likely to be a tree's as a bank's.
        return second[0] if first == "group" and second in (["thing"], ["place"]) else first
    if is_common_word(lemma):  # "milking" is no kind of king
        return "thing"
    # A word that WordNet lacks takes the class of its last part: "smokehut", "troll-wife".
    parts = (lemma[start:] for start in range(2, len(lemma) - _SHORTEST_PART + 1))
    last = lemma.rpartition("-")[2] if "-" in lemma else next(filter(_senses, parts), "")
    return noun_class(last) if last else "thing"


def is_place_name(name: str) -> bool:
    """Return whether WordNet knows a name, and only as that of a place."""
    senses = _senses(name.lower())
    return bool(senses) and all(
        name in wordnet().synsets[sense].words and _class_of(sense) == "place" for sense in senses
    )


@cache
def is_common_word(word: str, as_it_is: bool = False) -> bool:
    """Return whether WordNet has a word, or its stem, with no capital."""
    net = wordnet()
    return any(
        form in net.synsets[sense].words
        for form in (word, word if as_it_is else stem(word))
        for part in PARTS_OF_SPEECH
        for sense in net.senses(form, part)
    )


def is_only_person(lemma: str) -> bool:
    """Return whether a noun is a person in its commonest senses: `baker`, but not `trawler`."""
    listed = noun_class(lemma) in ("male", "female")
    return listed or {*map(_class_of, _senses(lemma)[:2])} == {"person"}


def is_noun(word: str) -> bool:
    """Return whether a word could be a noun. One that WordNet lacks could."""
    return bool(_senses(singulars(word)[-1])) or (word[0].isalpha() and not is_common_word(word))


def is_adjective(word: str) -> bool:
    return bool(wordnet().senses(word, "ADJ"))


def is_listed_name(name: str) -> bool:
    """Return whether WordNet has a name with its capitals, and not as a person's."""
    senses = (sense for sense in _senses(name.lower()) if name in wordnet().synsets[sense].words)
    return any(_class_of(sense) != "person" for sense in senses)


def is_alive(lemma: str) -> bool:
    return noun_class(lemma) in ("male", "female", "person", "animal")


def _senses(lemma: str) -> tuple[int, ...]:
    return wordnet().senses(lemma, "N")


def _class_of(sense: int) -> str:
    return next((name for name in _TOPS if sense in _senses_under(name)), "thing")


@cache
def _senses_under(name: str) -> frozenset[int]:
    tops = (top.replace("_", " ").split(".") for top in _TOPS[name].split())
    found = [_senses(word)[int(number) - 1] for word, number in tops]
    for sense in found:  # it grows as it is walked
        found += wordnet().synsets[sense].links
    return frozenset(found)

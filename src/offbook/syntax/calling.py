"""Whom a line calls by name: "Ines sit down" and "thanks, Ines", but not "where is Ines?"."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from offbook.syntax.grammar import (
    ANYONE,
    AUXILIARIES,
    DEMONSTRATIVES,
    DETERMINERS,
    FILLERS,
    HAILS,
    PREPOSITIONS,
    SUBJECTS,
    TITLES,
    WH_WORDS,
    is_inflected_verb,
    is_person,
    is_verb,
)
from offbook.syntax.words import Words
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.morphology import morphology
from offbook.words.phrases import Hit, Phrases
from offbook.words.tokens import tokenize

_BEFORE_A_CALL = HAILS | FILLERS | TITLES | word_set("good day there met thank you excuse me")
_NEEDS_MORE = PREPOSITIONS | AUXILIARIES | DETERMINERS | WH_WORDS | word_set("and or but not")
_ADVERBS = word_set("never always just really probably already once")


def cast_phrases(
    names: Mapping[str, Iterable[str]], aliases: Iterable[tuple[str, str]] = ()
) -> Phrases[str]:
    """Return a finder of characters, by any of their names or a part that is theirs alone.

    An alias must be whole, since "Mrs Harlow" may be married to another Harlow.
    """
    whole = [(name.replace("_", " "), who) for who, own in names.items() for name in (who, *own)]
    owners: dict[str, set[str]] = {}
    for name, who in whole:
        for word in tokenize(name):
            owners.setdefault(word, set()).add(who)
    parts = [
        (word, who)
        for name, who in whole
        for word in tokenize(name)
        if owners[word] == {who} and word not in FUNCTION_WORDS | TITLES and len(word) > 2
        # Of a name such as "Red Fox", the first word is mere English.
        if word == tokenize(name)[-1] or not morphology().stems(word, "ADJ")
    ]
    return Phrases([*parts, *aliases, *whole])


def calls(words: Words, names: Sequence[Hit[str]]) -> Iterator[Hit[str]]:
    """Yield those of the cast's names in a line that are said to their owners."""
    for start, end, who in names:
        if words.words[end - 1].endswith("'s"):
            continue
        while words.form(start - 1) in TITLES and not words.marks[start - 1]:
            start -= 1
        first = start
        while first and not words.marks[first - 1]:
            first -= 1
        lead = words.forms[first:start]
        opens = _BEFORE_A_CALL.issuperset(lead) and lead != ["you"]
        closes = end == len(words) or bool(words.marks[end - 1])
        if opens and closes:
            # "And Ines?" asks about her.
            is_call = words.marks[end - 1] != "?" or "and" not in lead
        elif opens:
            is_call = not HAILS.isdisjoint(lead) or not _is_subject(words, end)
        else:
            is_call = closes and _is_complete(words, first, start)
        if is_call:
            yield Hit(start, end, who)


def _is_subject(words: Words, end: int) -> bool:
    """Whether what follows a name is said of it: "Tom is here", but not "Tom is it true"."""
    verb, after = words.form(end), words.form(end + 1)
    if verb in AUXILIARIES:
        is_inverted = after in SUBJECTS | DEMONSTRATIVES | ANYONE | {"your"}
        is_long = len(words) - end > 3 or "?" in words.marks[end:]
        return not (is_inverted or (after in DETERMINERS - {"a", "an"} and is_long))
    if verb in HAILS:
        return False
    return verb in _ADVERBS | {"and", "or"} or (is_inflected_verb(verb) and bool(after))


def _is_complete(words: Words, first: int, name: int) -> bool:
    """Whether the words before a last name stand without it: "who did it Tom"."""
    last, before = words.form(name - 1), words.form(name - 2) if name - 2 >= first else ""
    if last in ("that", "this") or (last in PREPOSITIONS and words.form(first) == "where"):
        return before not in AUXILIARIES or words.form(first) in WH_WORDS
    if last in SUBJECTS and before in AUXILIARIES and name - 2 == first:  # "was it Tom"
        return False
    if last in _NEEDS_MORE or is_person(last):
        return False
    if last in ("happened", "happens"):
        return True
    is_noun = not {before, words.form(name - 3)}.isdisjoint(DETERMINERS | {"last"})
    return is_noun or not (is_verb(last) or morphology().stems(last, "V"))

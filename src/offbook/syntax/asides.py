"""Words that are not meant for the hearer: "he is a fool", "she told me to get lost"."""

from collections.abc import Iterator
from typing import Literal

from offbook.syntax.clauses import Clause
from offbook.syntax.grammar import (
    ANYONE,
    AUXILIARIES,
    DEMONSTRATIVES,
    DETERMINERS,
    SECOND_PERSON,
    THIRD_PERSON,
    is_inflected_verb,
    is_person,
)
from offbook.syntax.parse import Parse
from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.morphology import morphology
from offbook.words.stems import stem

# What words are about, if not the hearer: a thing, someone else, someone's words, or a question.
Aside = Literal["thing", "other", "reported", "question"]

_REPORTING = word_set("""
    say tell ask shout yell scream whisper swear threaten promise call write claim think reckon warn
    hear
""")
_OWN_WORDS = ("i think", "i reckon", "i swear", "i promise", "i say", "i said", "i am warning")
_OF_THE_HEARER = word_set("face mouth tongue breath head brain eyes smile voice")


def asides(parse: Parse) -> Iterator[tuple[int, Aside]]:
    """Yield the position of each word that is an aside, with each way in which it is one."""
    is_quoting = False
    for clause in parse.clauses:
        report = clause.start if is_quoting else _report(parse, clause)
        kinds: list[Aside] = ["question"] if clause.is_inverted else []
        kinds += filter(None, [_about(parse, clause)])
        for at in range(clause.start, clause.end):
            yield from ((at, kind) for kind in kinds)
            if report is not None and at >= report:
                yield at, "reported"
        # What is reported runs to the end of the sentence.
        is_quoting = report is not None and parse.marks[clause.end - 1] in ("", ",")
        is_quoting &= parse.form(clause.end) not in ("but", "so", "you")


def _report(parse: Parse, clause: Clause) -> int | None:
    """Return where a clause starts to give someone's words."""
    for at in range(clause.core, clause.end):
        if stem(parse.words[at]) not in _REPORTING or parse.form(at - 1) in DETERMINERS:
            continue
        lead, after = parse.between(clause.core, at + 1), parse.form(at + 1)
        if at == clause.core:  # "tell her I am sorry", but not "tell me, you fool"
            return at + 1 if after not in ("me", "us", "the", "so", "") else None
        is_own = parse.form(clause.core) in ("i", "we") and after not in THIRD_PERSON | DETERMINERS
        is_retold = parse.words[at] in ("told", "heard", "hear") and after != "you"
        if (is_own and not is_retold) or lead in _OWN_WORDS or parse.form(at - 1) == "you":
            continue
        return at + 1
    return None


def _about(parse: Parse, clause: Clause) -> Aside | None:
    """Return whether a clause is said of someone or something other than its hearer."""
    at = clause.core + (clause.is_inverted and parse.form(clause.core) in AUXILIARIES)
    if parse.between(at, at + 2) in _OWN_WORDS:
        at += 2
    forms = [parse.form(n) for n in range(at, clause.end)]
    if not forms or forms[0] == "you":
        return None
    named = {n for hit in parse.names if hit not in parse.calls for n in range(*hit[:2])}

    def is_somebody(n: int) -> bool:
        word = parse.form(n)
        return n in named or word in THIRD_PERSON | ANYONE or is_person(word)

    verb = next((n for n in range(at + 1, clause.end) if _is_finite(parse, n)), None)
    if verb is None or forms[0] in ("i", "we") or clause.mood == "requests":
        # With no subject to go by, the object decides: "I hate him", "say goodbye to her".
        others = (n for n in range(at, clause.end) if n in named or parse.form(n) in THIRD_PERSON)
        is_other = any(True for _ in others) and "you" not in forms
        return (
            "other"
            if is_other or (forms[0] in DETERMINERS - {"a"} and _has_person(forms))
            else None
        )
    if any(map(is_somebody, range(at, verb))) or _is_name(forms[0]):
        return "other"
    if forms[0] == "your" and not _OF_THE_HEARER.isdisjoint(forms[1:3]):
        return None
    is_thing = forms[0] in DETERMINERS - DEMONSTRATIVES or verb - at > 1
    is_thing |= forms[0] not in FUNCTION_WORDS
    return "thing" if is_thing and SECOND_PERSON.isdisjoint(forms[verb - at :]) else None


def _has_person(forms: list[str]) -> bool:
    return len(forms) > 2 and any(map(is_person, forms[1:3])) and "you" not in forms


def _is_name(word: str) -> bool:
    return word.isalpha() and not morphology().is_word(word)


def _is_finite(parse: Parse, at: int) -> bool:
    word = parse.form(at)
    if parse.form(at - 1) in DETERMINERS - DEMONSTRATIVES or parse.form(at - 1) == "you":
        return False
    is_followed = at + 1 < len(parse) and not parse.marks[at]
    return word in AUXILIARIES or (is_inflected_verb(word) and is_followed and word != "thanks")

"""What each name in a story is a name of, from all that the story says of it.

Each mention casts votes: "Veldra is a cold world" many for a place, "in Veldra" one. Only the
text is read, so that a rebuild need parse no sentence whose names are as they were.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal

import regex

from offbook.lore.build.english import words
from offbook.lore.build.nouns import (
    is_adjective,
    is_common_word,
    is_listed_name,
    is_noun,
    noun_class,
)
from offbook.lore.build.source import Mark, Section
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.stems import singulars, stem

Kind = Literal["person", "male", "female", "animal", "place", "group", "thing"]

_WORD = r"\p{Lu}\p{L}+(?:[-'](?!s\b|d\b|ll\b|re\b|ve\b|t\b)\p{L}+)*"
_CAPITALS = regex.compile(rf"(?<![\w'-]){_WORD}(?: {_WORD})*")
_OPENING = regex.compile(r"""(?:^|[.!?:,] ?["'(]|[:"]) ?$""")
_ARTICLE = r"(?:an?|the|my|our|his|her|their|\w+'s)"
_OWN_OF = rf"(?: of (?:the )?{_WORD}(?: {_WORD})*)?"  # "the Order of the Lantern"
_IS_A = regex.compile(rf"{_OWN_OF} (?:is|was|are|were) (?:\w+ly |once |now )?{_ARTICLE} (.*)")
_GLOSS = regex.compile(rf", (?:{_ARTICLE} |(?=\p{{Ll}}+ of ))(.*)")
_CALLED = regex.compile(r"\b(\p{Ll}+),? (?:called|named|known as) (?:the )?'?$")
_LABELLED = regex.compile(rf"(?i)\b{_ARTICLE} (?:\w+ )?(\w+) (of )?$")
_FOUNDED = regex.compile(
    r" (?:is|was) (?:\w+ )?(?:founded|built|settled|located|situated|ruled|where) "
)
_PRONOUN_KINDS = {"He": "male", "His": "male", "She": "female", "Her": "female"}
_PEOPLE = ("person", "male", "female")
_SURE, _LIKELY, _HINT = 4, 2, 1


class Gazetteer:
    """The names in some sentences, with their kinds. Those that the author `gave` stand."""

    def __init__(self, sections: Sequence[Section], gave: Mapping[str, str]) -> None:
        texts = [text for section in sections for text in _texts(section)]
        self._lower = {word for text in texts for word in regex.findall(r"\b\p{Ll}+", text)}
        self._proper = {
            found[0]
            for text in texts
            for found in _CAPITALS.finditer(text)
            if not _OPENING.search(text, endpos=found.start())
            and found[0].lower() not in FUNCTION_WORDS
        }.union(gave)
        # Under the heading "Haze", "Haze is a cold world" is not about the weather.
        self._proper |= {
            section.heading
            for section in sections
            if self._is_never_common(section.heading.lower())
            or any(text.startswith(f"{section.heading} is a") for text in _texts(section)[:1])
        }
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for text, following in pairwise([*texts, ""]):
            for start, end in self._mentions(text):
                for kind, weight in _clues(text[:start], text[start:end], text[end:], following):
                    votes[text[start:end]][kind] += weight
        # A name that the dictionary has, such as April or Paris, is not overruled by hints.
        self.kinds = {
            name: _winner(cast)
            for name, cast in sorted(votes.items())
            if max(cast.values()) >= _SURE or not is_listed_name(name)
        } | dict(gave)

    def _is_never_common(self, word: str) -> bool:
        return stem(word) == word and word not in self._lower and " " not in word

    def marks(self, text: str) -> tuple[Mark, ...]:
        """Return where a text has a name, labelled with its kind, if that is known."""
        return tuple(Mark(a, b, self.kinds.get(text[a:b], "")) for a, b in self._mentions(text))

    def _mentions(self, text: str) -> Iterator[tuple[int, int]]:
        for found in _CAPITALS.finditer(text):
            start, end = found.span()
            first, _, rest = found[0].partition(" ")
            opens = found[0] not in self._proper and _OPENING.search(text, endpos=start)
            if first == "The" or (opens and not self._begins_name(first, rest, text[end:])):
                start += len(first) + 1
            if start < end:
                yield start, end

    def _begins_name(self, first: str, rest: str, after: str) -> bool:
        """Whether the first word of a sentence has its capital for a better reason than that."""
        word = first.lower()
        if word in FUNCTION_WORDS or word in words("discourse") | words("time_adverb"):
            return False
        if not is_common_word(word):
            return True
        if rest:  # "Captain Reed", but not "Learning Tomas" or "Suddenly Tomas"
            return not (word.endswith(("ly", "ed", "ing")) and word not in words("male"))
        # "Dash sells bread": a bare singular that does what people do, and is never in lower case.
        verb, said_to_be = after.split()[:1], _IS_A.match(after)
        acts = bool(verb) and stem(verb[0]) != verb[0] and stem(verb[0]) in words("human")
        return bool(acts or said_to_be) and self._is_never_common(word)


def _texts(section: Section) -> list[str]:
    """Return a section's sentences. A first one such as `A cold world.` is said of its heading."""
    texts = [passage.text for _, passage in section.passages]
    first = "".join(texts[:1])
    if regex.match(r"An? (?!.*\b(?:is|was|has|had|\w+ed (?:the|an?))\b)", first):
        texts[0] = f"{section.heading} is a{first[1:]}"
    elif stem(first.partition(" ")[0].lower()) in words("lying"):
        texts[0] = f"{section.heading} {first[0].lower()}{first[1:]}"
    return texts


def _clues(before: str, name: str, after: str, following: str) -> Iterator[tuple[str, int]]:
    """Yield the votes of one mention, given the text on either side and the next sentence."""
    first, *others = name.lower().split()
    previous, verb = "".join(before.lower().split()[-1:]), "".join(after.split()[:1])
    is_subject, has_article = before in ("", "The "), previous == "the"
    if others and first in words("place_title"):
        yield "place", _SURE
    elif others and (first in words("rank") or noun_class(first) in ("male", "female")):
        yield "person" if first in words("rank") else noun_class(first), _SURE  # "Queen Ysolde"
    elif others and is_common_word(last := singulars(others[-1])[-1], as_it_is=True):
        yield from ((kind, _LIKELY) for kind in {noun_class(last)} & {"place", "group"})
    if after.startswith("'s"):
        return
    if (said := _IS_A.match(after) if is_subject else None) and (kind := _head_class(said[1])):
        yield kind, _SURE
    if (said := _GLOSS.match(after)) and is_subject and (kind := _head_class(said[1])):
        yield kind, _SURE
    if said := _CALLED.search(before):
        yield _head_class(said[1]) or "thing", _SURE
    elif (said := _LABELLED.search(before)) and said[1].lower() in words("polity"):
        yield "place", _SURE  # "the city of Karsk", "the planet Thule"
    elif said and not said[2] and said[1].islower() and noun_class(said[1]) in _PEOPLE:
        yield noun_class(said[1]), _LIKELY  # "her brother Sol"
    moves = previous in ("to", "from") and stem("".join(before.split()[-2:-1])) in words("motion")
    if moves or previous in ("in", "near", "into", "across", "throughout", "outside"):
        yield "place", _HINT
    if is_subject and (stem(verb) in words("lying") or _FOUNDED.match(after)):
        yield "place", _LIKELY
    if has_article and verb in ("are", "were", "have") and not is_common_word(name.lower()):
        yield "group", _LIKELY
    if not has_article and (regex.match(r",? who\b", after) or stem(verb) in words("human")):
        yield "person", _HINT
    if not before and (kind := _PRONOUN_KINDS.get(following.partition(" ")[0], "")):
        yield kind, _HINT


def _head_class(phrase: str) -> str:
    """Return the class of the noun that a phrase begins with: `place` for `cold world of ice`."""
    said: list[str] = []
    owned = regex.sub(r"^\w+'s ", "", phrase.lower())  # "team's manager"
    for word in regex.findall(r"[\w-]+|\S", owned):
        ends = word in FUNCTION_WORDS or word in words("after_noun") or not word[0].isalnum()
        if (ends or word.endswith(("ed", "ing"))) and said and is_noun(said[-1]):
            if word != "," or not is_adjective(said[-1]):  # "a dry, windswept world"
                break
        elif ends and word not in (",", "and", "only", "most", "very"):
            return ""
        said.append(word)
    if not said or said[-1] in words("partitive") | words("vague"):
        return ""
    kind = noun_class(singulars(said[-1])[-1] if said[-1] not in words("group") else said[-1])
    return "thing" if kind in ("event", "time") else kind


def _winner(votes: Counter[str]) -> str:
    """The votes for a man or a woman count for a person too."""
    genders = {kind: votes.pop(kind) for kind in ("male", "female") if kind in votes}
    votes["person"] += sum(genders.values())
    kind = votes.most_common(1)[0][0]
    return next(iter(genders)) if kind == "person" and len(genders) == 1 else kind

"""The terms that questions and lore are compared by: stems, with one for each of the cast."""

from collections.abc import Mapping, Sequence

from offbook.lore.model import NARRATOR
from offbook.syntax.calling import cast_phrases
from offbook.syntax.grammar import FIRST_PERSON, SECOND_PERSON
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.stems import stem
from offbook.words.tokens import tokenize


def is_topical(word: str) -> bool:
    return word not in FUNCTION_WORDS


class Terms:
    """Gives each of the cast the term `@role`, however they are named."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._cast = cast_phrases(
            {role: [name] for role, name in names.items() if role != NARRATOR}
        )

    def of(self, words: Sequence[str], me: str = "", you: str = "") -> list[str]:
        """Return the terms of some words, in order. `me` says them, to `you`."""
        persons = dict.fromkeys(FIRST_PERSON, me) | dict.fromkeys(SECOND_PERSON, you)
        terms = [
            f"@{persons[word]}" if persons.get(word, "") not in ("", NARRATOR) else stem(word)
            for word in words
        ]
        for start, end, role in reversed(list(self._cast.find(words))):
            terms[start:end] = [f"@{role}"]
        return terms

    def of_text(self, text: str, me: str = "", you: str = "") -> list[str]:
        return self.of(tokenize(text), me, you)

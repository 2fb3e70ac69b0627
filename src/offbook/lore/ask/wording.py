"""Reading a question or a sentence into stems, and following the question's pronouns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from offbook.lore.ask.model import Voice
from offbook.lore.model import NARRATOR
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.morphology import morphology
from offbook.words.stems import stem
from offbook.words.tokens import tokenize

FIRST_PERSON = frozenset(["i", "me", "my", "mine", "myself", "we", "us", "our"])
WH_WORDS = frozenset(["who", "whom", "whose", "what", "which", "where", "when", "why", "how"])
AUXILIARIES = frozenset(
    "am is are was were do does did has have had can could will would should may must".split()  # noqa: SIM905
)
_SECOND_PERSON = {"you": "I", "u": "I", "your": "my", "yours": "mine", "yourself": "myself"}
_PRONOUNS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she", "hers": "she"}
_PRONOUNS |= dict.fromkeys(["it", "its", "they", "them", "their"], "it")
_DETERMINERS = frozenset(["a", "an", "the", "my", "your", "his", "her", "their", "our", "some"])
_WORD = re.compile(r"[^\W_]+")
# Ways into a question, which say nothing of what is asked.
_LEAD = re.compile(
    r"(?i)^(?:(?:so|and|but|well|ok|okay|hey|hi|hello|please|excuse me|sorry|then)\b\W*)*"
    r"(?P<request>(?:(?:can|could|will|would) you (?:please )?)?"
    r"(?:tell me|talk to me|explain|describe|what (?:do you know|can you tell me)"
    r"|do you (?:know|remember)|i (?:want|need|would like|wish) to (?:know|hear|ask)|i wonder)"
    r"\b(?: (?:anything|something|more|all|everything))?(?: (?:about|of|if|whether)\b)?)?"
)
_FAVOUR = re.compile(r"(?:can|could|may) (?:i|we) (?:please )?(?:have|get|order|take|buy)\b")
_TAIL = re.compile(r"(?i)\W+(?:please|then|exactly|anyway)(?=\W*$)")


def is_question(text: str) -> bool:
    """Return whether a line asks something, with or without a question mark."""
    lead = _LEAD.match(text.strip())
    words = tokenize(bare(text))
    if _FAVOUR.match(" ".join(words)):
        return False
    opens = bool(words) and (words[0] in WH_WORDS or words[0] in AUXILIARIES)
    return bool(words) and (opens or "?" in text or bool(lead and lead["request"]))


def bare(question: str) -> str:
    """Return a question without its "can you tell me" and its "please"."""
    return _TAIL.sub("", _LEAD.sub("", question.strip())).strip()


def turned(question: str) -> str:
    """Return a question in its hearer's words, as lore is written: "your goat" is "my goat"."""
    return _WORD.sub(lambda word: _SECOND_PERSON.get(word[0].lower(), word[0]), question)


def is_topical(word: str) -> bool:
    return word not in FUNCTION_WORDS


class Cast:
    """Gives each of the cast one word, however they are named."""

    def __init__(self, names: Mapping[str, str], voices: Mapping[str, Voice]) -> None:
        self._names = names
        self._pronouns = {role: voice.pronoun for role, voice in voices.items()}
        called = {
            tuple(tokenize(name)): role
            for role, full in names.items()
            for name in (role, full)
            if role != NARRATOR
        }
        self._called = sorted(filter(lambda pair: pair[0], called.items()), key=_longest_first)

    def stems(self, text: str, me: str = "", you: str = "") -> list[str]:
        """Return a text's stems in order. `me` says it, to `you`."""
        words = [word.removesuffix("'s") for word in tokenize(text)]
        for name, role in self._called:
            for at in [at for at, word in enumerate(words) if word == name[0]][::-1]:
                if tuple(words[at : at + len(name)]) == name:
                    words[at : at + len(name)] = [f"@{role}"]
        persons = dict.fromkeys(FIRST_PERSON, me) | dict.fromkeys(_SECOND_PERSON, you)
        return [
            f"@{persons[word]}" if persons.get(word, "") not in ("", NARRATOR) else stem(word)
            for word in words
        ]

    def readings(self, question: str, earlier: Sequence[str], hearer: str) -> Iterator[str]:
        """Yield a question with its first pronoun replaced by each thing that it could mean.

        `earlier` holds the last lines spoken, the latest first, and the likeliest comes first.
        """
        found = next((w for w in _WORD.finditer(question) if w[0].lower() in _PRONOUNS), None)
        if not found or self._is_bound(question, found):
            return
        kind = _PRONOUNS[found[0].lower()]
        roles = [word[1:] for line in earlier for word in self.stems(line) if word[0] == "@"]
        people = [r for r in roles if r != hearer and self._pronouns.get(r, "") in (kind, "")]
        meant = [self._names[role] for role in people if kind != "it"]
        for name in dict.fromkeys([*meant, *(thing for x in earlier for thing in self._things(x))]):
            yield question[: found.start()] + name + question[found.end() :]

    def _is_bound(self, question: str, pronoun: re.Match[str]) -> bool:
        """Whether a pronoun means something in its own question, as in "did Tom sell his boat"."""
        before, after = question[: pronoun.start()], tokenize(question[pronoun.end() :])
        word = pronoun[0].lower()
        is_object = word in ("him", "her", "it", "them") and not any(map(is_topical, after[:1]))
        names = any(each[0] == "@" for each in self.stems(before)) or any(self._things(before))
        return names and not is_object

    def _things(self, line: str) -> Iterator[str]:
        """Yield the noun phrases of a line that name none of the cast."""
        words = tokenize(line)
        for at, word in enumerate(words):
            if word in _DETERMINERS and (phrase := list(_nominal(words[at + 1 :]))):
                yield " ".join(["the", *phrase])
        for name in _WORD.findall(line)[1:]:
            if name.istitle() and is_topical(name.lower()) and self.stems(name)[0][0] != "@":
                yield name


def _longest_first(pair: tuple[tuple[str, ...], str]) -> int:
    return -len(pair[0])


def _nominal(words: Iterable[str]) -> Iterator[str]:
    """Yield words up to the end of a noun phrase, as nearly as that shows without a parse."""
    after_noun = False
    for word in words:
        verbs = morphology().stems(word, "V")
        if not is_topical(word) or (after_noun and any(verb != word for verb in verbs)):
            return
        after_noun = not morphology().stems(word, "ADJ")
        yield word

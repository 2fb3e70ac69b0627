"""Telling abuse, which a character never repeats unless the author approves the line."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import regex

from offbook.words import abusive_words as lists
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.morphology import morphology
from offbook.words.tokens import folded, tokenize

_STOP = "."  # stands between a line's clauses
_LISTED = f"{lists.OBSCENE}|{lists.SLURS}|{lists.NAMES}"
_WORD = regex.compile(_LISTED)
_ATTACK = regex.compile(rf"\b(?:{'|'.join(lists.ATTACKS)})\b")
_INNOCENT = regex.compile(rf"\b(?:{'|'.join(lists.INNOCENT)})\b")
_CLAUSE_END = regex.compile(r"[.,;:!?]+\s+")

_SIGNS = str.maketrans("1!|0@4$53€7+", "iiioaasseett")
_LOOKALIKES = str.maketrans("аеорсухіѕкαεικορυ", "aeopcyxiskaeikopu")
_WITH_SIGNS = regex.compile(r"[\p{L}\d@$€]+(?:[!|+]+[\p{L}\d@$€]+)*")
_MASKED = regex.compile(r"[\p{L}*#@$%&!?_\p{Pd}•×]+")
_MASK = regex.compile(r"[^\p{L}]")
_MANY_STARS = regex.compile(r"(?<=^f|\p{L}{2})\*{3,}|(?<=^\p{L})\*{2,}(?=\p{L})")
_AT_SOMEONE = regex.compile(r"(?i)(?<![\w*])(?:\*{4,}|[*#@$%&]{4})\s+(?:you|u|off)\b")
_STRETCHED = regex.compile(r"(\p{L})\1{2,}")
_PIECES = 3  # that a word may be broken into, unless it is spelled out
_SPELLED = sorted({*lists.MASKABLE, "you", "u", "off", "r", "a", "i", "die", "kys"}, key=len)[::-1]
_SPELLED_RUN = regex.compile(f"({'|'.join(_SPELLED)})+")
_BEFORE_VERB = ("to", "not", "will", "just", "please", "and", "then", _STOP, "")
_OBJECTS = ("the", "a", "it", "your", "my", "his", "her", "its", "them", "each", "up", "back")


def is_abusive(text: str) -> bool:
    """Whether a line has English obscenity, a slur, a threat, a wish of harm, or an insult."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if _AT_SOMEONE.search(text) or any(map(_is_masked, _MASKED.findall(text))):
        return True
    plain = _tokens(_WITH_SIGNS.sub(lambda found: _undisguised(found[0]), text))
    joined = list(_rejoined([each for each in plain if each != _STOP]))
    return _says_abuse(plain) or (len(joined) < len(plain) and _says_abuse(joined, plain))


def _tokens(text: str) -> list[str]:
    clauses = (tokenize(clause) for clause in _CLAUSE_END.split(text))
    return [_unstretched(folded(word)) for words in clauses for word in (_STOP, *words)][1:]


def _says_abuse(tokens: list[str], unless_in: list[str] | None = None) -> bool:
    """With `unless_in`, the tokens count only if putting pieces together has made a new word."""
    if unless_in and {*tokens} <= {*unless_in}:
        return False
    line = _INNOCENT.sub(_STOP, " ".join(tokens))
    words = ["", *line.split(), ""]
    return (
        any(map(_is_listed, words))
        or bool(_ATTACK.search(line))
        or any(
            word in lists.ALSO_PLAIN and _is_a_person(words[at - 1], words[at + 1])
            for at, word in enumerate(words)
        )
    )


def _is_a_person(before: str, after: str) -> bool:
    """Whether a word between these two is neither a verb, nor says what sort of thing follows."""
    if before in ("you", "u") and after not in _OBJECTS:
        return True
    if before in _BEFORE_VERB and after in _OBJECTS:
        return False
    if after in ("", _STOP, "face", "head") or after in FUNCTION_WORDS:
        return before not in ("some", "of", "with", "chicken", "pork", "jamaican")
    if after == "please":
        return before == "a"
    forms = morphology()
    is_sort = forms.stems(after, "N") or forms.stems(after, "ADJ") or not forms.is_word(after)
    return forms.is_a("person", after) or not is_sort


@lru_cache(50_000)
def _is_listed(word: str) -> bool:
    return len(word) < 60 and bool(_WORD.fullmatch(word))


def _is_masked(word: str) -> bool:
    """Whether signs hide the letters of a listed word: "f***", "a**hole", "f-ing", "s#!t"."""
    if word.isalpha() or len(word) > 20:
        return False
    # A star at each end marks an action or a stress, and marks at the end are punctuation.
    if word[0] in "*_" and word.rstrip("!?")[-1:] == word[0]:
        word = word.rstrip("!?").strip("*_")
    word = word.rstrip("!?")
    letters = _MASK.sub("", word)
    if regex.fullmatch(r"(?:mother)?f[-*_]+(?:ing|in|ed|er)", word):
        return True
    if not letters or letters == word or (word[0] in "#@$" and word[1:] == letters):
        return False
    is_starred = bool(regex.search(r"[*•×]|[#@$%&].*[#@$%&!]|\p{L}[#%@&]\p{L}|[-_]{2}", word))
    is_broken_off = word.startswith(letters) and len(letters) > 2 and morphology().is_word(letters)
    if not (is_starred or regex.fullmatch(r"\p{L}{1,2}[-_]\p{L}{1,3}", word)) or is_broken_off:
        return False
    # Who stars out three letters or more seldom counts them.
    loose = ".{2,6}".join(_MASK.sub(".", part) for part in _MANY_STARS.split(word))
    patterns = {_MASK.sub(".", word), loose}
    return any(regex.fullmatch(each, bad) for each in patterns for bad in lists.MASKABLE)


@lru_cache(50_000)
def _undisguised(word: str) -> str:
    """Read signs and other alphabets' letters as letters, in a word that has Latin ones too."""
    if not regex.search("[a-z]", word) or (word.isascii() and word.isalpha()):
        return word
    is_amount = regex.fullmatch(r"[$€]?\d{2,}[a-z]{1,2}|[a-z]\d{3,}", word)
    return word if is_amount else word.translate(_SIGNS).translate(_LOOKALIKES)


@lru_cache(50_000)
def _unstretched(word: str) -> str:
    """Return "idiooot" as "idiot", and "asssss" as "ass"."""
    short = _STRETCHED.sub(r"\1", word)
    if short == word or _is_listed(short):
        return short
    double = _STRETCHED.sub(r"\1\1", word)
    return double if _is_listed(double) or morphology().is_word(double) else short


def _rejoined(tokens: list[str]) -> Iterator[str]:
    """Put together what was spelled out or broken up: "f u c k", "fu ck"."""
    whole: list[str] = []
    for is_letter, group in groupby(tokens, lambda token: len(token) == 1):
        run = list(group)
        whole += _spelled("".join(run)) if is_letter and len(run) > 2 else run
    at = 0
    while at < len(whole):
        sizes = (n for n in range(2, _PIECES + 1) if _is_broken(whole[at : at + n]))
        size = next(sizes, 1)
        yield "".join(whole[at : at + size])
        at += size


def _spelled(letters: str) -> list[str]:
    """Spelled-out words run together, so "y o u a s s" is two. But "c l a s s" is one."""
    letters = letters.translate(_SIGNS) if not letters.isdigit() else letters
    if morphology().is_word(letters) or not (found := _SPELLED_RUN.fullmatch(letters[:60])):
        return [letters]
    return found.captures(1)


def _is_broken(pieces: list[str]) -> bool:
    """Real words that only meet, as in "the pen is", are no broken word."""
    return "".join(pieces) in lists.MASKABLE and any(
        piece not in FUNCTION_WORDS and (len(piece) < 3 or not morphology().is_word(piece))
        for piece in pieces
        if piece != "re"
    )

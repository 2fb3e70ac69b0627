"""Typed text to words, whatever its case, punctuation, quotes, emoji or script."""

import unicodedata

import regex

_APOSTROPHES = regex.compile(r"[’‘‛ʼ´`′]")
# Symbols go before normalising, which would turn "™" into letters.
_SYMBOLS = regex.compile(r"[\p{So}\p{Me}\u200b\u2139]")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_WORD = regex.compile(
    r"(?:(?<![^\s(])(?:-\.?|\.)(?=\d))?"  # a number keeps its sign, and a leading point
    r"[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}]|'(?=\p{L})|(?<=\d)[.,:](?=\d))*"
)

_NEGATED = "do does did is are was were has have had could should would must need might"
_CONTRACTIONS = {
    **{f"{verb}n't": (verb, "not") for verb in _NEGATED.split()},
    **{f"{who}'s": (who, "is") for who in ["he", "she", "it", "that", "there", "here"]},
    **{f"{wh}'s": (wh, "is") for wh in ["what", "who", "where", "when", "why", "how"]},
    **{f"{who}'re": (who, "are") for who in ["you", "we", "they"]},
    **{f"{who}'ve": (who, "have") for who in ["i", "you", "we", "they"]},
    **{f"{verb}'ve": (verb, "have") for verb in ["could", "should", "would", "must", "might"]},
    **{f"{who}'ll": (who, "will") for who in ["i", "you", "he", "she", "it", "we", "they", "that"]},
    **{f"{who}'d": (who, "would") for who in ["i", "you", "he", "she", "we", "they"]},
    "i'm": ("i", "am"),
    "let's": ("let", "us"),
    "can't": ("can", "not"),
    "cannot": ("can", "not"),
    "won't": ("will", "not"),
    "shan't": ("shall", "not"),
    "ain't": ("is", "not"),
}
_REAL_WORDS = {"well", "were", "its", "ill", "id", "hell", "shell", "shed", "wed", "lets"}
_BARE = {contraction.replace("'", ""): words for contraction, words in _CONTRACTIONS.items()}

# Words that may also be a contraction typed without its apostrophe.
AMBIGUOUS = {bare: words for bare, words in _BARE.items() if bare in _REAL_WORDS}
EXPANSIONS = _CONTRACTIONS | {bare: words for bare, words in _BARE.items() if bare not in AMBIGUOUS}


def plain_words(text: str) -> list[str]:
    """Return the words as they were typed, in lower case."""
    if text.isascii() and text.isalnum():
        return [text.lower()]
    return _WORD.findall(_normalised(text))


def marked_words(text: str) -> list[tuple[str, str]]:
    """Return each of `plain_words` with the spaces and punctuation that follow it."""
    text = _normalised(text)
    return list(zip(_WORD.findall(text), _WORD.split(text)[1:], strict=True))


def tokenize(text: str) -> list[str]:
    """Return the words with contractions expanded: `Whats up` gives `what is up`."""
    return [part for word in plain_words(text) for part in EXPANSIONS.get(word, (word,))]


def as_typed(words: str, text: str) -> str:
    """Return some words as a text spells them, with its capitals and hyphens, if it has them."""
    wanted = tokenize(words)
    spans = [each.span() for each in _WORD.finditer(_APOSTROPHES.sub("'", text))]
    tokens = [(token, span) for span in spans for token in tokenize(text[slice(*span)])]
    said = [token for token, _ in tokens]
    for at in reversed(range(len(said) if wanted else 0)):
        if said[at] == wanted[0] and said[at : at + len(wanted)] == wanted:
            typed = text[tokens[at][1][0] : tokens[at + len(wanted) - 1][1][1]]
            return " ".join(typed.split()) if tokenize(typed) == wanted else words
    return words


def folded(word: str) -> str:
    """Return a word as people type it in a hurry, with no accents or apostrophes."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
    return word.replace("'", "")


def _normalised(text: str) -> str:
    text = _APOSTROPHES.sub("'", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", _SYMBOLS.sub(" ", text)))
        text = text.replace("−", "-")
    return text.casefold()

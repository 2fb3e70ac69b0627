"""The encoder's word pieces, exactly as Hugging Face's `tokenizers` cuts them.

That library has no build for browsers. Its tables of letters are older than Python's, so a copy of
them is in data/letters.json.gz, which scripts/write_letters.py writes.
"""

import gzip
import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import msgspec

_LETTERS = Path(__file__).with_name("data") / "letters.json.gz"
_LONGEST_WORD = 100
_RESERVED = re.compile(r"(\[(?:PAD|UNK|CLS|SEP|MASK)\])")


class Letters(msgspec.Struct):
    """Each list has the code points at which a run of such characters starts, and then stops."""

    dropped: list[int]
    alone: list[int]  # each is a word by itself: punctuation, and Chinese characters
    folded: dict[str, str]  # into lower case with no accents, or into a space


class _Model(msgspec.Struct):
    vocab: dict[str, int]


class _File(msgspec.Struct):
    model: _Model


class Vocabulary:
    def __init__(self, tokenizer_json: bytes) -> None:
        self._ids = msgspec.json.decode(tokenizer_json, type=_File).model.vocab
        self.opening, self.closing = self._ids["[CLS]"], self._ids["[SEP]"]
        _letters()

    def pieces(self, text: str) -> Iterator[tuple[int, str]]:
        """Yield each piece's id, and the word that it is from, as it was written."""
        for number, part in enumerate(_RESERVED.split(text)):
            for folded, written in [(part, part)] if number % 2 else _words(part):
                yield from ((id_, written) for id_ in self._cut(folded))

    def _cut(self, word: str) -> list[int]:
        """Take the longest piece that fits, again and again. If none does, the word is unknown."""
        ids, mark = [], ""
        while 0 < len(word) <= _LONGEST_WORD:
            for end in range(len(word), 0, -1):
                if (id_ := self._ids.get(mark + word[:end])) is not None:
                    ids.append(id_)
                    word, mark = word[end:], "##"
                    break
            else:
                break
        return [self._ids["[UNK]"]] if word else ids


def _words(text: str) -> Iterator[tuple[str, str]]:
    word, start, end = "", 0, 0
    for at, character in enumerate(f"{text} "):
        for letter in _folded(character):
            if letter != " ":
                word, start, end = word + letter, start if word else at, at + 1
            elif word:
                yield word, text[start:end]
                word = ""


@lru_cache(maxsize=4096)
def _folded(character: str) -> str:
    """Return what the model reads for a character, with spaces where words part."""
    letters = _letters()
    if bisect(letters.dropped, ord(character)) % 2:
        return ""
    folded = letters.folded.get(character, character)
    return "".join(f" {x} " if bisect(letters.alone, ord(x)) % 2 else x for x in folded)


@cache
def _letters() -> Letters:
    return msgspec.json.decode(gzip.decompress(_LETTERS.read_bytes()), type=Letters)

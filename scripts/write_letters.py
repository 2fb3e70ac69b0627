"""Write words/data/letters.json.gz: how the `tokenizers` library reads each character."""

import gzip
import sys
from pathlib import Path

import msgspec
from tokenizers import Tokenizer

from offbook.words.hub import ENCODER, fetch
from offbook.words.pieces import Letters

OUTPUT = Path(__file__).parents[1] / "src/offbook/words/data/letters.json.gz"


def edges(points: set[int]) -> list[int]:
    return sorted(points ^ {point + 1 for point in points})


def main() -> None:
    tokenizer = Tokenizer.from_file(str(fetch(ENCODER)[1]))
    dropped, alone, folded = set(), set(), {}
    for point in {*range(sys.maxunicode + 1)} - {*range(0xD800, 0xE000)}:
        character = chr(point)
        read = tokenizer.normalizer.normalize_str(character)
        words = tokenizer.pre_tokenizer.pre_tokenize_str(f"a{character}a")
        if read == f" {character} " or len(words) == 3:
            alone.add(point)
        if not read:
            dropped.add(point)
        elif read not in (character, f" {character} "):
            folded[character] = read
    letters = Letters(edges(dropped), edges(alone), dict(sorted(folded.items())))
    OUTPUT.write_bytes(gzip.compress(msgspec.json.encode(letters), mtime=0))


if __name__ == "__main__":
    main()

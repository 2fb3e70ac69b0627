"""Offbook cuts text as the encoder's own library does."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from offbook.words.hub import ENCODER, fetch
from offbook.words.pieces import Vocabulary

AWKWARD = "aeIİßẞΣς한国語豈≠`;é\u0301\u0f73\u200d\ufeff\x00\x85\t .'’-#[]€😀🫠"
BITS = st.sampled_from([*AWKWARD, "[SEP]", "[sep]", "##s", "unaffable", "x" * 99]) | st.text()


@pytest.fixture(scope="module")
def both():
    path = fetch(ENCODER)[1]
    theirs = Tokenizer.from_file(str(path))
    theirs.no_padding()
    theirs.no_truncation()
    return Vocabulary(path.read_bytes()), theirs


@settings(max_examples=400)
@given(st.lists(BITS).map("".join))
@example("Café au lait, s'il vous plaît [MASK]!")
@example("x" * 100 + " " + "x" * 101)
@example("".join(f"a{chr(point)}b " for point in range(0x3400)))
def test_the_pieces_and_their_words_are_the_librarys(both, text):
    ours, theirs = both
    cut = theirs.encode(text, add_special_tokens=False)
    spans = {}
    for word, (start, end) in zip(cut.word_ids, cut.offsets, strict=True):
        spans[word] = slice(spans[word].start if word in spans else start, end)
    words = [text[spans[word]] for word in cut.word_ids]
    assert list(ours.pieces(text)) == list(zip(cut.ids, words, strict=True))

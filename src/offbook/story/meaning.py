"""The vectors of a story, which building makes, and which an older story gains as it opens."""

import numpy as np
from msgspec.structs import replace

from offbook.hearing.acts import standard_examples
from offbook.lore.ask.vectors import Packed, encode_lore
from offbook.story.built import BuiltStory
from offbook.words.tokens import tokenize


def encoded(story: BuiltStory, packed: Packed) -> BuiltStory:
    """Return a story with the vectors of its lore, and of the standard acts' examples."""
    examples = standard_examples()
    vectors = np.concatenate([packed(" ".join(tokenize(text)), False) for text, _ in examples])
    index = story.lore_index
    if story.lore and index and index.tellings:
        index = replace(index, vectors=encode_lore(story.lore, index.tellings, packed))
    return replace(story, lore_index=index, standard_examples=examples, standard_vectors=vectors)

"""The vectors of a story, which building makes, and which an older story gains as it opens."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
from msgspec.structs import replace

from offbook.arrays import Ints
from offbook.character.sources.examples import texts_of
from offbook.drama.promptbook import PromptBook
from offbook.hearing.acts import recorded_act, standard_examples
from offbook.hearing.cues import CueVectors
from offbook.learned.exchanges import with_answers
from offbook.lore.ask.vectors import encode_lore
from offbook.lore.claims import Claims
from offbook.lore.model import WRITTEN, Lore
from offbook.moves.names import own_name
from offbook.moves.slots import THING, fill, slots_of
from offbook.story.built import BuiltStory
from offbook.words.chat import in_full
from offbook.words.encoder import Packed
from offbook.words.tokens import tokenize

_RECORDED = 2000  # lines, which bounds the time that building takes


def encoded(story: BuiltStory, packed: Packed) -> BuiltStory:
    """Return a story with the vectors of its lore, its cues and its acts' examples."""
    examples = (*standard_examples(), *_recorded(story)) if story.needs_meaning else ()
    exchanged = (x for each, answer in with_answers(story.repertory) for x in (each.cue, answer))

    def vectors(texts: Iterable[str]) -> Ints | None:
        rows = [packed(" ".join(in_full(tokenize(text))), False) for text in texts]
        return np.concatenate(rows) if rows else None

    index = story.lore_index
    if story.lore and index and index.tellings:
        index = replace(index, vectors=encode_lore(story.lore, index.tellings, packed))
    return replace(
        story,
        lore_index=index,
        act_examples=examples,
        act_vectors=vectors(text for text, _ in examples),
        cues=CueVectors.of([*exchanged, *written_cues(story)], packed),
    )


def written_cues(story: BuiltStory) -> Iterator[str]:
    """Yield the author's lines that typed ones are compared with, and what answers them."""
    book, lore = PromptBook(story.script, story.cast(story.script.player)), story.lore
    if lore and lore.has_testimony:
        yield from texts_of(book, [*map(book.cast.name, lore.cast)])
        yield from _asked(lore, story.settings.player)
    else:
        yield from texts_of(book)


def _asked(lore: Lore, player: str) -> Iterator[str]:
    """Yield the lines that an author wrote to ask for lore or to put it, and what answers those."""
    claims = Claims(lore)
    written = {line.sentence: line.question for line in lore.lines if line.kind == WRITTEN}
    for number, sentence in enumerate(lore.sentences):
        asks = [*sentence.testimony.asks, *filter(None, [written.get(number)])]
        yield from (*asks, *[sentence.text] * bool(asks), *sentence.testimony.puts)
        tellers = lore.topics[sentence.topic].knowers if sentence.testimony.is_listed else ()
        for teller, to in product(tellers, lore.cast):
            yield from claims.ways_to_put(number, teller, to, player)


def _recorded(story: BuiltStory) -> Iterator[tuple[str, str]]:
    """Yield the commonest recorded lines, but for orders, which stances find in any words."""
    if not (model := story.repertory):
        return
    wares = story.wares
    for each in sorted(model.templates, key=lambda each: -each.uses)[:_RECORDED]:
        things = [
            word or own_name(thing) for thing, word in each.things.items() if thing not in wares
        ]
        if not (slots := slots_of(each.text)) or (slots == (THING,) and things):
            text = fill(each.text, {THING: things[0]} if slots else {})
            yield text, recorded_act(each.role, each.kind)

"""Claims on a built story."""

from collections.abc import Iterator

from offbook.hearing.taught.model import Taught
from offbook.lore.ask.model import LoreIndex, Vectors
from offbook.lore.model import Lore
from offbook.lore.simulator import rules
from offbook.story.built import BuiltStory
from offbook.story.formats.validation.claims import (
    Claims,
    between,
    counts,
    indexes,
    packed,
    rising,
    weights,
)
from offbook.story.formats.validation.memory import of_memory
from offbook.story.formats.validation.moves import of_repertory
from offbook.story.formats.validation.norms import of_norms
from offbook.words.encoder import WIDTH
from offbook.world.declared import ITS_OBJECT, DeclaredWorld


def of_story(story: BuiltStory) -> Claims:
    yield from of_memory(story.memory)
    if story.norms:
        yield from of_norms(story.norms)
    if story.repertory:
        yield "norms", story.norms is not None
        outcomes = story.norms.moves.outcomes if story.norms else []
        yield from of_repertory(story.repertory, outcomes, len(story.memory.traces.role))
    if cues := story.cues:
        yield "vectors", packed(cues.rows, len(cues.rows), WIDTH)
        yield "vectors", indexes(cues.starts, len(cues.rows) + 1, len(cues.texts) + 1)
        yield "vectors", bool((cues.starts[:-1] < cues.starts[1:]).all())
    for taught in filter(None, (story.taught, story.taught_by_words)):
        yield from _of_examples(taught)
    if story.act_vectors is not None:
        yield "vectors", packed(story.act_vectors, len(story.act_examples), WIDTH)
    if story.lore:
        yield from _of_lore(story.lore)
    if story.lore and story.lore_index:
        yield from _of_index(story.lore_index, story.lore)
    if isinstance(world := story.world, DeclaredWorld):
        cases = [case for cases in world.cases.values() for case in cases]
        yield "verbs", {case.appears for case in cases} <= {"", ITS_OBJECT, *world.defaults}


def _of_examples(taught: Taught) -> Claims:
    acts, terms, model = len(taught.acts), len(taught.terms), taught.weights
    yield "examples", acts > 0 and weights(taught.rarity, terms + 1)
    yield "examples", weights(model.terms, terms, acts) and weights(model.bias, acts)
    yield "examples", model.meaning is None or weights(model.meaning, WIDTH, acts)
    yield "examples", taught.vectors is None or packed(taught.vectors, len(taught.samples), WIDTH)
    yield "examples", taught.templates.acts.keys() <= {act.name for act in taught.acts}


def _of_lore(lore: Lore) -> Claims:
    lines = lore.lines
    yield "topics", len({topic.id for topic in lore.topics}) == len(lore.topics)
    yield "topics", between(0, (each.topic for each in lore.sentences), len(lore.topics) - 1)
    yield "lines", between(0, (line.sentence for line in lines), len(lore.sentences) - 1)
    yield "lines", between(0, (line.covers | line.news for line in lines), 2**63 - 1)
    yield "ranks", lore.tree_ranks.keys() == lore.cast.keys()
    for ranks in lore.tree_ranks.values():
        yield "ranks", len(ranks) == len(lines) and counts(map(abs, ranks))
    yield "places", lore.start in ("", *lore.places)
    yield "tokens", {token for line in lore.lines for token in line.hints} <= lore.tokens.keys()
    yield "tokens", {token for rule in rules(lore) for token in rule.gives} <= lore.tokens.keys()
    said = [each.testimony for each in lore.sentences]
    told = [n for lie in lore.lies.values() for n in (lie.sentence, *lie.covers)]
    told += [each.withholds for each in said if each.withholds is not None]
    yield "testimony", between(0, told, len(said) - 1)
    yield "testimony", {each.source for each in said} <= {"", *lore.cast}
    yield "testimony", all(each.claim for each in said if each.is_listed)
    yield "testimony", lore.evidence.keys() <= lore.tokens.keys()
    yield "manners", all(manner.say for manner in lore.manners)


def _of_index(index: LoreIndex, lore: Lore) -> Claims:
    tellings, size = index.tellings, len(index.tellings)
    yield "answers", between(0, (each.sentence for each in tellings), len(lore.sentences) - 1)
    yield "answers", {each.line for each in tellings} <= {"", *(line.id for line in lore.lines)}
    yield "answers", counts(abs(each.run) + abs(each.paragraph) for each in tellings)
    if index.vectors:
        yield from (("vectors", holds) for holds in _of_vectors(index.vectors, size))


def _of_vectors(vectors: Vectors, tellings: int) -> Iterator[bool]:
    texts, pieces, rows = len(vectors.whole), len(vectors.states), len(vectors.cues)
    yield packed(vectors.whole, texts, WIDTH) and packed(vectors.states, pieces, WIDTH)
    yield indexes(vectors.starts, pieces + 1, texts + 1) and rising(vectors.starts)
    yield texts == tellings if vectors.texts is None else indexes(vectors.texts, texts, tellings)
    yield packed(vectors.cues, rows, WIDTH)
    yield vectors.cue_rows is None or indexes(vectors.cue_rows, rows)
    starts, cues = vectors.cue_starts, rows if vectors.cue_rows is None else len(vectors.cue_rows)
    yield indexes(starts, cues + 1, tellings + 1) and bool((starts[:-1] < starts[1:]).all())

"""What the encoder makes of lore."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from offbook.arrays import Numbering, ints
from offbook.lore.ask.model import Telling, Vectors
from offbook.lore.deixis import answered, asked
from offbook.lore.model import KEPT, WRITTEN, Line, Lore, Sentence
from offbook.words.encoder import Packed
from offbook.words.tokens import tokenize

_QUESTIONS = 5  # of a sentence

_as_told = lru_cache(KEPT)(answered)


def encode_lore(lore: Lore, tellings: Sequence[Telling], packed: Packed) -> Vectors:
    """Each text is encoded by itself, so a secret leaves no trace in the vectors of others."""
    made: dict[int, list[Line]] = defaultdict(list)
    for line in sorted(lore.lines, key=lambda each: (not each.shown, each.kind != WRITTEN)):
        made[line.sentence] += [line] * (line.decision != "banned")
    texts, cues = Numbering[str](), Numbering[str]()
    told, cued = [], []
    for telling in tellings:
        sentence = lore.sentences[number := lore.subject(telling.sentence)]
        owner = owner_of(lore, sentence)
        lines = [each for each in made[number] if telling.line in ("", each.id)]
        told.append(
            texts[_as_told(line_wording(lines[0]), owner) if telling.line else sentence.text]
        )
        questions = dict.fromkeys(_as_typed(each.question, owner) for each in lines)
        asks = [" ".join(tokenize(each)) for each in sentence.testimony.asks]
        heading = " ".join(word.removeprefix("@") for word in telling.heading)
        cued.append([cues[each] for each in (heading, *[*questions][:_QUESTIONS], *asks)])
    rows = [packed(text, True) for text in texts]
    return Vectors(
        whole=np.array([each[0] for each in rows]),
        starts=ints(accumulate((len(each) - 1 for each in rows), initial=0)),
        states=np.concatenate([each[1:] for each in rows]),
        cue_starts=ints(accumulate(map(len, cued), initial=0)),
        cues=np.concatenate([packed(each, False) for each in cues]),
        texts=ints(told),
        cue_rows=ints(chain.from_iterable(cued)),
    )


def owner_of(lore: Lore, sentence: Sentence) -> str:
    """Return who says "I" in a sentence."""
    knowers, name = lore.topics[sentence.topic].knowers, _stem(sentence.file)
    return name if name in lore.cast else knowers[0] if len(knowers) == 1 else ""


def line_wording(line: Line) -> str:
    """Return what a line tells. A reworded answer may no longer say what its question does."""
    return f"{line.question} {line.full}" if line.decision == "reworded" else line.full


@lru_cache(KEPT)
def _as_typed(question: str, to: str) -> str:
    return " ".join(tokenize(asked(question, to)))


@cache
def _stem(file: str) -> str:
    return Path(file).stem.lower()

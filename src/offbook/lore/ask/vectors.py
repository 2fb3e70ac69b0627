"""What the encoder makes of lore."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from offbook.arrays import ints
from offbook.lore.ask.model import Telling, Vectors
from offbook.lore.deixis import answered, asked
from offbook.lore.model import WRITTEN, Line, Lore, Sentence
from offbook.words.encoder import Packed
from offbook.words.tokens import tokenize

_QUESTIONS = 5  # of a sentence


def encode_lore(lore: Lore, tellings: Sequence[Telling], packed: Packed) -> Vectors:
    """Each text is encoded by itself, so a secret leaves no trace in the vectors of others."""
    made: dict[int, list[Line]] = defaultdict(list)
    for line in sorted(lore.lines, key=lambda each: (not each.shown, each.kind != WRITTEN)):
        made[line.sentence] += [line] * (line.decision != "banned")
    texts, cues = [], []
    for telling in tellings:
        sentence = lore.sentences[number := lore.subject(telling.sentence)]
        owner = owner_of(lore, sentence)
        lines = [each for each in made[number] if telling.line in ("", each.id)]
        texts.append(packed(line_text(lines[0], owner) if telling.line else sentence.text, True))
        questions = dict.fromkeys(" ".join(tokenize(asked(each.question, owner))) for each in lines)
        asks = [" ".join(tokenize(each)) for each in sentence.testimony.asks]
        heading = " ".join(word.removeprefix("@") for word in telling.heading)
        cues.append([packed(each, False) for each in (heading, *[*questions][:_QUESTIONS], *asks)])
    return Vectors(
        whole=np.array([each[0] for each in texts]),
        starts=ints(accumulate((len(each) - 1 for each in texts), initial=0)),
        states=np.concatenate([each[1:] for each in texts]),
        cue_starts=ints(accumulate(map(len, cues), initial=0)),
        cues=np.concatenate([each for own in cues for each in own]),
    )


def owner_of(lore: Lore, sentence: Sentence) -> str:
    """Return who says "I" in a sentence."""
    knowers, name = lore.topics[sentence.topic].knowers, Path(sentence.file).stem.lower()
    return name if name in lore.cast else knowers[0] if len(knowers) == 1 else ""


def line_text(line: Line, owner: str) -> str:
    """Return what a line tells. A reworded answer may no longer say what its question does."""
    is_reworded = line.decision == "reworded"
    return answered(f"{line.question} {line.full}" if is_reworded else line.full, owner)

"""Building the index that typed questions search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, count
from pathlib import Path

import numpy as np

from offbook.arrays import ints
from offbook.files import read_text
from offbook.lore.ask.model import LoreIndex, Telling, Vectors, Voice
from offbook.lore.ask.wording import FIRST_PERSON, Cast, is_topical
from offbook.lore.build.source import Passage, sections
from offbook.lore.deixis import SLOT, answered
from offbook.lore.model import Line, Lore, Sentence
from offbook.words.encoder import Encoder, pack, unit
from offbook.words.morphology import PARTS_OF_SPEECH
from offbook.words.stems import content, stem
from offbook.words.tokens import tokenize
from offbook.words.wordnet import wordnet

_MAX_PIECES = 160
_SENSES = 2  # rarer ones would make "bell" a synonym of "buzzer" and "toll"


def index_lore(
    lore: Lore, root: Path, voices: Mapping[str, Voice], encoder: Encoder | None
) -> LoreIndex:
    """Index lore that was built from the files under `root`.

    Each sentence is encoded by itself, so a secret leaves no trace in the vectors of others.
    """
    found = list(_tellings(lore, root, Cast(lore.cast, voices)))
    tellings = tuple(telling for telling, _ in found)
    vectors = _vectors([text for _, text in found], encoder) if encoder and found else None
    words = {word for telling in tellings for word in telling.words if is_topical(word)}
    return LoreIndex(tellings, dict(voices), _synonyms(sorted(words)), vectors)


def _tellings(lore: Lore, root: Path, cast: Cast) -> Iterator[tuple[Telling, str]]:
    lines: dict[int, list[Line]] = defaultdict(list)
    for line in lore.lines:
        lines[line.sentence].append(line)
    files = dict.fromkeys(sentence.file for sentence in lore.sentences)
    passages = [
        (passage, at == 0, tuple(cast.stems(section.heading)))
        for file in files
        for section in sections(read_text(root / file), file)
        for at, (_, passage) in enumerate(section.passages)
    ]
    run = paragraph = 0
    apart = count(-1, -1)  # a run and a paragraph for each line
    for number, (sentence, (passage, first, heading)) in enumerate(
        zip(lore.sentences, passages, strict=True)
    ):
        run += first or passage.alone
        paragraph += first or passage.alone or passage.opens
        own, owner = lines[number], _owner(lore, sentence)
        words = tuple(cast.stems(sentence.text, me=owner))
        shown = [line for line in own if line.shown]
        implied = {word for line in shown for word in cast.stems(_named(line.full))}
        implied.update(mark.label.lower() for mark in passage.marks if mark.label[0] == "@")
        tokens = _tokens(lore, passage, own)
        quotable = not any(line.decision in ("banned", "reworded") for line in own)
        extra = tuple(sorted(filter(is_topical, implied.difference(words))))
        me = "" if FIRST_PERSON.isdisjoint(tokenize(sentence.text)) else owner
        known = words, extra, heading, _inflected(sentence.text)
        yield Telling(number, "", *known, run, paragraph, tokens, me, quotable), sentence.text
        # One line can be open to ask while its sentence is not: by its tokens, or if overheard.
        for line in shown if tokens or len(lore.cast) > 1 or not quotable else ():
            said, asks = (tuple(cast.stems(_named(text))) for text in (line.full, line.question))
            alone = next(apart)
            # A reworded answer may no longer say what its question does.
            asks_too = line.decision == "reworded"
            text = answered(f"{line.question} {line.full}" if asks_too else line.full, owner)
            words = (*asks, *said) if asks_too else said
            yield (
                Telling(number, line.id, words, asks, heading, _inflected(text), alone, alone),
                text,
            )


def _owner(lore: Lore, sentence: Sentence) -> str:
    """Return who says "I" in a sentence."""
    knowers, name = lore.topics[sentence.topic].knowers, Path(sentence.file).stem.lower()
    return name if name in lore.cast else knowers[0] if len(knowers) == 1 else ""


def _inflected(text: str) -> tuple[str, ...]:
    return tuple(word for word in dict.fromkeys(tokenize(text)) if stem(word) != word)


def _named(wording: str) -> str:
    return SLOT.sub(lambda slot: slot[4], wording)


def _tokens(lore: Lore, passage: Passage, lines: Iterable[Line]) -> tuple[str, ...]:
    """Return every token that a sentence is marked with, has the words of, or gives by a line."""
    tokens = {mark.label[1:] for mark in passage.marks if mark.label[0] in "#~"}
    tokens.update(token for line in lines for token in (*line.needs, *line.gives))
    said = set(content(tokenize(passage.text)))
    for token, phrases in lore.token_words.items():
        if any(said.issuperset(content(tokenize(phrase)) or [""]) for phrase in phrases):
            tokens.add(token)
    return tuple(sorted(tokens))


def _synonyms(words: Iterable[str]) -> dict[str, tuple[str, ...]]:
    net = wordnet()
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for word in words:
        for part in PARTS_OF_SPEECH:
            for sense in net.senses(word, part)[:_SENSES]:
                for other in net.synsets[sense].words:
                    if other != word and sense in net.senses(other, part)[:_SENSES]:
                        found[other][word] = None
    return {word: tuple(same) for word, same in found.items() if word.isalpha()}


def _vectors(texts: Sequence[str], encoder: Encoder) -> Vectors:
    wholes, pieces, states = [], [], []
    for text in texts:
        meaning = encoder.encode(text, _MAX_PIECES)
        wholes.append(pack(meaning.vector))
        pieces.append(meaning.pieces.astype(np.int32))
        states.append(pack(unit(meaning.states)))
    starts = ints(accumulate(map(len, pieces), initial=0))
    return Vectors(np.array(wholes), starts, np.concatenate(pieces), np.concatenate(states))

"""Building the index that typed questions search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from offbook.files import read_text
from offbook.lore.ask.model import LoreIndex, Telling, Voice
from offbook.lore.ask.terms import Terms, is_topical
from offbook.lore.ask.vectors import line_text, owner_of
from offbook.lore.build.source import Passage, hides_heading, sections
from offbook.lore.deixis import SLOT
from offbook.lore.model import Line, Lore
from offbook.syntax.grammar import FIRST_PERSON
from offbook.words.stems import content, stem
from offbook.words.synonyms import synonyms
from offbook.words.tokens import tokenize


def index_lore(lore: Lore, root: Path, voices: Mapping[str, Voice]) -> LoreIndex:
    """Index lore that was built from the files under `root`, by its words."""
    tellings = tuple(_tellings(lore, root, Terms(lore.cast)))
    tellings += tuple(_refusals(lore, tellings))
    words = {word for telling in tellings for word in telling.words if is_topical(word)}
    return LoreIndex(tellings, dict(voices), _by_synonym(sorted(words)))


def _refusals(lore: Lore, tellings: Iterable[Telling]) -> Iterator[Telling]:
    """A refusal is found by the words of what it withholds, and lends those to no other."""
    wholes = {each.sentence: each for each in tellings if not each.line}
    apart = count(max(each.paragraph for each in wholes.values()) + 1 if wholes else 0)
    for number, sentence in enumerate(lore.sentences):
        if (hidden := sentence.testimony.withholds) is not None:
            alone = next(apart)
            yield replace(
                wholes[hidden],
                sentence=number,
                run=alone,
                paragraph=alone,
                tokens=(),
                quotable=True,
            )


def _tellings(lore: Lore, root: Path, terms: Terms) -> Iterator[Telling]:
    lines: dict[int, list[Line]] = defaultdict(list)
    for line in lore.lines:
        lines[line.sentence].append(line)
    files = dict.fromkeys(sentence.file for sentence in lore.sentences)
    passages = [
        (
            passage,
            at == 0,
            () if hides_heading(section, own) else (*terms.of_text(section.heading),),
        )
        for file in files
        for section in sections(read_text(root / file), file)
        for at, (_, passage) in enumerate(section.passages)
        for own in [section.margin.statements[at]]
    ]
    run = paragraph = 0
    apart = count(-1, -1)  # a run and a paragraph for each line
    for number, (sentence, (passage, first, heading)) in enumerate(
        zip(lore.sentences[: len(passages)], passages, strict=True)
    ):
        run += first or passage.alone
        paragraph += first or passage.alone or passage.opens
        own, owner = lines[number], owner_of(lore, sentence)
        words = tuple(terms.of_text(sentence.text, me=owner))
        shown = [line for line in own if line.shown]
        implied = {word for line in shown for word in terms.of_text(_named(line.full))}
        implied.update(mark.label.lower() for mark in passage.marks if mark.label[0] == "@")
        tokens = _tokens(lore, passage, own)
        quotable = not any(line.decision in ("banned", "reworded") for line in own)
        extra = tuple(sorted(filter(is_topical, implied.difference(words))))
        me = "" if FIRST_PERSON.isdisjoint(tokenize(sentence.text)) else owner
        known = words, extra, heading, _inflected(sentence.text)
        yield Telling(number, "", *known, run, paragraph, tokens, me, quotable)
        # One line can be open to ask while its sentence is not: by its tokens, or if overheard.
        for line in shown if tokens or len(lore.cast) > 1 or not quotable else ():
            said, asks = (tuple(terms.of_text(_named(text))) for text in (line.full, line.question))
            alone = next(apart)
            # A reworded answer may no longer say what its question does.
            asks_too = line.decision == "reworded"
            text = line_text(line, owner)
            words = (*asks, *said) if asks_too else said
            yield Telling(number, line.id, words, asks, heading, _inflected(text), alone, alone)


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


def _by_synonym(words: Iterable[str]) -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = defaultdict(list)
    for word in words:
        for other in synonyms(word):
            found[other].append(word)
    return {word: tuple(same) for word, same in found.items()}

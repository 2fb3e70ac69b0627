"""Building the index that typed questions search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from offbook.files import read_text
from offbook.lore.ask.model import LoreIndex, Telling, Voice
from offbook.lore.ask.terms import Terms, is_topical
from offbook.lore.ask.vectors import line_wording, owner_of
from offbook.lore.build.source import Passage, hides_heading, sections
from offbook.lore.build.tokens import Secrets
from offbook.lore.deixis import SLOT, answered
from offbook.lore.model import KEPT, Line, Lore
from offbook.syntax.grammar import FIRST_PERSON
from offbook.words.stems import content, stem
from offbook.words.synonyms import synonyms
from offbook.words.tokens import tokenize


def index_lore(lore: Lore, root: Path, voices: Mapping[str, Voice]) -> LoreIndex:
    """Index lore that was built from the files under `root`, by its words."""
    tellings = tuple(_tellings(lore, root))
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


def _tellings(lore: Lore, root: Path) -> Iterator[Telling]:
    lines: dict[int, list[Line]] = defaultdict(list)
    for line in lore.lines:
        lines[line.sentence].append(line)
    wording = _wording(*lore.cast.items())
    marked = ((x, content(tokenize(each))) for x, own in lore.token_words.items() for each in own)
    secrets = Secrets((token, tuple(stems)) for token, stems in marked if stems)
    files = dict.fromkeys(sentence.file for sentence in lore.sentences)
    passages = [
        (passage, at == 0, () if hides_heading(section, own) else wording.of(section.heading).terms)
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
        whole = wording.of(sentence.text, owner)
        shown = [(line, wording.of_line(line, owner)) for line in own if line.shown]
        implied = {word for _, each in shown for word in each.said}
        implied.update(mark.label.lower() for mark in passage.marks if mark.label[0] == "@")
        tokens = _tokens(passage, own, secrets.within(whole.content))
        quotable = not any(line.decision in ("banned", "reworded") for line in own)
        extra = tuple(sorted(filter(is_topical, implied.difference(whole.terms))))
        known = whole.terms, extra, heading, whole.inflected
        yield Telling(number, "", *known, run, paragraph, tokens, owner * whole.says_i, quotable)
        # One line can be open to ask while its sentence is not: by its tokens, or if overheard.
        for line, (said, asks, inflected) in (
            shown if tokens or len(lore.cast) > 1 or not quotable else ()
        ):
            alone = next(apart)
            # A reworded answer may no longer say what its question does.
            words = (*asks, *said) if line.decision == "reworded" else said
            yield Telling(number, line.id, words, asks, heading, inflected, alone, alone)


class _Text(NamedTuple):
    terms: tuple[str, ...]
    inflected: tuple[str, ...]
    content: tuple[str, ...]
    says_i: bool


class _Pair(NamedTuple):
    said: tuple[str, ...]
    asks: tuple[str, ...]
    inflected: tuple[str, ...]


class _Wording:
    """The words of sentences and lines, kept for the next build since an edit changes few."""

    def __init__(self, cast: Mapping[str, str]) -> None:
        self._terms = Terms(cast).of_text
        self.of, self._pair = lru_cache(KEPT)(self._of), lru_cache(KEPT)(self._of_pair)

    def of_line(self, line: Line, owner: str) -> _Pair:
        return self._pair(line.question, line.full, line_wording(line), owner)

    def _of(self, text: str, me: str = "") -> _Text:
        words = tokenize(text)
        says_i = not FIRST_PERSON.isdisjoint(words)
        return _Text((*self._terms(text, me),), _inflected(text), (*content(words),), says_i)

    def _of_pair(self, question: str, full: str, told: str, owner: str) -> _Pair:
        said, asks = ((*self._terms(_named(text)),) for text in (full, question))
        return _Pair(said, asks, _inflected(answered(told, owner)))


@lru_cache(1)
def _wording(*cast: tuple[str, str]) -> _Wording:
    return _Wording(dict(cast))


def _inflected(text: str) -> tuple[str, ...]:
    return tuple(word for word in dict.fromkeys(tokenize(text)) if stem(word) != word)


def _named(wording: str) -> str:
    return SLOT.sub(lambda slot: slot[4], wording)


def _tokens(passage: Passage, lines: Iterable[Line], worded: set[str]) -> tuple[str, ...]:
    """Return every token that a sentence is marked with, has the words of, or gives by a line."""
    tokens = worded | {mark.label[1:] for mark in passage.marks if mark.label[0] in "#~"}
    tokens.update(token for line in lines for token in (*line.needs, *line.gives))
    return tuple(sorted(tokens))


def _by_synonym(words: Iterable[str]) -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = defaultdict(list)
    for word in words:
        for other in synonyms(word):
            found[other].append(word)
    return {word: tuple(same) for word, same in found.items()}

"""Examples, read once into all that learning needs of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from importlib.resources import files

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array

from offbook.arrays import Floats, floats
from offbook.hearing.taught.features import Entry, Vocabulary, entries, replaced, terms_of
from offbook.hearing.taught.model import Sample, TaughtAct, bearing
from offbook.hearing.teach.mining import Miner, phrases_of
from offbook.rules.book import RuleBook
from offbook.rules.line import NUMBER, listed_words
from offbook.rules.understander import Understander
from offbook.syntax.parse import Parse
from offbook.words.encoder import Encoder
from offbook.words.morphology import morphology
from offbook.words.readings import slots, spell_out

_ARGUMENT = 0.4  # a word list is an argument of an act if this share of its examples use it
_COUNTS = ("?n", "?count", "?amount", "?quantity")  # parameters that take a number
_MAX_TERMS = 30_000
_TOO_LIKE = 0.5  # a stray line this near an example may well be on topic in this story


class Lessons:
    """The author's examples; then our own stray lines, which are off any topic; then acts' names.

    A name such as `BookTable` is one more example, though not one to be tested on.
    """

    def __init__(self, samples: Sequence[Sample], book: RuleBook, encoder: Encoder | None) -> None:
        self.samples, book = tuple(samples), bearing(book)
        counts = Counter(word for sample in samples for word in slots(sample.text))
        vocabulary = dict.fromkeys([*dict(counts.most_common()), *listed_words(book.lists)])
        self.book = replace(book, vocabulary=tuple(vocabulary))
        strays = files(__package__).joinpath("strays.txt").read_text("utf-8").splitlines()
        lay_out = Understander(self.book).lay_out
        names = [sample.act for sample in samples]
        titles = {name: words for name in dict.fromkeys(names) if (words := _in_words(name))}
        written = (*(sample.text for sample in samples), *strays, *titles.values())
        lines = [lay_out(text) for text in written]
        found = [entries(line) for line in lines]

        terms = list(map(terms_of, lines, found))
        used = Counter(term for groups in terms for group in groups for term in group)
        kept = dict(used.most_common(_MAX_TERMS))
        self.terms = tuple(kept)
        self.rarity = np.log((len(lines) + 1) / floats([*kept.values(), 1])) + np.float32(1)
        self.words = _matrix(Vocabulary(self.terms, self.rarity), terms, len(kept))
        self.vectors: Floats | None = None
        if encoder:
            texts = (spell_out(replaced(line.slots, ())) for line in lines)
            self.vectors = np.array([encoder.encode(text).vector for text in texts])

        rows = [*range(len(samples)), *self._truly_stray(len(strays))]
        self.tested = len(rows)
        rows += range(len(lines) - len(titles), len(lines))
        self.words = self.words[rows]
        self.vectors = None if self.vectors is None else self.vectors[rows]
        self.miner = Miner([phrases_of(lines[n], found[n]) for n in range(len(samples))], names)
        members: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(names):
            members[name].append(number)
        self.acts = tuple(
            _describe(name, [samples[n] for n in own], [found[n] for n in own], book)
            for name, own in members.items()
            if name
        )
        numbers = {act.name: number for number, act in enumerate(self.acts)}
        self.labels = np.full(len(rows), -1)  # -1 is off topic
        self.labels[: len(samples)] = [numbers.get(name, -1) for name in names]
        self.labels[self.tested :] = [numbers[name] for name in titles]
        named = Counter(
            (name, spell_out(line.slots[span.start : span.end]))
            for line, own in zip(lines[: len(samples)], found, strict=False)
            for name, span in own
        )
        self.stand_ins = dict(entry for entry, _ in reversed(named.most_common()))

    def _truly_stray(self, strays: int) -> list[int]:
        count = len(self.samples)
        own = slice(count, count + strays)
        likeness = (self.words[own] @ self.words[:count].T).toarray()
        if self.vectors is not None:
            likeness = np.maximum(likeness, self.vectors[own] @ self.vectors[:count].T)
        return [count + int(at) for at in np.flatnonzero(likeness.max(1) < _TOO_LIKE)]


def _in_words(name: str) -> str:
    """Return an act's name as English, or nothing if it is a code."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+", name)]
    return " ".join(words) if any(len(w) > 2 and morphology().is_word(w) for w in words) else ""


def _matrix(vocabulary: Vocabulary, rows: Sequence[Sequence[list[str]]], width: int) -> csr_array:
    numbers, values = zip(*map(vocabulary.vector, rows), strict=True)
    starts = np.cumsum([0, *map(len, numbers)], dtype=np.int32)
    return csr_array((np.concatenate(values), np.concatenate(numbers), starts), (len(rows), width))


def _describe(
    name: str, samples: Sequence[Sample], found: Sequence[Sequence[Entry]], book: RuleBook
) -> TaughtAct:
    denials = [each for sample in samples if (each := Parse(sample.text).denial())]
    everywhere = not all(sample.beats for sample in samples)
    return TaughtAct(
        name,
        lists=_arguments(found, book.parameters.get(name), [NUMBER, *book.lists]),
        beats=() if everywhere else tuple(sorted({b for each in samples for b in each.beats})),
        denies=tuple(sorted({head for each in denials for head in each.heads})),
        negative=len(denials) / len(samples),
    )


def _arguments(
    found: Sequence[Sequence[Entry]], declared: Sequence[str] | None, lists: Sequence[str]
) -> tuple[str, ...]:
    """Return the list behind each argument: as `defact` names them, or as the examples use them."""
    counts = Counter(name for own in found for name in dict.fromkeys(m.list for m in own))
    if declared is None:
        usual = [name for name, count in counts.items() if count >= _ARGUMENT * len(found)]
        return tuple(sorted(usual, key=lambda name: (name == NUMBER, name)))
    wanted = [NUMBER if each in _COUNTS else f"@{each.lstrip('?')}" for each in declared]
    named = [get_close_matches(name, lists, 1, 0.85) for name in wanted]
    spare = (name for name, _ in counts.most_common() if [name] not in named)
    return tuple(match[0] if match else next(spare, "") for match in named)

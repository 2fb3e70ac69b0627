"""The paper's evaluation of generation: every line there can be, least likely first."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from offbook.lore.deixis import SLOT, answered, asked
from offbook.lore.model import NARRATOR, Line, Lore
from offbook.words.tokens import tokenize

_WEIGHTS = (0.2, 0.4, 0.4)  # of single words, pairs and triples

Gram = tuple[str, ...]


class Spoken(Struct, frozen=True):
    """A line as it goes when put to one character."""

    to: str
    question: str
    answer: str
    full: str


class Listed(Struct, frozen=True):
    id: str
    question: str
    answer: str
    full: str
    file: str
    line: int
    kind: str
    pattern: str
    doubtful: bool
    doubts: tuple[str, ...]
    decision: str
    needs: tuple[str, ...]
    gives: tuple[str, ...]
    perplexity: float
    variants: tuple[Spoken, ...]  # as put to each of the cast whom it names
    chance: float  # that it is a good pair, by the ranker


def list_lines(lore: Lore, player: str = "") -> list[Listed]:
    """Return every line: the doubtful ones first, and then by falling perplexity."""
    spoken = [_spoken(line, NARRATOR, player) for line in lore.lines]
    own = [_grams([said.question, said.answer]) for said in spoken]
    counts = _grams(sentence.text for sentence in lore.sentences)
    for grams in own:
        counts.update(grams)
    listed = []
    for line, said, grams in zip(lore.lines, spoken, own, strict=True):
        source = lore.sentences[line.sentence]
        named = {found[1] for found in SLOT.finditer(line.question + line.answer + line.full)}
        others = sorted(named & lore.cast.keys() - {NARRATOR, player})
        listed.append(
            Listed(
                *(line.id, said.question, said.answer, said.full, source.file, source.line),
                *(line.kind, line.pattern, line.doubtful, line.doubts, line.decision),
                needs=line.needs,
                gives=line.gives,
                perplexity=round(_perplexity(grams, counts), 1),
                variants=tuple(_spoken(line, role, player) for role in others),
                chance=line.chance,
            )
        )
    return sorted(listed, key=lambda row: (not row.doubtful, -row.perplexity))


def names_summary(lore: Lore) -> str:
    """Return what each name was taken for, and where to correct that."""
    names: dict[str, list[str]] = defaultdict(list)
    for name, kind in lore.names.items():
        names[kind].append(name)
    kinds = "; ".join(f"{kind}: {', '.join(own)}" for kind, own in sorted(names.items()))
    return f"Names were read as {kinds}. Correct any under [names] in quests.toml."


def _spoken(line: Line, to: str, player: str) -> Spoken:
    short, full = (answered(text, to, player) for text in (line.answer, line.full))
    return Spoken(to, asked(line.question, to, player), short, full)


def _grams(texts: Iterable[str]) -> Counter[Gram]:
    """Count each word with no, one and two words before it, and those histories followed by ``."""
    counts: Counter[Gram] = Counter()
    for text in texts:
        words = ("<s>", "<s>", *tokenize(text), "</s>")
        for end in range(2, len(words)):
            for start in range(end - 2, end + 1):
                counts[words[start : end + 1]] += 1
                counts[(*words[start:end], "")] += 1
    return counts


def _perplexity(own: Counter[Gram], counts: Counter[Gram]) -> float:
    """Score a line by an interpolated trigram model of all the story's text but its own."""

    def chance(gram: Gram) -> float:
        history = (*gram[:-1], "")
        seen = counts[gram] - own[gram] + (len(gram) == 1)
        return seen / (counts[history] - own[history] + 1)

    triples = [gram for gram in own.elements() if len(gram) == 3 and gram[-1]]
    bits = sum(
        math.log2(sum(weight * chance(gram[-n:]) for n, weight in enumerate(_WEIGHTS, 1)))
        for gram in triples
    )
    return float(2 ** (-bits / len(triples)))

"""Lines that nothing understood, grouped by meaning, each group with a suggested act."""

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np
from msgspec import Struct
from sklearn.feature_extraction.text import TfidfVectorizer

from offbook.arrays import Ints, positions_by
from offbook.hearing.taught.listener import Listener
from offbook.syntax.parse import Parse
from offbook.words.encoder import Encoder
from offbook.words.stems import content
from offbook.words.tokens import tokenize

SHOWN = 5  # lines of a group. Only these are ever accepted, since the author has read no others.
_ALIKE = {False: 0.35, True: 0.55}  # by words alone, and by meaning
_NEAR_MISS = 0.4  # how far under the threshold an act may score, and still be suggested


class Miss(Struct, frozen=True):
    id: str  # follows from its commonest line
    count: int
    lines: tuple[str, ...]  # the commonest first
    act: str
    is_new: bool  # no example has this act yet


def group_misses(
    texts: Iterable[str], listener: Listener | None, encoder: Encoder | None
) -> list[Miss]:
    """Return the groups, the most often typed first."""
    wordings: dict[tuple[str, ...], str] = {}
    counts = Counter(wordings.setdefault(tuple(tokenize(text)), text) for text in texts)
    lines = [line for line, _ in counts.most_common()]
    if not lines:
        return []
    misses = []
    for rows in positions_by(_leaders(lines, encoder)).values():
        own = [lines[at] for at in rows]
        id_ = blake2b(" ".join(tokenize(own[0])).encode(), digest_size=3).hexdigest()
        total = sum(counts[line] for line in own)
        misses.append(Miss(id_, total, tuple(own[:SHOWN]), *_suggest(own[:SHOWN], listener)))
    return sorted(misses, key=lambda miss: -miss.count)


def _leaders(lines: Sequence[str], encoder: Encoder | None) -> Ints:
    """Return the line that each is grouped under: the likest of the commoner ones that lead."""
    if encoder:
        vectors = np.array([encoder.encode(" ".join(tokenize(line))).vector for line in lines])
    else:
        vectors = TfidfVectorizer(analyzer=_gist).fit_transform(lines)
    denies = np.array([bool(Parse(line).negations) for line in lines])
    leaders, best = np.arange(len(lines)), np.full(len(lines), _ALIKE[bool(encoder)])
    for at in range(len(lines)):
        if leaders[at] == at:
            likeness = vectors @ (vectors[at] if encoder else vectors[at].toarray()[0])
            joins = (likeness > best) & (denies == denies[at])
            joins[: at + 1] = False
            leaders[joins], best[joins] = at, likeness[joins]
    return leaders


def _gist(line: str) -> list[str]:
    return content(words := tokenize(line)) or words


def _suggest(lines: Sequence[str], listener: Listener | None) -> tuple[str, bool]:
    """Return the taught act that the lines nearly are, or else a name from their words."""
    denied = Parse(lines[0]).negations
    acts = listener.taught.acts if listener else ()
    if listener:
        scores = np.mean([listener.score(line).by_act for line in lines], axis=0)
        best = acts[int(scores.argmax())]
        fitting = best.negative > 0 if denied else best.negative < 1
        if listener.taught.vectors is None:  # words alone: "my" and "the" are no grounds
            samples = (each.text for each in listener.taught.samples if each.act == best.name)
            said = {word for line in lines for word in _gist(line)}
            fitting &= any(said.intersection(_gist(text)) for text in samples)
        if fitting and scores.max() >= listener.taught.threshold - _NEAR_MISS:
            return best.name, False
    counts = Counter(word for line in lines for word in dict.fromkeys(_gist(line)))
    most = max(counts.values())
    keywords = [word for word, count in counts.items() if count == most][-2:]
    name = "".join(word.title() for word in ["no"] * bool(denied) + keywords if word.isalnum())
    return name or "Other", all(name != act.name for act in acts)

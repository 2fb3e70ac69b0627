"""How well examples teach, judged on lines that the model had not seen."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from offbook.arrays import Floats
from offbook.hearing.teach.lessons import Lessons

FEW = 5  # examples
_SHOWN = 10
_OUTVOTED = 1.0  # how far another act must lead before a label is doubted


class Confusion(Struct, frozen=True):
    act: str
    taken_for: str
    count: int


class Suspect(Struct, frozen=True):
    """An example that looks mislabelled."""

    line: int
    text: str
    act: str
    looks_like: str


class Report(Struct, frozen=True):
    examples: int
    acts: int
    encoder: bool
    accuracy: float  # of examples with an act; a declined one is wrong
    declined: float | None  # of the examples that are marked off topic
    confusions: tuple[Confusion, ...]  # the commonest first
    suspects: tuple[Suspect, ...]  # the most doubtful first
    thin: tuple[str, ...]  # acts with few examples

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield f"{self.examples:,} examples of {self.acts:,} acts"
        yield f"Cross-validated accuracy: {self.accuracy:.1%}"
        if self.declined is not None:
            yield f"Off-topic examples declined: {self.declined:.1%}"
        confused = [f"{c.act} taken for {c.taken_for}: {c.count}" for c in self.confusions]
        suspect = [
            f'line {s.line}: "{s.text}" is {s.act or "off topic"}, but looks like {s.looks_like}'
            for s in self.suspects
        ]
        for title, rows in (
            ("Confused acts", confused),
            ("Possibly mislabelled", suspect),
            (f"Acts with under {FEW} examples", list(self.thin)),
        ):
            if rows:
                yield f"\n{title}:"
                yield from (f"  {row}" for row in rows[:_SHOWN])
            if len(rows) > _SHOWN:
                yield f"  and {len(rows) - _SHOWN} more, which --json lists"


def report(lessons: Lessons, scores: Floats, threshold: float) -> Report:
    """Sum up the scores that `cross_validate` gave."""
    samples, names = lessons.samples, [act.name for act in lessons.acts]
    scores, labels = scores[: len(samples)], lessons.labels[: len(samples)]
    best, accepted, on_topic = scores.argmax(1), scores.max(1) >= threshold, labels >= 0
    sizes = Counter(sample.act for sample in samples)
    wrong = np.flatnonzero(accepted & (best != labels))
    pairs = Counter((samples[at].act, names[best[at]]) for at in wrong if on_topic[at])
    own = np.where(on_topic, scores[np.arange(len(labels)), labels], threshold)
    lead = scores.max(1) - np.maximum(own, threshold - _OUTVOTED / 2)
    # An act's only example is unlike the rest of its act for want of any.
    doubted = [at for at in wrong if lead[at] >= _OUTVOTED and sizes[samples[at].act] > 1]
    return Report(
        examples=len(samples),
        acts=len(names),
        encoder=lessons.vectors is not None,
        accuracy=float((accepted & (best == labels))[on_topic].mean()),
        declined=None if on_topic.all() else float((~accepted)[~on_topic].mean()),
        confusions=tuple(Confusion(*pair, count) for pair, count in pairs.most_common()),
        suspects=tuple(
            Suspect(samples[at].line, samples[at].text, samples[at].act, names[best[at]])
            for at in sorted(doubted, key=lambda at: -lead[at])
        ),
        thin=tuple(name for name in names if sizes[name] < FEW),
    )

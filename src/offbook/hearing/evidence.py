"""Evidence for a reply, and the small network that turns it into odds."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from offbook.arrays import Floats
from offbook.hearing.utterance import Part
from offbook.syntax.grammar import FIRST_PERSON, SECOND_PERSON, THIRD_PERSON, is_past

Evidence = dict[str, float]  # what is left out is 0
Array = TypeVar("Array", bound=Any)  # NumPy's in play, and JAX's in fitting

NO_MEANING = np.zeros(0, np.float32)


class Layers(NamedTuple):
    measures: Any  # from the evidence to the hidden layer
    probes: Any  # from the line's meaning to a few numbers
    probed: Any  # and from those to the hidden layer
    bias: Any
    outputs: Any


class Stored(msgspec.Struct):
    """One network, as scripts/fit_contest.py writes it."""

    names: list[str]
    layers: list[list[Any]]


def forward(layers: Layers, measures: Array, meaning: Array) -> Any:
    hidden = measures @ layers.measures + meaning @ layers.probes @ layers.probed + layers.bias
    return hidden.clip(0) @ layers.outputs


class Scale:
    """Weighs evidence. Every scale gives log odds against "none of these", so they compare."""

    def __init__(self, stored: Stored) -> None:
        self._columns = {name: number for number, name in enumerate(stored.names)}
        layers = Layers(*(np.array(each, np.float32) for each in stored.layers))
        self._layers = layers._replace(probes=layers.probes.reshape(-1, len(layers.probed)))

    def weigh(self, rows: Sequence[Evidence], part: Part) -> Floats:
        """Return a row of outputs for each candidate."""
        meaning = part.meaning.vector if part.meaning else NO_MEANING
        return self.weigh_each(rows, meaning)

    def weigh_each(self, rows: Sequence[Evidence], meanings: Floats) -> Floats:
        """The same, given one meaning for all, or one for each."""
        odds: Floats = forward(self._layers, table(rows, self._columns), meanings)
        return odds


@cache
def scale(name: str, has_meaning: bool) -> Scale:
    file = f"{name}-{'meaning' if has_meaning else 'words'}.json"
    text = files(__package__).joinpath("scales", file).read_bytes()
    return Scale(msgspec.json.decode(text, type=Stored))


def chances(odds: Sequence[float]) -> list[float]:
    """Return the chance of each of some rivals, given their log odds against "none of these"."""
    shares = np.exp(np.array([0, *odds]) - max([0, *odds]))
    found: list[float] = (shares[1:] / shares.sum()).tolist()
    return found


def table(rows: Sequence[Evidence], columns: dict[str, int]) -> Floats:
    found = np.zeros((len(rows), len(columns) + 1), np.float32)
    for row, evidence in zip(found, rows, strict=True):
        row[[columns.get(name, -1) for name in evidence]] = [*evidence.values()]
    return found[:, :-1]


def of_part(part: Part) -> Evidence:
    """Return what is the same for every candidate: the kind of line that it is."""
    words = part.words
    return {
        f"it {part.mood}": 1,
        f"seeks {part.sought}": 1,
        **{f"aside: {kind}": 1 for kind in part.asides},
        "words": min(len(words), 20) / 8,
        "says you": not SECOND_PERSON.isdisjoint(words),
        "says I": not FIRST_PERSON.isdisjoint(words),
        "says he": not THIRD_PERSON.isdisjoint(words),
        "opens with I": words[:1] in (["i"], ["my"]),
        "opens with you": words[:1] == ["you"],
        "has a past": "did" in words or any(map(is_past, words)),
        "leans back": part.leans,
        "negated": part.is_negated,
        "one of several": len(part.positions) < len(part.parse) - 3,
    }


def overlap(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return shared and shared / (len(one) + len(other) - shared)

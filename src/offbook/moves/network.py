"""A fitted network of one hidden layer, played from arrays."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, repeat
from typing import Any

import numpy as np
from msgspec import Struct

from offbook.arrays import Floats


class Network(Struct, frozen=True):
    """Its inputs are cues, each present or not, and then any measures."""

    cues: dict[str, int]
    weights: Floats  # inputs by hidden units; the last row is the bias
    outputs: Floats  # hidden units by outcomes; the last row is the bias


class Net:
    def __init__(self, network: Network) -> None:
        self._cues = network.cues
        self._weights = network.weights.astype(np.float32)
        outputs = network.outputs.astype(np.float32)
        self._outputs, self._bias = outputs[:-1], outputs[-1]

    def probabilities(self, cues: Iterable[str]) -> Floats:
        return self._odds(self._weights.take(self._rows(cues), axis=0).sum(axis=0))

    def given(self, inputs: Any) -> Floats:
        """Return the probabilities for each row of a matrix of inputs."""
        return self._odds(inputs @ self._weights[:-1] + self._weights[-1])

    def scores(self, cues: Sequence[Iterable[str]], measures: Sequence[Sequence[float]]) -> Floats:
        """Return one output for each of several inputs."""
        rows = [self._rows(each) for each in cues]
        starts = [0, *accumulate(map(len, rows[:-1]))]
        hidden = np.add.reduceat(self._weights.take([*chain.from_iterable(rows)], axis=0), starts)
        hidden += np.array(measures, np.float32) @ self._weights[len(self._cues) : -1]
        scores: Floats = np.maximum(hidden, 0) @ self._outputs[:, 0] + self._bias[0]
        return scores

    def _odds(self, hidden: Floats) -> Floats:
        logits = np.maximum(hidden, 0) @ self._outputs + self._bias
        odds: Floats = np.exp(logits - logits.max(-1, keepdims=True), dtype=np.float64)
        odds /= odds.sum(-1, keepdims=True)
        return odds

    def _rows(self, cues: Iterable[str]) -> list[int]:
        # A cue that was not learned falls on the bias, which counts once like any other row.
        return [*dict.fromkeys(chain([-1], map(self._cues.get, cues, repeat(-1))))]

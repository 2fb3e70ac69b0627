"""Fitting a network with scikit-learn, and turning it into arrays."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.neural_network import MLPClassifier

from offbook.arrays import Floats, Ints, Numbering, floats
from offbook.memory.thread.network import Network


class Examples:
    """Rows of cues and measures, each with an outcome."""

    def __init__(self) -> None:
        self._numbers: Numbering[str] = Numbering()
        self._columns = array("i")
        self._starts = [0]
        self._measures = array("f")
        self.outcomes: list[int] = []

    def add(self, cues: Iterable[str], outcome: int, measures: Sequence[float] = ()) -> None:
        self._columns.extend(map(self._numbers.__getitem__, dict.fromkeys(cues)))
        self._starts.append(len(self._columns))
        self._measures.extend(measures)
        self.outcomes.append(outcome)

    def matrix(self, allowed: Callable[[str], bool], most: int) -> tuple[dict[str, int], Any]:
        """Return the commonest allowed cues, and the rows over those and the measures."""
        columns, names = np.array(self._columns), list(self._numbers)
        uses = np.bincount(columns, minlength=len(names))
        common = (each for each in np.argsort(-uses, kind="stable").tolist() if uses[each] > 1)
        # In alphabetical order, so that the order of the cues spells out nobody's line.
        kept = sorted(
            islice((each for each in common if allowed(names[each])), most), key=names.__getitem__
        )
        shape = (len(self.outcomes), len(names))
        rows = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, self._starts), shape)
        measures = sparse.csr_matrix(floats(self._measures).reshape(shape[0], -1))
        cues = {names[each]: number for number, each in enumerate(kept)}
        return cues, sparse.hstack([rows[:, kept], measures], format="csr", dtype=np.float32)


class Learner:
    """One network in training. Its weights are averaged over the last steps, which steadies it."""

    def __init__(
        self, outcomes: int, hidden: int, batch: int, rate: float, decay: float, seed: int
    ) -> None:
        self._outcomes = np.arange(max(outcomes, 2))
        self._chance = np.random.default_rng(seed)
        self._batch = batch
        self._model = MLPClassifier(
            (hidden,), alpha=decay, learning_rate_init=rate, shuffle=False, random_state=seed
        )
        self._average: list[Floats] = []

    def train(
        self, rows: Any, outcomes: Ints, weights: Floats, dropout: Floats, epochs: int
    ) -> None:
        """Go over the rows. Each time, a cue is left out at its `dropout` rate."""
        chunks = max(1, min(len(outcomes) // (8 * self._batch), 8))
        for _ in range(epochs):
            for chosen in np.array_split(self._chance.permutation(len(outcomes)), chunks):
                part = rows[chosen]
                rates = dropout[part.indices]
                part.data *= (self._chance.random(part.nnz, np.float32) >= rates) / (1 - rates)
                self._model.batch_size = min(self._batch, len(chosen))
                self._model.partial_fit(
                    part, outcomes[chosen], weights[chosen], classes=self._outcomes
                )
                self._remember(max(AVERAGING / chunks, 0.02))

    def layers(self) -> tuple[Floats, Floats]:
        """Return the two layers, each with its bias as a last row."""
        first, second, first_bias, second_bias = self._average
        return np.vstack([first, first_bias]), np.vstack([second, second_bias])

    def _remember(self, share: float) -> None:
        now = [*self._model.coefs_, *self._model.intercepts_]
        old = self._average or now
        self._average = [
            was + min(share, 0.5) * (each - was) for was, each in zip(old, now, strict=True)
        ]


AVERAGING = 1.0


def merged(cues: dict[str, int], learners: Sequence[Learner]) -> Network:
    """Return one wider network whose logits are the mean of several."""
    firsts, seconds = zip(*(each.layers() for each in learners), strict=True)
    outputs = np.vstack([*(each[:-1] for each in seconds), sum(each[-1] for each in seconds)])
    return Network(
        cues, np.hstack(firsts).astype(np.float16), (outputs / len(learners)).astype(np.float16)
    )

"""Fitting a network with scikit-learn, and turning it into arrays."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.neural_network import MLPClassifier

from offbook.arrays import Floats, Ints, Numbering, floats, ints
from offbook.moves.network import Network

MOST_CUES = 8000
DROPOUT = 0.15
FAMILY_DROPOUT = 0.1
_RATE = 0.004

# By a cue's first word: its scale, its dropout and its family. There are many cues of the far
# past, so each is weak; and they go missing together, so that an errand is learned apart from
# where in a session it came.
_FAR, _WORDS = 1, 2
_NOISE = {
    **dict.fromkeys(["done", "twice", "~topic", "mention"], (0.3, 0.2, _FAR)),
    **dict.fromkeys(["~old", "has", "=has", "=minded"], (0.3, 0.2, 0)),
    **dict.fromkeys(["age", "m2", "m3", "a1", "a2", "a3", "r1", "r2", "=", "open"], (1, 0.2, _FAR)),
    "~new": (0.7, 0.3, _WORDS),
    "amount": (2, 0.05, 0),  # an offer's size must outweigh its wording
    "thing": (1, 0.5, 0),  # so that what is learned of one thing holds for all
}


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

    def matrix(self, allowed: Callable[[str], bool]) -> tuple[dict[str, int], Any]:
        """Return the commonest allowed cues, and the rows over those and the measures."""
        columns, names = np.array(self._columns), list(self._numbers)
        uses = np.bincount(columns, minlength=len(names))
        least = max(2, len(self.outcomes) // 8000)
        common = (each for each in np.argsort(-uses, kind="stable").tolist() if uses[each] >= least)
        # In alphabetical order, so that the order of the cues spells out nobody's line.
        permitted = (each for each in common if allowed(names[each]))
        kept = sorted(islice(permitted, MOST_CUES), key=names.__getitem__)
        shape = (len(self.outcomes), len(names))
        rows = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, self._starts), shape)
        measures = sparse.csr_matrix(floats(self._measures).reshape(shape[0], -1))
        cues = {names[each]: number for number, each in enumerate(kept)}
        return cues, sparse.hstack([rows[:, kept], measures], format="csr", dtype=np.float32)


class Noise(NamedTuple):
    """How training blurs each input, so that no answer hangs on one of them."""

    scale: Floats  # its strength when present
    dropout: Floats  # how often it is left out
    family: Ints  # inputs of one family, from 1, are sometimes left out together
    decay: float  # the pull of weights toward 0


def noise_of(cues: Iterable[str], decay: float, measures: int = 0) -> Noise:
    found = [_NOISE.get(re.split("[ |]", cue)[0], (1, DROPOUT, 0)) for cue in cues]
    scale, rate, family = zip(*found, *[(1, 0, 0)] * measures, strict=True)
    return Noise(floats(scale), floats(rate), ints(family), decay)


def epochs_for(rows: int, at_scale: int) -> int:
    """Return more epochs for fewer rows, and `at_scale` for a hundred thousand."""
    return max(round(at_scale * (100_000 / max(rows, 200)) ** 0.22), 3)


class Learner:
    """One network in training. Its weights are averaged over the last steps, which steadies it."""

    def __init__(self, outcomes: int, hidden: int, rows: int, noise: Noise, seed: int) -> None:
        self._outcomes = np.arange(outcomes)
        self._noise = noise
        self._chance = np.random.default_rng(seed)
        self._batch = int(np.clip(rows // 60, 32, 512))
        self._model = MLPClassifier(
            (hidden,), alpha=noise.decay, learning_rate_init=_RATE, shuffle=False, random_state=seed
        )
        self._average: list[Floats] = []

    def train(self, rows: Any, outcomes: Ints, weights: Floats, among: Ints) -> None:
        """Train for one epoch on the rows that `among` numbers."""
        chunks = int(np.clip(len(among) // (8 * self._batch), 1, 8))
        for chosen in np.array_split(self._chance.permutation(among), chunks):
            self._model.batch_size = min(self._batch, len(chosen))
            blurred = self._blurred(rows[chosen])
            self._model.partial_fit(blurred, outcomes[chosen], weights[chosen], self._outcomes)
            self._remember(min(1 / chunks, 0.5))

    def layers(self) -> tuple[Floats, Floats]:
        """Return the two layers, each with its bias as a last row."""
        first, second, first_bias, second_bias = self._average
        first = first * self._noise.scale[:, None]
        return np.vstack([first, first_bias]), np.vstack([second, second_bias])

    def _blurred(self, rows: Any) -> Any:
        scale, dropout, family = (each[rows.indices] for each in self._noise[:3])
        families = self._chance.random((rows.shape[0], self._noise.family.max() + 1), np.float32)
        families[:, 0] = 1
        owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
        kept = self._chance.random(rows.nnz, np.float32) >= dropout
        rows.data *= (kept & (families[owners, family] >= FAMILY_DROPOUT)) * scale / (1 - dropout)
        rows.eliminate_zeros()
        return rows

    def _remember(self, share: float) -> None:
        now = [*self._model.coefs_, *self._model.intercepts_]
        old = self._average or now
        self._average = [was + share * (each - was) for was, each in zip(old, now, strict=True)]


def merged(cues: dict[str, int], learners: Sequence[Learner]) -> Network:
    """Return one wider network whose logits are the mean of several."""
    firsts, seconds = zip(*(each.layers() for each in learners), strict=True)
    outputs = np.vstack([*(each[:-1] for each in seconds), sum(each[-1] for each in seconds)])
    return Network(cues, _compact(np.hstack(firsts)), _compact(outputs / len(learners)))


def _compact(weights: Floats) -> Floats:
    """Round away the digits that change no choice, so that a built story compresses."""
    return (np.round(weights * 256) / 256).astype(np.float16)

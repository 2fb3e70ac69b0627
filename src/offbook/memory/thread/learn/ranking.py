"""Fitting the forecast, and then the reranker on forecasts for sessions that were left out."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats, floats, ints
from offbook.memory.thread.cues import CandidateCues, scene_cues
from offbook.memory.thread.learn.lines import Recording, Walk
from offbook.memory.thread.learn.networks import Examples, Learner, merged
from offbook.memory.thread.learn.wording import allows_term
from offbook.memory.thread.moves import END, Move
from offbook.memory.thread.network import Net, Network
from offbook.memory.thread.ranker import Outcomes, Turn
from offbook.memory.thread.reading import Reading
from offbook.words.privacy import Privacy

MOST_CUES = 8000
HIDDEN = 96
FOLDS = 5
RATE = 0.004
DECAY = 0.02
DROPOUT = 0.15
WORD_DROPOUT = 0.25
EFFORT = 1.0
RERANKED = 20_000  # decisions that the reranker learns from


class Played(NamedTuple):
    """A recording with each line read."""

    recording: Recording
    readings: list[Reading | None]
    moves: list[Move]

    def replay(self) -> Iterator[tuple[Walk, Move]]:
        """Yield each move, and then the end, with the scene as it was before."""
        walk = Walk(self.recording)
        for index, _ in walk:
            yield walk, self.moves[index]
            if reading := self.readings[index]:
                walk.thread.add_line(reading)
        yield walk, END


def fit_ranking(
    games: Sequence[Played], outcomes: Outcomes, privacy: Privacy
) -> tuple[Network, Network]:
    def allowed(cue: str) -> bool:
        private = cue.partition("|")[2]
        if cue[0] == "~":
            return allows_term(private, privacy)
        return cue[0] != "=" or privacy.allows_value(private)

    examples, owners = Examples(), []
    for number, game in enumerate(games):
        for walk, move in game.replay():
            if move.outcome in outcomes.numbers:
                examples.add(scene_cues(walk.thread, walk.facts), outcomes.numbers[move.outcome])
                owners.append(number)
    cues, rows = examples.matrix(allowed, MOST_CUES)
    truths, folds = ints(examples.outcomes), ints(owners) % FOLDS
    weights = floats(game.recording.weight for game in games)[owners]
    dropout = floats(WORD_DROPOUT if cue[0] == "~" else DROPOUT for cue in cues)
    epochs = _epochs(len(truths), 6)
    # Few logs need every fold to give the reranker enough, and can afford them.
    members = int(np.clip(FOLDS * RERANKED // len(truths) // 2, 2, FOLDS))
    batch = int(np.clip(len(truths) // 60, 32, 512))

    def train(fold: int) -> tuple[Learner, Network]:
        learner = Learner(len(outcomes.moves), HIDDEN, batch, RATE, DECAY, seed=fold)
        inside = np.flatnonzero((folds != fold) | (len(games) < FOLDS))
        learner.train(
            rows[inside], truths[inside], weights[inside], dropout, epochs - max(epochs // 4, 2)
        )
        blind = merged(cues, [learner])
        learner.train(rows, truths, weights, dropout, max(epochs // 4, 2))
        return learner, blind

    with ThreadPoolExecutor(2) as pool:
        learners, blind = zip(*pool.map(train, range(members)), strict=True)
    unseen = [(game, n % FOLDS) for n, game in enumerate(games) if n % FOLDS < members]
    return merged(cues, learners), _fit_reranker(unseen, [*map(Net, blind)], outcomes, allowed)


def _fit_reranker(
    games: Sequence[tuple[Played, int]],
    nets: Sequence[Net],
    outcomes: Outcomes,
    allowed: Callable[[str], bool],
) -> Network:
    examples, weights, decisions = Examples(), [], 0
    for game, fold in games:
        for walk, move in game.replay():
            if move == END or move.outcome not in outcomes.numbers:
                continue
            forecast = nets[fold].probabilities(scene_cues(walk.thread, walk.facts))
            cues, truth = CandidateCues(walk.thread, walk.facts), move._replace(target="")
            for each in outcomes.candidates(forecast, Turn.of(move), walk.thread):
                examples.add(cues.of(each.move), each.move == truth, each.measures)
                weights.append(game.recording.weight)
            decisions += 1
        if decisions > RERANKED:
            break
    names, rows = examples.matrix(allowed, MOST_CUES)
    # A thing's own name is often hidden, so that what is learned of one holds for all.
    dropout: Floats = floats(
        [*(0.5 if cue.startswith("thing ") else 0.05 for cue in names), 0, 0, 0]
    )
    learner = Learner(
        2, 48, int(np.clip(len(weights) // 100, 32, 512)), 0.004, RERANK_DECAY, seed=0
    )
    epochs = _epochs(len(weights), 4)
    learner.train(rows, ints(examples.outcomes), floats(weights), dropout, epochs)
    return merged(names, [learner])


RERANK_DECAY = 0.05


def _epochs(rows: int, at_scale: int) -> int:
    """Return more epochs for fewer rows, and `at_scale` for a hundred thousand."""
    return max(round(EFFORT * at_scale * (100_000 / max(rows, 200)) ** 0.22), 3)

"""Fitting the forecast, so that each session also has one from a network that never saw it."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from offbook.arrays import Floats, Ints, floats, ints
from offbook.moves.cues import scene_cues, states_of
from offbook.moves.learn.cuts import fit_cuts
from offbook.moves.learn.games import Game
from offbook.moves.learn.networks import Examples, Learner, epochs_for, merged, noise_of
from offbook.moves.learn.wording import allows_cue
from offbook.moves.model import Language, MoveModel, base_rates
from offbook.moves.move import END, Move
from offbook.moves.network import Net
from offbook.words.privacy import Privacy

MOST_OUTCOMES = 1000
HIDDEN = 192  # units, shared among the members
DECAY = 0.02
EPOCHS = 6
MOST_MEMBERS = 4
SEEING = 4  # one pass in so many, at the end, sees every game
ENSEMBLE = 200_000  # examples, over all members, beyond which there are only two

HeldOut = Callable[[int], Floats]  # for a game, by number: the odds before each move and its end


def outcomes_of(games: Sequence[Game]) -> list[Move]:
    made = Counter(move.outcome for game in games for move in game.moves)
    moves = [END, *(move for move, _ in made.most_common(MOST_OUTCOMES))]
    return moves + [Move(kind="spare")] * (3 - len(moves))  # two would be fitted as one


def fit_forecast(
    language: Language,
    games: Sequence[Game],
    weights: Sequence[float],
    privacy: Privacy,
    progress: Callable[[str], None],
) -> tuple[MoveModel, HeldOut]:
    """Each member of the ensemble is blind to a fold of the games until its last passes."""
    outcomes, cuts, examples = outcomes_of(games), fit_cuts(games), Examples()
    numbers = {move: number for number, move in enumerate(outcomes)}
    for game in games:
        for walk, move in game.replay():
            cues = scene_cues(walk.thread, walk.facts, states_of(walk.facts), cuts)
            examples.add(cues, numbers.get(move.outcome, -1))
    names, rows = examples.matrix(partial(allows_cue, privacy=privacy))
    sizes = [len(game.moves) + 1 for game in games]
    owners, starts = np.repeat(np.arange(len(games)), sizes), np.cumsum([0, *sizes])
    truths, weighted = ints(examples.outcomes), floats(weights)[owners]
    known = np.flatnonzero(truths >= 0)

    members = int(np.clip(ENSEMBLE // len(known), 2, MOST_MEMBERS))
    noise, epochs = noise_of(names, DECAY), epochs_for(len(known), EPOCHS)
    learners = [
        Learner(len(outcomes), HIDDEN // members, len(known), noise, seed=fold)
        for fold in range(members)
    ]
    insides = [known[(owners[known] % members != n) | (len(games) < 2)] for n in range(members)]

    def train(learner: Learner, chosen: Ints) -> None:
        learner.train(rows, truths, weighted, chosen)

    # An epoch at a time, so that an interruption need not wait for the rest.
    with ThreadPoolExecutor(2) as pool:
        for epoch in range(epochs):
            progress(f"Learning what comes next: pass {epoch + 1} of {epochs}")
            is_blind = epoch < epochs - max(epochs // SEEING, 2)
            list(pool.map(train, learners, insides if is_blind else [known] * members))
            if is_blind:
                blind = [Net(merged(names, [learner])) for learner in learners]

    def held_out(game: int) -> Floats:
        return blind[game % members].given(rows[starts[game] : starts[game + 1]])

    rates = base_rates(truths, len(outcomes))
    return MoveModel(language, cuts, outcomes, merged(names, learners), rates), held_out

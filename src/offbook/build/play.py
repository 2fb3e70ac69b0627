"""Fitting the model of moves, and the norms and characters that share it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from offbook.censor.censor import Censor
from offbook.censor.slotting import slotting_of
from offbook.events import Session
from offbook.learned.learn.fit import fit_repertory
from offbook.learned.model import Repertory
from offbook.moves.learn.forecast import fit_forecast
from offbook.moves.learn.language import read_games
from offbook.norms.learn.fit import NormLearner
from offbook.norms.model import Norms
from offbook.story.settings import Settings


class Play(NamedTuple):
    norms: Norms
    repertory: Repertory | None
    weights: list[float]  # of the sessions: under 1 for those that are off script
    censor: Censor  # with what has been learned about slots


def fit_play(
    sample: Sequence[Session],
    vocabulary: Mapping[str, int],
    censor: Censor,
    settings: Settings,
    progress: Callable[[str], None],
) -> Play:
    privacy, is_paper = censor.privacy, settings.method == "paper"
    # With one thread each, sums come in one order, and the same logs give the same story.
    with threadpool_limits(1):
        progress("Learning names, values and speech acts")
        language, games = read_games(sample, vocabulary, privacy, settings.kinds)
        if censor.decisions:
            censor = censor.knowing(slotting_of(games, language), is_paper)
        progress("Learning the shape of sessions")
        learner = NormLearner(sample, games, language, privacy, settings.norms)
        weights = learner.weights()
        progress("Learning what comes next")
        moves, held_out = fit_forecast(language, games, weights, privacy, progress)
        progress("Learning the norms")
        norms = learner.norms(moves, held_out)
        if is_paper:
            return Play(norms, None, weights, censor)
        progress("Learning to rank")
        return Play(norms, fit_repertory(games, weights, held_out, norms, censor), weights, censor)

"""Fitting a Plan Network to a sample of sessions."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from offbook.arrays import floats, ints
from offbook.events import Session
from offbook.moves.learn.forecast import HeldOut, outcomes_of
from offbook.moves.learn.games import Game
from offbook.moves.learn.wording import allows_term
from offbook.moves.model import Language, MoveModel
from offbook.norms.baseline import Likelihood, streams
from offbook.norms.learn.affordances import cluster_objects
from offbook.norms.learn.baseline import fit_baseline
from offbook.norms.learn.folds import Folds
from offbook.norms.learn.growth import clustered_lexicon, growth_of
from offbook.norms.learn.repertoire import fit_repertoire
from offbook.norms.learn.scales import fit_scales, oddness_quantiles
from offbook.norms.learn.structure import fit_structure
from offbook.norms.lexicon import observations
from offbook.norms.model import Baseline, Check, Norms, Scale, Traces, Trial
from offbook.norms.scales import oddness, typicality, weightiest
from offbook.norms.settings import MAX_ORDER, NormSettings
from offbook.norms.steps import Steps, digest_of
from offbook.norms.watch import Watch
from offbook.words.markers import UNKNOWN
from offbook.words.privacy import Privacy
from offbook.words.tokens import tokenize

FLAGGED = 0.07  # the share of recorded sessions that the default threshold puts off script
MOST_FLAGGED = 0.1
LEAST_WEIGHT = 0.01
GLARING = 4.0  # so odd a session is off script, up to MOST_FLAGGED of them
ENOUGH = 30  # sessions, to trust the scale that far


class NormLearner:
    """Works in two steps, since the forecast is fitted between them, with the first's weights.

    The sample should be in shuffled order. The same order gives the same norms.
    """

    def __init__(
        self,
        sample: Sequence[Session],
        games: Sequence[Game],
        language: Language,
        privacy: Privacy,
        settings: NormSettings,
    ) -> None:
        self._privacy, self._settings = privacy, settings
        self._sessions = [[row.event for row in game.recording.rows] for game in games]
        self._actions = [[x.action for x in observations(each) if x.action] for each in sample]
        self._counts = Counter(chain.from_iterable(self._actions))
        clusters, outcomes = cluster_objects(self._counts, settings), outcomes_of(games)
        self._repertoire = fit_repertoire((game.moves for game in games), clusters, outcomes)
        self._steps = Steps(self._repertoire, language, outcomes)
        self._taken = [
            [*map(self._steps.take, events, game.readings)]
            for events, game in zip(self._sessions, games, strict=True)
        ]
        self._allowed = cache(lambda term: UNKNOWN not in term and allows_term(term, privacy))
        self._folds = Folds(self._steps, self._taken, self._allowed)

    def weights(self) -> list[float]:
        """Return a weight for each session: under 1 only if the others' structure finds it odd."""
        _, _, typical, threshold = self._judged(self._folds.watches(self._taken))
        return [max((t / threshold) ** 2, LEAST_WEIGHT) if t < threshold else 1.0 for t in typical]

    def norms(self, moves: MoveModel, held_out: HeldOut) -> Norms:
        sessions, privacy, settings = self._sessions, self._privacy, self._settings
        cluster_of, words_of = self._steps.cluster_of, cache(tokenize)
        watches = self._folds.watches(self._taken, moves.base_rates, held_out)
        scales, quantiles, typical, threshold = self._judged(watches)
        baseline, likelihoods = self._baseline(words_of)
        below = int(FLAGGED * (len(sessions) + 1))
        thresholds = {
            "structure": threshold,
            "ngrams": sorted(likelihoods)[below - 1] if below else 0.0,
        }
        if settings.threshold is not None:
            thresholds[settings.method] = settings.threshold
        trials = {
            digest_of(events): Trial(
                round(score, 6),
                float(f"{likelihood:.6g}"),
                weightiest(watch, scales) if score < max(threshold, MOST_FLAGGED) else [],
            )
            for events, score, likelihood, watch in zip(
                sessions, typical, likelihoods, watches, strict=True
            )
        }
        lines = [[each.text or "" for each in events if each.kind == "say"] for events in sessions]
        return Norms(
            settings=settings,
            trusted=privacy.trusts,
            moves=moves,
            repertoire=self._repertoire,
            structure=fit_structure(self._taken, self._repertoire, self._allowed),
            scales=scales,
            oddness=quantiles,
            baseline=baseline,
            thresholds=thresholds,
            traces=Traces(
                ints(taken.step for each in self._taken for taken in each).astype(np.int16),
                ints(map(len, self._taken)),
                floats(typical),
            ),
            actions=clustered_lexicon(self._counts, cluster_of, privacy),
            growth=growth_of(self._actions, lines, cluster_of, words_of),
            trials=trials,
        )

    def _judged(
        self, watches: Sequence[Watch]
    ) -> tuple[dict[Check, Scale], list[float], list[float], float]:
        """Return the scales, the quantiles of oddness, each typicality, and the threshold."""
        scales, settings = fit_scales(watches), self._settings
        odd = [oddness(watch.worst, scales) for watch in watches]
        quantiles = oddness_quantiles(odd)
        threshold = settings.threshold if settings.method == "structure" else None
        if threshold is None:
            threshold = _threshold(quantiles, len(watches))
        return scales, quantiles, [typicality(each, quantiles) for each in odd], threshold

    def _baseline(self, words_of: Callable[[str], list[str]]) -> tuple[Baseline, list[float]]:
        """Return the n-gram models, and each session's likelihood by ones not fitted to it."""
        cluster_of, privacy, settings = self._steps.cluster_of, self._privacy, self._settings
        games = [streams(events, cluster_of, words_of) for events in self._sessions]
        orders = settings.act_order, settings.word_order
        trials = [
            Likelihood(fit_baseline(rest, privacy, settings, *orders), cluster_of)
            for rest in self._folds.rests(games)
        ]
        likelihoods = [
            trials[number % self._folds.count].of(events, settings)
            for number, events in enumerate(self._sessions)
        ]
        return fit_baseline(games, privacy, settings, MAX_ORDER, MAX_ORDER), likelihoods


def _threshold(quantiles: list[float], sessions: int) -> float:
    if sessions < 2:
        return 0.0  # there is nothing to set a session against
    glaring = typicality(GLARING, quantiles) if sessions >= ENOUGH else 0
    return min(max(glaring, FLAGGED), MOST_FLAGGED)

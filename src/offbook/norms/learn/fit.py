"""Fitting a Plan Network to a sample of sessions."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from offbook.arrays import floats, ints
from offbook.events import Event, Session
from offbook.norms.baseline import Likelihood, streams
from offbook.norms.checks import Checks
from offbook.norms.learn.affordances import cluster_objects
from offbook.norms.learn.baseline import fit_baseline
from offbook.norms.learn.forecaster import Example, examples_of, fit_forecaster
from offbook.norms.learn.growth import clustered_lexicon, growth_of
from offbook.norms.learn.repertoire import fit_repertoire
from offbook.norms.learn.scales import fit_scales, oddness_quantiles
from offbook.norms.learn.structure import fit_structure
from offbook.norms.lexicon import observations
from offbook.norms.model import Baseline, Cluster, Forecaster, Norms, Traces
from offbook.norms.scales import oddness, typicality
from offbook.norms.settings import MAX_ORDER, NormSettings
from offbook.norms.steps import Reader, Reading, cluster_names, terms_of
from offbook.norms.watch import Watch
from offbook.words.privacy import Privacy
from offbook.words.tokens import tokenize

FLAGGED = 0.07  # the share of recorded sessions that the default threshold puts off script
MOST_FLAGGED = 0.1
HELD_OUT = 300  # sessions, to set the n-grams' threshold
LEAST_WEIGHT = 0.01
TRIAL_PASSES, PASSES = 2, 3
LARGE = 1000  # sessions
FOLDS = 10  # even, so that each lies within one half
GLARING = 4.0  # so odd a session is off script, up to MOST_FLAGGED of them
ENOUGH = 30  # sessions, to trust the scale that far


class _Prepared(NamedTuple):
    """Every session, as read by one repertoire."""

    reader: Reader
    readings: list[list[Reading]]
    examples: list[list[Example]]


def fit_norms(
    sample: Sequence[Session], privacy: Privacy, settings: NormSettings | None = None
) -> tuple[Norms, list[float]]:
    """Return the norms of `sample`, and a weight in (0, 1] for each of its sessions.

    A weight is below 1 only if the session is off script by a model fitted to other sessions.
    The sample should be in shuffled order. The same order gives the same norms.
    """
    settings = settings or NormSettings()
    words_of = cache(tokenize)
    terms_in = cache(lambda text: terms_of(words_of(text)))
    sessions = [[event for event in each.events if event.kind != "state"] for each in sample]
    actions = [[seen.action for seen in observations(each) if seen.action] for each in sample]
    action_counts = Counter(chain.from_iterable(actions))
    clusters = cluster_objects(action_counts, settings)
    cluster_of = cluster_names(clusters)

    def prepare(part: slice) -> _Prepared:
        reader = Reader(
            fit_repertoire(sessions[part], _met(clusters, sessions[part]), terms_in, privacy)
        )
        readings = _read(sessions, reader, terms_in)
        return _Prepared(reader, readings, [examples_of(each, reader) for each in readings])

    reader, readings, examples = whole = prepare(slice(None))
    # In small logs a session shapes the very words and steps that it is read by, and would seem
    # more typical than a new one. Large logs can share one repertoire, and save the time.
    is_large = len(sessions) >= LARGE
    watches, trial = _cross_check(len(sessions), (lambda _: whole) if is_large else prepare)
    start = trial if is_large else None
    scales = fit_scales(watches)
    odd = [oddness(watch.worst, scales) for watch in watches]
    quantiles = oddness_quantiles(odd)
    typical = [typicality(each, quantiles) for each in odd]
    threshold = settings.threshold if settings.method == "structure" else None
    if threshold is None:
        threshold = _threshold(quantiles, len(sample))
    weights = [max((t / threshold) ** 2, LEAST_WEIGHT) if t < threshold else 1.0 for t in typical]

    baseline, likelihood = _baseline(sessions, cluster_of, words_of, privacy, settings)
    if settings.method == "ngrams" and settings.threshold is not None:
        likelihood = settings.threshold
    lines = [[event.text or "" for event in events if event.kind == "say"] for events in sessions]
    norms = Norms(
        settings=settings,
        trusted=privacy.trusts,
        repertoire=reader.repertoire,
        structure=fit_structure(readings, reader.repertoire),
        forecaster=fit_forecaster(list(chain.from_iterable(examples)), reader, PASSES, start),
        scales=scales,
        oddness=quantiles,
        baseline=baseline,
        thresholds={"structure": threshold, "ngrams": likelihood},
        traces=Traces(
            ints(reading.step for each in readings for reading in each).astype(np.int16),
            ints(map(len, readings)),
            floats(typical),
        ),
        actions=clustered_lexicon(action_counts, cluster_of, privacy),
        growth=growth_of(actions, lines, cluster_of, words_of),
    )
    return norms, weights


def _met(clusters: list[Cluster], sessions: Sequence[Sequence[Event]]) -> list[Cluster]:
    """Return the clusters without the objects that `sessions` never touch."""
    met = {name for events in sessions for event in events for name in (event.object, event.target)}
    return [replace(each, objects=[o for o in each.objects if o in met]) for each in clusters]


def _read(
    sessions: Sequence[Sequence[Event]], reader: Reader, terms_in: Callable[[str], list[str]]
) -> list[list[Reading]]:
    line = cache(lambda role, text: reader.line(role or "", terms_in(text or "")))
    return [
        [
            line(event.role, event.text) if event.kind == "say" else reader.read(event)
            for event in events
        ]
        for events in sessions
    ]


def _cross_check(
    size: int, prepare: Callable[[slice], _Prepared]
) -> tuple[list[Watch], Forecaster]:
    """Check each session by models not fitted to it. Return the results, and one trial network."""
    watches = [Watch() for _ in range(size)]
    for half in (0, 1):
        others = slice(1 - half, None, 2)
        reader, readings, examples = prepare(others)
        forecaster = fit_forecaster(
            list(chain.from_iterable(examples[others])), reader, TRIAL_PASSES
        )
        # Rules appear as their support grows, so a trial needs nearly all of a small log.
        folds = 2 if size >= LARGE else FOLDS
        for fold in range(half, min(folds, size), 2):
            rest = [each for number, each in enumerate(readings) if number % folds != fold]
            checks = Checks(reader, fit_structure(rest, reader.repertoire), forecaster)
            for watch, session in zip(watches[fold::folds], readings[fold::folds], strict=True):
                for reading in session:
                    checks.observe(watch, reading)
                checks.end(watch)
    return watches, forecaster


def _threshold(quantiles: list[float], sessions: int) -> float:
    if sessions < 2:
        return 0.0  # there is nothing to set a session against
    glaring = typicality(GLARING, quantiles) if sessions >= ENOUGH else 0
    return min(max(glaring, FLAGGED), MOST_FLAGGED)


def _baseline(
    sessions: Sequence[Sequence[Event]],
    cluster_of: dict[str, str],
    words_of: Callable[[str], list[str]],
    privacy: Privacy,
    settings: NormSettings,
) -> tuple[Baseline, float]:
    """Return the n-gram models, and a threshold from sessions left out of a trial fit."""
    games = [streams(events, cluster_of, words_of) for events in sessions]
    held = min(len(games) // 2, HELD_OUT)
    trial = fit_baseline(games[held:], privacy, settings, settings.act_order, settings.word_order)
    likelihood = Likelihood(trial, cluster_of)
    scores = sorted(likelihood.of(events, settings) for events in sessions[:held])
    below = int(FLAGGED * (held + 1))
    threshold = scores[below - 1] if below else 0.0
    return fit_baseline(games, privacy, settings, MAX_ORDER, MAX_ORDER), threshold

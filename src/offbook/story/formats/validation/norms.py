"""Claims on the norms."""

from collections.abc import Iterable
from typing import get_args

from offbook.norms.baseline import EVERYONE
from offbook.norms.model import Check, Finding, Norms, Structure
from offbook.norms.ngrams import MARKERS, Katz
from offbook.norms.settings import Method
from offbook.story.formats.validation.claims import (
    MAX_COUNT,
    MAX_WEIGHT,
    TINY,
    Claims,
    between,
    counts,
    indexes,
    rising,
    weights,
)
from offbook.story.formats.validation.memory import of_lexicon
from offbook.story.formats.validation.moves import of_moves


def of_norms(norms: Norms) -> Claims:
    repertoire, traces = norms.repertoire, norms.traces
    steps, general = len(repertoire.steps), repertoire.general
    yield from of_moves(norms.moves)
    yield "steps", len(general) == steps and between(0, general, steps - 1)
    yield from _of_structure(norms.structure, steps)
    yield from of_lexicon(norms.actions)
    for trial in norms.trials.values():
        yield "trials", between(0, [trial.typicality, trial.likelihood], 1)
        yield from of_findings(trial.findings)
    yield "scales", norms.scales.keys() == {*get_args(Check)}
    yield "scales", between(TINY, (each.spread for each in norms.scales.values()), MAX_COUNT)
    yield "scales", between(-MAX_COUNT, (each.allowed for each in norms.scales.values()), MAX_COUNT)
    yield "scales", bool(norms.oddness) and counts(norms.oddness)
    yield "thresholds", norms.thresholds.keys() >= {*get_args(Method)}
    yield "sessions", indexes(traces.lengths, len(traces.steps) + 1, len(traces.typicality))
    yield "sessions", indexes(traces.steps, steps, int(traces.lengths.sum()), least=-1)
    for models in (norms.baseline.acts, norms.baseline.words):
        yield "n-grams", EVERYONE in models
        for katz in models.values():
            yield from _of_katz(katz)


def of_findings(findings: Iterable[Finding]) -> Claims:
    for each in findings:
        yield "findings", between(-MAX_COUNT, [each.size, each.times, each.norm], MAX_COUNT)


def _of_structure(structure: Structure, steps: int) -> Claims:
    yield "steps", steps == len(structure.reached) == len(structure.usual) == len(structure.repeats)
    yield "steps", steps == len(structure.brings) == len(structure.needs)
    sizes = [structure.sessions, structure.length, *structure.reached, *structure.usual]
    yield "counts", counts(sizes) and between(TINY, structure.repeats, 1)
    lists = structure.milestones, *structure.brings, *structure.needs
    yield "rules", all(0 <= r.step < steps and 0 <= r.share <= 1 for each in lists for r in each)
    yield "words", between(0, structure.rarity.values(), 1)
    yield "words", 0 <= structure.usual_rarity < 1 and 0 <= structure.usual_strangeness <= 1


def _of_katz(model: Katz) -> Claims:
    histories = len(model.vocabulary)
    yield "n-grams", tuple(model.vocabulary[: len(MARKERS)]) == MARKERS
    yield "n-grams", weights(model.unigrams, histories, low=0, high=1)
    for level in model.levels:
        yield "n-grams", indexes(level.keys, 2**63) and rising(level.keys)
        yield "n-grams", weights(level.probabilities, len(level.keys), low=0, high=1)
        yield "n-grams", weights(level.backoffs, histories, low=0, high=MAX_WEIGHT**3)
        histories = len(level.keys)

"""What comes next in a scene: the cues that a scene gives, and the forecast from them."""

from collections.abc import Iterable

import numpy as np

from offbook.arrays import Floats
from offbook.norms.model import Forecaster, Repertoire
from offbook.norms.steps import UNKNOWN, Reader, Reading
from offbook.norms.watch import Watch

RECENT = 6
AGES = 16  # a scene's length is a cue, in steps of half an octave


def cue_count(repertoire: Repertoire) -> int:
    return AGES + (RECENT + 1) * len(repertoire.steps) + 2 * len(repertoire.terms)


def taken(watch: Watch, reader: Reader) -> dict[int, int]:
    """Return how often each step was taken. An act counts for its clustered step as well."""
    general, step_named = reader.repertoire.general, reader.step_named
    counts: dict[int, int] = {}
    for name, count in watch.counts.items():
        if (step := step_named(name)) != UNKNOWN:
            counts[step] = counts.get(step, 0) + count
            if (wider := general[step]) != step:
                counts[wider] = counts.get(wider, 0) + count
    return counts


def cues(watch: Watch, reader: Reader, steps: Iterable[int]) -> list[int]:
    """Return the scene's age, the `steps` taken, the last few in order, and the last words."""
    general, term_ids = reader.repertoire.general, reader.term_ids
    found = [min((watch.events**2).bit_length(), AGES - 1), *[AGES + step for step in steps]]
    offset = AGES
    for name in reversed(watch.recent):
        offset += len(general)
        if (step := reader.step_named(name)) != UNKNOWN:
            found.append(offset + step)
            if general[step] != step:
                found.append(offset + general[step])
    offset = AGES + (RECENT + 1) * len(general)
    for terms in (watch.terms, watch.earlier_terms):
        found += [offset + term_ids[term] for term in terms if term in term_ids]
        offset += len(term_ids)
    return found


def remember(watch: Watch, reader: Reader, reading: Reading) -> None:
    """Add an event to the cues. One that is no known step leaves the thread where it was."""
    watch.events += 1
    if reading.step == UNKNOWN:
        return
    watch.counts[reading.name] = watch.counts.get(reading.name, 0) + 1
    watch.recent = [*watch.recent[1 - RECENT :], reading.name]
    if reading.is_line:
        terms = reader.repertoire.terms
        watch.earlier_terms, watch.terms = watch.terms, [terms[term] for term in reading.terms]


def forecast(model: Forecaster, given: list[int]) -> Floats:
    """Return the probability of each step coming next and, last, of the end."""
    logits = np.maximum(model.cues.take(given, 0).sum(0), 0) @ model.outcomes + model.bias
    odds: Floats = np.exp(logits - logits.max())
    odds /= odds.sum()
    return odds

"""The paper's typicality: likelihoods under n-gram models of acts and of words, mixed."""

from collections.abc import Callable, Iterable, Mapping
from math import exp
from statistics import fmean

import numpy as np
from msgspec import Struct

from offbook.events import Event
from offbook.norms.model import Baseline
from offbook.norms.ngrams import START, STOP, Ngrams
from offbook.norms.settings import MAX_ORDER, Recipe
from offbook.norms.steps import clustered
from offbook.words.tokens import tokenize

EVERYONE = ""
LINE_END = "<eol>"  # so that one line's last word and the next one's first are not a pair

Streams = dict[str, list[str]]  # tokens by role


def streams(
    events: Iterable[Event],
    cluster_of: Mapping[str, str],
    words_of: Callable[[str], list[str]] = tokenize,
) -> tuple[Streams, Streams]:
    """Return the clustered acts and the words of each role, and of `EVERYONE` interleaved."""
    acts: Streams = {}
    words: Streams = {}
    for event in events:
        if event.kind == "act":
            lens, tokens = acts, [str(clustered(event.command, cluster_of))]
        elif event.kind == "say":
            lens, tokens = words, [*words_of(event.text or ""), LINE_END]
        else:
            continue
        for role in {EVERYONE, event.role or EVERYONE}:
            lens.setdefault(role, []).extend(tokens)
    return acts, words


class Tally(Struct, array_like=True):
    """One stream's likelihood so far."""

    recent: list[str] = []
    log: float = 0.0
    tokens: int = 0


class Tallies(Struct, omit_defaults=True):
    acts: dict[str, Tally] = {}
    words: dict[str, Tally] = {}


class Likelihood:
    """Scores a scene as the paper does, in one go or an event at a time."""

    def __init__(self, baseline: Baseline, cluster_of: Mapping[str, str]) -> None:
        self._cluster_of = cluster_of
        self._acts = {role: Ngrams(model) for role, model in baseline.acts.items()}
        self._words = {role: Ngrams(model) for role, model in baseline.words.items()}

    def extend(
        self, tallies: Tallies, events: Iterable[Event], recipe: Recipe, *, ended: bool = False
    ) -> None:
        acts, words = streams(events, self._cluster_of)
        for lens, models, heard, order in (
            (tallies.acts, self._acts, acts, recipe.act_order),
            (tallies.words, self._words, words, recipe.word_order),
        ):
            for role in [EVERYONE] if recipe.interleaved else sorted({*heard, *lens} - {EVERYONE}):
                # A role that the logs never had is held to what anyone does.
                model = models.get(role, models[EVERYONE])
                tokens = heard.get(role, [])
                if tokens or (ended and role in lens):
                    tally = lens.setdefault(role, Tally([START]))
                    _extend(tally, model, [*tokens, STOP] if ended else tokens, order)

    def of(self, events: Iterable[Event], recipe: Recipe) -> float:
        """Return a whole session's likelihood."""
        tallies = Tallies()
        self.extend(tallies, events, recipe, ended=True)
        return mixed(tallies, recipe.mix)


def mixed(tallies: Tallies, mix: float) -> float:
    """Return the roles' mean likelihood per token. A scene with only acts or talk is not mixed."""
    means = [
        fmean(exp(tally.log / tally.tokens) for tally in lens.values())
        for lens in (tallies.acts, tallies.words)
        if lens
    ]
    return mix * means[0] + (1 - mix) * means[-1] if means else 1.0


def _extend(tally: Tally, model: Ngrams, tokens: list[str], order: int) -> None:
    sentence = tally.recent + tokens
    tally.log += float(np.log(model.probabilities(sentence, order)[len(tally.recent) :]).sum())
    tally.tokens += len(tokens)
    tally.recent = sentence[1 - MAX_ORDER :]

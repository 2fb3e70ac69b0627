"""Claims on the model of moves, and on what characters have learned with it."""

import numpy as np

from offbook.collective.traces import NONE
from offbook.learned.model import Repertory
from offbook.learned.ranker import MEASURES
from offbook.moves.model import MoveModel
from offbook.moves.move import END, Move
from offbook.moves.network import Network
from offbook.story.formats.validation.claims import (
    MAX_WEIGHT,
    TINY,
    Claims,
    between,
    counts,
    indexes,
    weights,
)
from offbook.words.tokens import tokenize


def of_moves(model: MoveModel) -> Claims:
    moves = model.outcomes
    yield "moves", END in moves and len({*moves}) == len(moves)
    yield "moves", all(move == Move(*move).outcome for move in moves)
    yield "forecasts", _is_network(model.forecaster, 0, len(moves))
    yield "forecasts", weights(model.base_rates, len(moves), low=TINY, high=1)
    for kinds in model.language.kinds.values():
        terms, groups = kinds.centroids.shape
        yield "kinds of line", weights(kinds.centroids, terms, len(kinds.kinds)) and groups > 0
        yield "kinds of line", between(0, kinds.terms.values(), terms - 1)
    for cue in (model.language.asking, *model.language.cues.values()):
        yield "cues", between(-MAX_WEIGHT, cue.values(), MAX_WEIGHT)


def of_repertory(model: Repertory, moves: list[Move], steps: int) -> Claims:
    yield "moves", indexes(model.step_outcome, len(moves), steps, NONE)
    taken = set(np.unique(model.step_outcome).tolist())
    yield "moves", all(number in taken for number, move in enumerate(moves) if move.verb)
    yield "lines", indexes(model.step_template, len(model.templates), steps, NONE)
    yield "lines", counts((each.uses for each in model.templates), 1)
    for each in model.exchanges:
        is_said = 0 < each.step < steps and model.step_template[each.step] != NONE
        yield "exchanges", is_said and bool(tokenize(each.cue))
    yield (
        "errands",
        all(each and all(x.verb for x in each) for each in model.customs.routines.values()),
    )
    for seen in model.about.values():
        yield "topics", counts(seen.values()) and (not seen or any(seen.values()))
    yield "forecasts", _is_network(model.reranker, MEASURES, 1)
    yield "customs", between(TINY, model.customs.novelty.values(), 1)


def _is_network(network: Network, measures: int, outputs: int) -> bool:
    cues, hidden = len(network.cues), network.weights.shape[-1]
    return (
        weights(network.weights, cues + measures + 1, hidden)
        and weights(network.outputs, hidden + 1, outputs)
        and between(0, network.cues.values(), cues - 1)
    )

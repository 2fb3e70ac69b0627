"""Claims on what was learned of recorded play."""

import numpy as np

from offbook.memory.collective import CollectiveMemory
from offbook.memory.dialogues import DialogueLibrary
from offbook.memory.matching import Postings
from offbook.memory.phrases import UNKNOWN
from offbook.memory.thread.model import ThreadModel
from offbook.memory.thread.moves import END, Move
from offbook.memory.thread.network import Network
from offbook.memory.thread.ranker import MEASURES
from offbook.memory.traces import NONE, RecordedTraces
from offbook.norms.lexicon import ActionLexicon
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


def of_memory(memory: CollectiveMemory) -> Claims:
    yield from of_lexicon(memory.lexicon)
    yield from _of_traces(memory.traces, len(memory.lexicon))
    yield "words", UNKNOWN in memory.vocabulary and counts(memory.vocabulary.values())
    for library in memory.libraries:
        yield from _of_library(library, memory.traces)
    if memory.thread:
        yield from _of_thread(memory.thread, memory)


def of_lexicon(lexicon: ActionLexicon) -> Claims:
    entries = lexicon.entries
    yield "actions", between(0, (each.command for each in entries), len(lexicon.commands) - 1)
    named = (number for each in entries for number in (*each.preconditions, *each.effects))
    yield "actions", between(0, named, len(lexicon.assignments) - 1)
    yield "actions", counts(each.count for each in entries)


def _of_traces(traces: RecordedTraces, actions: int) -> Claims:
    steps, roles, lines = len(traces.role), len(traces.roles), len(traces.lines)
    tables = [(traces.role, roles), (traces.to, roles), (traces.action, actions)]
    for array, size in [*tables, (traces.line, lines), (traces.source, steps)]:
        yield "steps", indexes(array, size, steps, NONE)
    yield "steps", weights(traces.gap, steps, low=0, high=np.inf)
    yield "steps", weights(traces.weight, steps, low=0, high=1)
    yield "lines", len(traces.line_ids) == lines
    yield "sessions", indexes(traces.starts, steps, len(traces.sessions), 1)
    ends = traces.role[[*(traces.starts - 1), -1]]
    yield "sessions", rising(traces.starts) and bool((ends == NONE).all())


def _of_library(library: DialogueLibrary, traces: RecordedTraces) -> Claims:
    size, steps = len(library.steps), len(traces.role)
    yield "dialogues", indexes(library.steps, steps - 1, least=1)
    yield "dialogues", indexes(library.depth, steps, size)
    yield "dialogues", indexes(library.rows, library.first_row(None), size)
    for said in library.by_role.values():
        yield "utterances", weights(said.norms, len(said), low=TINY) and len(said) > 0
        yield "utterances", _is_index(said.words, len(said))
        yield "utterances", _is_index(said.signatures, len(said))


def _is_index(postings: Postings, rows: int) -> bool:
    return (
        indexes(postings.keys, 2**63)
        and indexes(postings.rows, rows)
        and indexes(postings.offsets, len(postings.rows) + 1, len(postings.keys) + 1)
    )


def _of_thread(model: ThreadModel, memory: CollectiveMemory) -> Claims:
    traces, moves = memory.traces, model.outcomes
    steps = len(traces.role)
    yield "moves", indexes(model.step_outcome, len(moves), steps, NONE)
    yield "moves", END in moves and len({*moves}) == len(moves)
    yield "moves", all(move == Move(*move).outcome for move in moves)
    taken = set(np.unique(model.step_outcome).tolist())
    yield "moves", all(number in taken for number, move in enumerate(moves) if move.verb)
    yield "lines", indexes(model.step_template, len(model.templates), steps, NONE)
    yield "lines", counts((each.uses for each in model.templates), 1)
    for seen in model.about.values():
        yield "topics", counts(seen.values()) and (not seen or any(seen.values()))
    yield "forecasts", _is_network(model.forecaster, 0, len(moves))
    yield "forecasts", _is_network(model.reranker, MEASURES, 1)
    for kinds in model.language.kinds.values():
        terms, groups = kinds.centroids.shape
        yield "kinds of line", weights(kinds.centroids, terms, len(kinds.kinds)) and groups > 0
        yield "kinds of line", between(0, kinds.terms.values(), terms - 1)
    for cue in (model.language.asking, *model.language.cues.values()):
        yield "cues", between(-MAX_WEIGHT, cue.values(), MAX_WEIGHT)
    yield "customs", between(0, model.customs.most.values(), MAX_COUNT)


def _is_network(network: Network, measures: int, outputs: int) -> bool:
    cues, hidden = len(network.cues), network.weights.shape[-1]
    return (
        weights(network.weights, cues + measures + 1, hidden)
        and weights(network.outputs, hidden + 1, outputs)
        and between(0, network.cues.values(), cues - 1)
    )

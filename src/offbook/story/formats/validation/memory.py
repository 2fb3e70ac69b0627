"""Claims on what was learned of recorded play."""

import numpy as np

from offbook.collective.dialogues import DialogueLibrary
from offbook.collective.matching import Postings
from offbook.collective.memory import CollectiveMemory
from offbook.collective.traces import NONE, RecordedTraces
from offbook.norms.lexicon import ActionLexicon
from offbook.story.formats.validation.claims import (
    TINY,
    Claims,
    between,
    counts,
    indexes,
    rising,
    weights,
)
from offbook.words.markers import UNKNOWN


def of_memory(memory: CollectiveMemory) -> Claims:
    yield from of_lexicon(memory.lexicon)
    yield from _of_traces(memory.traces, len(memory.lexicon))
    yield "words", UNKNOWN in memory.vocabulary and counts(memory.vocabulary.values())
    for library in memory.libraries:
        yield from _of_library(library, memory.traces)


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

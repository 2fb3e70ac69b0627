"""A withheld line still counts as an example, and is voiced by the nearest that may be said."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from offbook.arrays import positions_by
from offbook.collective.dialogues import DialogueLibrary
from offbook.collective.traces import NONE, RecordedTraces, Traces

# What decides between lines that share few words with the withheld one.
_SAME_PROMPT = 0.15
_SAME_CONTEXT = 0.1
_LEAST_WEIGHT = 0.1


def with_stand_ins(
    traces: Traces, library: DialogueLibrary, words: Mapping[int, set[int]]
) -> RecordedTraces:
    """Give each withheld step a line of the same role. `library` holds every utterance."""
    recorded = traces.recorded
    line, source, weight = recorded.line.copy(), recorded.source.copy(), recorded.weight.copy()
    prompts = np.where(library.depth > 0, np.roll(library.rows, 1), NONE)
    contexts = traces.command[traces.last_act[library.steps]]
    may_be_said = recorded.line[library.steps] != NONE
    for role, utterances in library.by_role.items():
        own = recorded.role[library.steps] == traces.roles[role]
        sayable = np.flatnonzero(own & may_be_said)
        if not len(sayable):
            continue
        sayable = sayable[np.unique(library.rows[sayable], return_index=True)[1]]
        rows = library.rows[sayable] - library.first_row(role)
        by_prompt, by_context = positions_by(prompts[sayable]), positions_by(contexts[sayable])
        nowhere = sayable[:0]
        for at in np.flatnonzero(own & ~may_be_said).tolist():
            step = library.steps.item(at)
            likeness = utterances.cosine(words[step])[rows]
            scores = likeness.copy()
            scores[by_prompt.get(prompts.item(at), nowhere)] += _SAME_PROMPT
            scores[by_context.get(contexts.item(at), nowhere)] += _SAME_CONTEXT
            best = scores.argmax()
            source[step] = library.steps[sayable[best]]
            line[step] = recorded.line[source[step]]
            weight[step] *= max(likeness[best], _LEAST_WEIGHT)
    return replace(recorded, line=line, source=source, weight=weight)

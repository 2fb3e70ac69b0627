"""The recorded lines that may be said, as templates."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from offbook.arrays import Ints
from offbook.memory.censor import Censor, line_id
from offbook.memory.thread.learn.lines import Line
from offbook.memory.thread.model import Template
from offbook.memory.thread.moves import Move
from offbook.memory.traces import NONE
from offbook.words.abuse import is_abusive


def fit_templates(
    moves: Sequence[Move], lines: Sequence[Line | None], censor: Censor
) -> tuple[list[Template], Ints]:
    """Given each step's move and line, return the templates, most used first, and each step's."""
    uses: dict[tuple[str, str], list[tuple[int, Line]]] = defaultdict(list)
    for step, line in enumerate(lines):
        if line and line.template:
            uses[line.role, line.template].append((step, line))
    may_name = cache(lambda words: censor.privacy.allows_line(words) and not is_abusive(words))
    templates: list[Template] = []
    numbers = np.full(len(lines), NONE, np.int32)
    for (role, recorded), said in sorted(uses.items(), key=lambda each: -len(each[1])):
        if not (text := censor.wording(role, recorded)):
            continue
        things = {
            line.bound.thing: line.worded if may_name(line.worded) else ""
            for _, line in reversed(said)
            if line.bound.thing
        }
        step, line = said[0]
        also = sorted({each.thing for each in line.bound.things} - {line.bound.thing})
        numbers[[step for step, _ in said]] = len(templates)
        id_ = line_id(role, recorded)
        templates.append(Template(id_, role, moves[step].kind, text, len(said), things, also))
    return templates, numbers

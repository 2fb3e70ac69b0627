"""The recorded lines that may be said, as templates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from offbook.arrays import Ints
from offbook.censor.censor import Censor, line_id
from offbook.collective.traces import NONE
from offbook.learned.model import Template
from offbook.moves.amounts import written
from offbook.moves.learn.lines import Line
from offbook.moves.move import Move
from offbook.words.abuse import is_abusive

_LISTED = 3  # other things in a line make it a list, which holds whatever has been asked for
_FIXED = 0.9  # of a wording's uses have the same number, if that is no scene's own


def fit_templates(
    moves: Sequence[Move], lines: Sequence[Line | None], censor: Censor
) -> tuple[list[Template], Ints]:
    """Given each step's move and line, return the templates, most used first, and each step's."""
    uses: dict[tuple[str, str], list[tuple[int, Line]]] = defaultdict(list)
    for step, line in enumerate(lines):
        if line and line.template:
            uses[line.role, line.template].append((step, line))
    may_name = cache(lambda words: censor.privacy.allows_line(words) and not is_abusive(words))
    varying = _varying(line for line in lines if line)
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
        also = also if len(also) < _LISTED else []
        numbers[[step for step, _ in said]] = len(templates)
        id_ = line_id(role, recorded)
        after = None
        if (role, *line.wording) in varying:
            lasts = (each.last for _, each in said)
            after = sorted({n for n in lasts if n < 0 or may_name(written(n))})
        kind = moves[step].kind
        templates.append(Template(id_, role, kind, text, len(said), things, also, after))
    return templates, numbers


def _varying(lines: Iterable[Line]) -> set[tuple[str, ...]]:
    """Return each role and wording whose number differs from scene to scene, for the same thing."""
    numbers: dict[tuple[tuple[str, ...], str], Counter[tuple[float, ...]]] = defaultdict(Counter)
    for line in lines:
        if own := tuple(each.found for each in line.bound.numbers):
            numbers[(line.role, *line.wording), line.bound.thing][own] += 1
    return {key for (key, _), seen in numbers.items() if max(seen.values()) < _FIXED * seen.total()}

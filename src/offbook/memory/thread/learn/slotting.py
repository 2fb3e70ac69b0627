"""Where recorded lines have slots, and where other logs might have put them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, product

from offbook.events import Session
from offbook.memory.censor import Censor, Slotting
from offbook.memory.thread.learn.language import fit_language
from offbook.memory.thread.learn.lines import Line, Lines
from offbook.memory.thread.learn.recordings import Recording, Walk
from offbook.memory.thread.learn.wording import template_of
from offbook.memory.thread.model import Language
from offbook.memory.thread.reading import held_values
from offbook.memory.thread.slots import THING, escape
from offbook.memory.twins import Form, filler_key
from offbook.words.phrases import Hit

_MOST_WAYS = 128  # to cut one line


def read_lines(
    sample: Sequence[Session],
    vocabulary: Mapping[str, int],
    censor: Censor,
    labels: Mapping[str, Sequence[str]],
    as_typed: bool,
) -> tuple[Language, list[tuple[Form, Line]], Censor]:
    """Learn as much as it takes to find the slots, and no ranking.

    Each line comes with the form in which it would be said, and the censor now knows its twins.
    """
    recordings = [Recording.of(session, 1) for session in sample]
    language, lines = fit_language(recordings, vocabulary, censor.privacy, labels, lambda _: ())
    said = [
        (Form(line.role, escape(line.text) if as_typed else line.template), line)
        for line in filter(None, chain(*lines))
    ]
    return language, said, censor.knowing(slotting_of(recordings, language, lines), as_typed)


def slotting_of(recordings: Sequence[Recording], language: Language, lines: Lines) -> Slotting:
    held = {
        (row.variable, row.value)
        for each in recordings
        for row in chain(each.opening, *(row.changes for row in each.rows))
        if row.variable and row.value
    }
    fillers = defaultdict(set)
    for slot, value in (*held, *((THING, name) for name in language.binding.names)):
        fillers[slot].add(filler_key(value))
    cuts = ((Form(x.role, escape(x.text)), x.template) for x in filter(None, chain(*lines)))
    return Slotting([*dict.fromkeys(cuts)], fillers, partial(_other_cuts, recordings, lines))


def _other_cuts(recordings: Sequence[Recording], lines: Lines) -> Iterator[tuple[Form, str]]:
    for recording, found in zip(recordings, lines, strict=True):
        walk = Walk(recording)
        for _, line in zip(walk, found, strict=True):
            if line:
                form = Form(line.role, escape(line.text))
                yield from ((form, template) for template in _cuts(line, walk))


def _cuts(line: Line, walk: Walk) -> Iterator[str]:
    """Yield a line with each choice of its thing and of the scene's values as slots."""
    bound = line.bound
    choices: list[list[Hit[str] | None]] = [
        [None, *(Hit(start, end, variable) for variable in variables)]
        for start, end, variables in held_values(bound.words, walk.values(bound.thing))
    ]
    things = dict.fromkeys(["", *(each.thing for each in bound.things)])
    for chosen in islice(product(*choices), _MOST_WAYS):
        for thing in things:
            named = [each for each in bound.things if each.thing == thing]
            cut = bound._replace(slots=[*filter(None, chosen)], things=named, thing=thing)
            if named or cut.slots:
                yield template_of(line.text, cut, walk.values)[0]

"""Where recorded lines have slots, and where other logs might have put them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, product

from offbook.censor.censor import Slotting
from offbook.censor.twins import Form, filler_key
from offbook.moves.amounts import OWN, THEIRS
from offbook.moves.binding import held_values
from offbook.moves.learn.games import Game
from offbook.moves.learn.lines import Line
from offbook.moves.learn.recordings import Walk
from offbook.moves.learn.wording import template_of
from offbook.moves.model import Language
from offbook.moves.slots import THING, escape
from offbook.words.phrases import Hit

_MOST_WAYS = 128  # to cut one line


def forms_of(games: Sequence[Game], as_typed: bool) -> list[tuple[Form, Line]]:
    """Return each recorded line, with the form in which it would be said."""
    return [
        (Form(line.role, escape(line.text) if as_typed else line.template), line)
        for line in _lines(games)
    ]


def slotting_of(games: Sequence[Game], language: Language) -> Slotting:
    recordings = [game.recording for game in games]
    held = {
        (row.variable, row.value)
        for each in recordings
        for row in chain(each.opening, *(row.changes for row in each.rows))
        if row.variable and row.value
    }
    fillers = defaultdict(set)
    for slot, value in (*held, *((THING, name) for name in language.binding.names)):
        fillers[slot].add(filler_key(value))
    numbers = {
        filler_key(" ".join(line.bound.words[start:end]))
        for line in _lines(games)
        for start, end, slot in line.bound.slots
        if slot in (THEIRS, OWN)
    }
    fillers.update(dict.fromkeys((THEIRS, OWN), numbers))
    cuts = ((Form(line.role, escape(line.text)), line.template) for line in _lines(games))
    return Slotting([*dict.fromkeys(cuts)], fillers, partial(_other_cuts, games))


def _lines(games: Sequence[Game]) -> Iterator[Line]:
    return (line for game in games for line in game.lines if line)


def _other_cuts(games: Sequence[Game]) -> Iterator[tuple[Form, str]]:
    for game in games:
        walk = Walk(game.recording)
        for _, line in zip(walk, game.lines, strict=True):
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

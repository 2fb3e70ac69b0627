"""Where a turn's words were written, and where those lines stand after later edits."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from msgspec.structs import replace

from offbook.build.decisions import LOCK
from offbook.errors import Place
from offbook.lore.ask.reply import QUOTED
from offbook.lore.model import Lore
from offbook.story.turn import Turn

Texts = Mapping[str, str]  # of a story's files, by name, as they were when it was built


class Origin(NamedTuple):
    heading: str
    words: str
    place: Place


def origins_of(lore: Lore, turn: Turn, texts: Texts, arrival: str, event: str) -> list[Origin]:
    """`arrival` is the place that the turn led to, and `event` what was chosen or sent, if any."""
    found = [*_answers(lore, turn, texts)]
    if (place := lore.places.get(arrival)) and place.rule.source:
        found.append(Origin("Place", place.name or arrival, place.rule.source))
    for name, each in lore.events.items():
        if each.rule.source and (name == event or (each.text and each.text in turn.note)):
            found.append(Origin("Event", each.label or name, each.rule.source))
    if (ending := lore.endings.get(turn.ending)) and ending.rule.source:
        found.append(Origin("Ending", turn.ending, ending.rule.source))
    return found


def _answers(lore: Lore, turn: Turn, texts: Texts) -> Iterator[Origin]:
    said = {(row.line_id or "").removesuffix(QUOTED) for row in turn.events if row.generated}
    lines = [line for line in lore.lines if line.id in said]
    for line in (line for line in lines if line.decision == "reworded"):
        lock, id_ = texts.get(LOCK, ""), re.escape(line.id)
        if table := re.search(rf"""(?m)^[^#\n]*?(?<![\w-])["']?{id_}["']?\s*[]=.]""", lock):
            place = Place(LOCK, lock.count("\n", 0, table.start()) + 1)
            yield Origin("Reworded", "You gave this question or answer its words.", place)
    told = said | {lore.sentences[line.sentence].id for line in lines}
    yield from (Origin("From lore", x.text, x.place) for x in lore.sentences if x.id in told)


def moved(place: Place, then: str, now: str) -> Place | None:
    """Return where a line of one text is in an edit of it, or None if it has been removed."""
    old, new, at = then.split("\n"), now.split("\n"), place.line - 1
    if then == now or not 0 <= at < len(old):
        return place
    for change, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if start <= at < end and change == "equal":
            return replace(place, line=place.line + first - start)
        if start <= at < end:  # it may have been reworded where it stood, or moved elsewhere
            for alike in get_close_matches(old[at], new[first:last], n=1, cutoff=0.5):
                return replace(place, line=new.index(alike, first) + 1)
    return replace(place, line=new.index(old[at]) + 1) if new.count(old[at]) == 1 else None

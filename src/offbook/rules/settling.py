"""Whether written rules have had the last word on a line, so that examples are not consulted."""

from collections.abc import Sequence

from offbook.rules.book import REFER_TO, STANDARD_FILE
from offbook.rules.line import Chunk
from offbook.rules.memory import Firing
from offbook.rules.understanding import Act
from offbook.words.readings import FILLER


def is_settled(chunks: Sequence[Chunk], acts: Sequence[Act], firings: Sequence[Firing]) -> bool:
    """A line is settled if it has no words, or if one of the story's own rules gave it an act.

    The standard library settles only a line whose every word it has read: it finds the
    greeting in "hi, a beer", but not the order. To name something settles nothing.
    """
    slots = [slot for chunk in chunks for slot in chunk.slots]
    meant = {act.act for act in acts}.difference(REFER_TO)
    if not meant:
        return not slots
    sources = [each for each in firings if any(name in meant for name, _ in each.asserted)]
    if any(each.rule.file != STANDARD_FILE for each in sources):
        return True
    read = 0
    for firing in sources:
        read |= firing.words()
    return all(read >> at & 1 or slot == FILLER for at, slot in enumerate(slots))

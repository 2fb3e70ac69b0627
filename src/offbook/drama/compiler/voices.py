"""The lines that stand in lore files, after `@says`, `@refuse` and `@admits`."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from offbook.drama.compiler import wording
from offbook.drama.compiler.ids import Ids
from offbook.drama.compiler.reader import Row, split_notes
from offbook.drama.compiler.statements import Statements
from offbook.drama.script import SPEAKER, Block, Line
from offbook.errors import Mistakes
from offbook.facts.language import ALWAYS
from offbook.lore.testimony import Written


def voice(
    key: str, written: Sequence[Written], parse: Statements, ids: Ids, mistakes: Mistakes
) -> Block:
    """Lines that have no condition are variants of one, so each can have its own tags and id."""
    lines: list[Line] = []
    ids.enter(key, ())
    for each in written:
        with mistakes.noting():
            own, *others = (parse.line(row, SPEAKER, row.text) for row in _rows(each))
            for other in others:  # the options at the end are for the whole line
                own = replace(other, id=own.id, variants=own.variants + other.variants)
            if lines and _is_plain(last := lines[-1]) and _is_plain(own):
                order = last.order if own.order == "shuffle" else own.order
                own = replace(lines.pop(), variants=last.variants + own.variants, order=order)
            lines.append(own)
    lines.sort(key=_is_plain)  # one that always holds would hide those after it
    place = written[0].place
    return Block(id=key, file=place.file, line=place.line, body=tuple(lines))


def _rows(written: Written) -> Iterator[Row]:
    """Yield a row for each variant. A tag belongs to the variant that it follows."""
    *variants, last = wording.variants(written.text)
    for text in variants:
        yield (row := split_notes(text, written.place))
        row.expect(())
    yield split_notes(last, written.place)


def _is_plain(line: Line) -> bool:
    return line.when == ALWAYS and not line.once

"""examples.csv: reading it, and adding rows without touching those that are there."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from io import StringIO
from pathlib import Path

from msgspec.structs import replace

from offbook.errors import OffbookError, Place
from offbook.files import replacing
from offbook.hearing.taught.model import Sample
from offbook.logs.columns import Table
from offbook.logs.tables import read_table
from offbook.rules.understander import MAX_LENGTH
from offbook.words.tokens import plain_words

EXAMPLES = "examples.csv"


def examples_table(path: Path) -> Table:
    """Return the file's cells. Its column of acts may be headed as other tools head it."""
    return read_table(path, ("text", "act"), ("beat",), {"act": ("intent", "label", "category")})


def read_examples(path: Path) -> list[Sample]:
    """Return the rows. An act that is written in several letter cases takes the commonest."""
    table = examples_table(path)
    spellings = Counter(" ".join(act.split()) for act in table.column("act"))
    names = {name.casefold(): name for name, _ in reversed(spellings.most_common())}
    samples = []
    for line, row in table:
        text, act = _as_typed(row["text"]), names[" ".join(row["act"].split()).casefold()]
        place = Place(str(path), line)
        if len(text) > MAX_LENGTH:
            cause = f"the example is over {MAX_LENGTH} characters long"
            raise OffbookError("too-long", cause, "Write it as a player would type it.", place)
        if plain_words(text):
            beats = tuple(row.get("beat", "").replace(",", " ").split())
            samples.append(Sample(text, act, line, beats))
        elif act:
            cause = f'this example of "{act}" has no words'
            raise OffbookError("empty-example", cause, "Write a line, or delete the row.", place)
    if not any(sample.act for sample in samples):
        repair = "Under the header `text,act`, add rows like: a beer please,Order"
        raise OffbookError("no-examples", "no example has an act", repair, Place(str(path)))
    return samples


def named_alike(samples: Sequence[Sample], ruled: Iterable[str]) -> list[Sample]:
    """Make one act of `Greet` and `DAGreet`, named as the rules name it, or the first example."""
    written = [*ruled, *(sample.act for sample in samples)]
    names = {name.removeprefix("DA") or name: name for name in reversed(written)}
    return [replace(each, act=names[each.act.removeprefix("DA") or each.act]) for each in samples]


def add_examples(path: Path, samples: Iterable[Sample]) -> int:
    """Append those that the file lacks, in its own layout, and return how many that was."""
    before = path.read_bytes() if path.exists() else b""
    if not before.strip():
        before, separator, header, known = b"text,act\n", ",", ["text", "act"], set()
    else:
        table = examples_table(path)
        known = {tuple(plain_words(text)) for text in table.column("text")}
        separator, header = table.separator, list(table.headings)
    ending = "\r\n" if b"\r\n" in before else "\n"
    added = StringIO()
    writer = csv.writer(added, delimiter=separator, lineterminator=ending)
    fresh = {tuple(plain_words(sample.text)): sample for sample in samples}
    rows = [sample for words, sample in fresh.items() if words not in known]
    for sample in rows:
        cells = {"text": _as_text(sample.text), "act": sample.act, "beat": " ".join(sample.beats)}
        writer.writerow([cells.get(name, "") for name in header])
    if rows:
        gap = "" if before.endswith((b"\n", b"\r")) else ending
        with replacing(path) as scratch:
            scratch.write_bytes(before + (gap + added.getvalue()).encode())
    return len(rows)


def _as_text(text: str) -> str:
    """Keep a spreadsheet from running a line or making it a number."""
    text = " ".join(text.split())
    return text if text[0].isalpha() else f"'{text}"


def _as_typed(cell: str) -> str:
    """Take off the apostrophe that `_as_text` puts on."""
    text = cell.strip()
    return text if text[1:2].isalpha() else text.removeprefix("'")

"""The names in examples.csv, in transcripts and in translations."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from offbook.drama.compiler.reader import NAME
from offbook.errors import OffbookError
from offbook.facts.store import STORY
from offbook.hearing.teach import examples
from offbook.lsp.excerpt import Excerpt
from offbook.lsp.mentions import ATOM, Kind, Mention, Reading, Slot, as_act

_COMMAND = re.compile(r"^>[ \t]*/(send|set|enter)[ \t]+(\S+)(.*)", re.M | re.I)
_SIGNAL = re.compile(r"^[ \t]*! \w+\((.*)\)", re.M)
_VALUE = Slot(("thing", "word"), ("thing",))
_ID = re.compile(rf"\b(thing|token|secret):({NAME})")
_BY_ID: dict[str, Kind] = {"thing": "thing", "token": "token", "secret": "secret"}


def read_examples(text: Excerpt, found: Reading) -> None:
    try:
        with TemporaryDirectory() as folder:  # the reader takes a file, and this may be unsaved
            (path := Path(folder, examples.EXAMPLES)).write_bytes(text.text.encode())
            table, samples = examples.examples_table(path), examples.read_examples(path)
    except OffbookError:
        found.doubt(text)
        return
    starts = [0, *(line.end() for line in re.finditer("\n", text.text))]
    cell = re.compile(rf' *(?:"(?:[^"]|"")*")?[^{re.escape(table.separator)}\n]*')
    for sample in (each for each in samples if each.act or each.beats):
        cells, at = {}, starts[sample.line - 1]
        for heading in table.headings:
            if (own := cell.match(text.text, at)) is None:
                break
            cells[heading], at = text.group(own), own.end() + 1
            if text.text[at - 1 : at] != table.separator:
                break
        act = next(cells.get("act", text[:0]).all(r'[^\s"](?:[^"]*[^\s"])?'), text[:0])
        if act.text.casefold().split() != sample.act.casefold().split():
            found.doubt(text[starts[sample.line - 1] : at])
        elif act:
            found.mentions.append(as_act(Mention(sample.act, *act.span, Slot.of("act"), "sets")))
        for beat in cells.get("beat", text[:0]).all(r'[^\s,"]+'):
            found.add(beat, Slot.of("beat"))


def read_transcript(text: Excerpt, found: Reading) -> None:
    for command in _COMMAND.finditer(text.text):
        name = text.group(command, 2)
        if command[1].lower() == "set":
            *owners, variable = [*name.all(r"[^.]+")] or [name]
            whose = owners[-1].text if owners and owners[-1].text != STORY else ""
            found.add(owners[0] if whose else text[:0], ATOM)
            slot = Slot.of("variable")
            found.mentions.append(Mention(variable.text, *variable.span, slot, owner=whose))
        else:
            found.add(name, Slot.of("event" if command[1].lower() == "send" else "beat"))
        for value in text.group(command, 3).all(NAME):
            found.add(value, _VALUE)
    for signal in _SIGNAL.finditer(text.text):
        for value in text.group(signal, 1).all(r"[^,]+"):
            found.add(value.strip(), _VALUE)


def read_translation(text: Excerpt, found: Reading) -> None:
    """The words of a thing, a token or a secret are translated under an id made of its name."""
    for id_ in _ID.finditer(text.text):
        found.add(text.group(id_, 2), Slot.of(_BY_ID[id_[1]]))

"""Logs as XES (IEEE 1849), the XML of process mining. A trace is a session, an event an act."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import BinaryIO
from xml.parsers import expat

from offbook.errors import OffbookError, Place
from offbook.logs import limits
from offbook.logs.columns import Row, Table, column_name, tables_of
from offbook.logs.formats import COLUMNS, chunks, stem
from offbook.logs.mapping import Columns

XES = "XES"
_NAME = "concept:name"
_SOURCES = {  # the first attribute that an event has is the one that is read
    "time": ("time:timestamp",),
    "role": ("role", "org:role", "org:resource", "org:group"),
    "verb": ("verb", _NAME),
    **{name: (name,) for name in ("text", "object", "target", "player")},
}
_ANYONE = "actor"  # the role of an event that names none


@dataclass
class _Trace:
    start: int  # in bytes
    end: int = 0  # where the next tag opens
    id: str = ""
    attributes: Row = field(default_factory=dict)
    events: list[tuple[int, Row]] = field(default_factory=list)


def read_xes(path: Path, columns: Columns) -> Iterator[Table]:
    rows = (
        (line, _row(trace, event, columns))
        for trace in _Parser(path).traces()
        for line, event in _once_each(trace.events)
    )
    return tables_of(path, rows, COLUMNS, XES)


def copy_without(path: Path, sessions: Collection[str], columns: Columns, target: BinaryIO) -> None:
    """Write a file less the traces that have an event in one of some sessions."""
    cuts = [
        (trace.start, trace.end)
        for trace in _Parser(path).traces()
        if any(_row(trace, x, columns)["session"].strip() in sessions for _, x in trace.events)
    ]
    done = 0
    for chunk in chunks(path):
        kept = bytearray(chunk)
        for start, end in reversed(cuts):
            del kept[max(start - done, 0) : max(end - done, 0)]
        target.write(kept)
        done += len(chunk)


def _row(trace: _Trace, event: Row, columns: Columns) -> Row:
    cells = {f"case:{key}": value for key, value in trace.attributes.items()} | event
    row = {name: next(filter(None, map(cells.get, keys)), "") for name, keys in _SOURCES.items()}
    if "org:role" in cells:  # else the resource is the role, and may be no person
        row["player"] = row["player"] or cells.get("org:resource", "")
    if cells.get("kind") in ("say", "act", "state"):  # an Offbook log that was converted
        row |= {name: cells.get(name, "") for name in COLUMNS if name != "time"}
    row["session"] = trace.id
    row |= {ours: cells[theirs] for ours, theirs in columns.items() if theirs in cells}
    row["role"] = row["role"] or ("" if row.get("kind") == "state" else _ANYONE)
    if not row.get("kind"):
        row |= {"kind": "say", "verb": ""} if row["text"] else {"kind": "act"}
    return row


def _once_each(events: list[tuple[int, Row]]) -> list[tuple[int, Row]]:
    """An activity may be logged as it is scheduled, started and completed. It counts at its end."""

    def stage(event: Row) -> str:
        return event.get("lifecycle:transition", "complete").lower()

    last = {event.get(_NAME): stage(event) for _, event in events}
    last |= {event.get(_NAME): "complete" for _, event in events if stage(event) == "complete"}
    return [(line, event) for line, event in events if stage(event) == last[event.get(_NAME)]]


class _Parser:
    def __init__(self, path: Path) -> None:
        self._path, self._uses = path, Counter[str]()
        self._open: list[str] = []
        self._traces: list[_Trace] = []
        self._last_tag = 0
        self._expat = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = self._refuse_doctype

    def traces(self) -> Iterator[_Trace]:
        done = 0
        for chunk in chain(chunks(self._path), [b""]):
            try:
                self._expat.Parse(chunk, not chunk)
            except (expat.ExpatError, LookupError, ValueError) as error:  # the last two: encodings
                raise self._fault(f"the file is not XML: {error}") from None
            if (done := done + len(chunk)) - self._last_tag > limits.MAX_ROW:
                raise limits.long_row(self._place())
            yield from (trace for trace in self._traces if trace.end)
            self._traces = [trace for trace in self._traces if not trace.end]

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._note_tag()
        self._open.append(tag.rpartition(":")[2])
        key, value = column_name(attributes.get("key", "")), attributes.get("value", "")
        match self._open:
            case [root] if root != "log":
                raise self._fault(f"the file holds <{root[:60]}>, where XES has <log>")
            case [*_, "float"] if value.lower() == "nan":
                pass  # how a data frame's missing cell is written
            case [_, "trace"]:
                self._traces.append(_Trace(self._last_tag))
            case [_, "trace", "event"]:
                trace = self._traces[-1]
                trace.events.append((self._expat.CurrentLineNumber, {}))
                if len(trace.events) > limits.MAX_SESSION_ROWS:
                    raise limits.long_session(trace.attributes.get(_NAME, ""), self._place())
            case [_, "trace", _]:
                self._traces[-1].attributes[key] = value
            case [_, "trace", "event", _]:
                self._traces[-1].events[-1][1][key] = value

    def _end(self, _: str) -> None:
        self._note_tag()
        if self._open.pop() == "trace" and len(self._open) == 1:
            trace = self._traces[-1]
            name = trace.attributes.get(_NAME, "").strip() or stem(self._path)
            self._uses[name] += 1  # two traces are two sessions, even under one name
            trace.id = name if self._uses[name] == 1 else f"{name}:{self._uses[name]}"

    def _note_tag(self) -> None:
        self._last_tag = self._expat.CurrentByteIndex
        if self._traces and (trace := self._traces[-1]).id and not trace.end:
            trace.end = self._last_tag

    def _refuse_doctype(self, *_: object) -> None:
        raise self._fault("the file has a DOCTYPE, which XES does not use")

    def _place(self) -> Place:
        return Place(str(self._path), self._expat.CurrentLineNumber)

    def _fault(self, cause: str) -> OffbookError:
        repair = "Export it again as XES, or give it the extension of its real format."
        return OffbookError("bad-xes", cause, repair, self._place())

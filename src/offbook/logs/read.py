"""Reading log files and folders as sessions."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from offbook.events import Event, Session


def read_sessions(paths: Iterable[str | Path]) -> Iterator[Session]:
    """Yield the sessions of the given files and folders, in order of first appearance."""
    for path in map(Path, paths):
        for file in sorted(path.rglob("*.jsonl*")) if path.is_dir() else [path]:
            data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
            sessions: dict[str, list[Event]] = {}
            for event in msgspec.json.Decoder(Event).decode_lines(data):
                sessions.setdefault(event.session or "", []).append(event)
            yield from (Session(name, events) for name, events in sessions.items())

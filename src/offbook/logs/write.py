"""Writing events as a log file."""

import gzip
from collections.abc import Iterable
from pathlib import Path

import msgspec

from offbook.errors import OffbookError, Place
from offbook.events import Event
from offbook.files import replacing


def check_log_name(path: Path) -> None:
    """Refuse a name whose extension is no log format."""
    if not path.name.endswith((".jsonl", ".jsonl.gz")):
        raise OffbookError("log-format", "not a log's name", "Use .jsonl.", Place(str(path)))


def write_log(path: Path, events: Iterable[Event]) -> None:
    """Replace `path` with a log of `events`, in the format that its extension names."""
    check_log_name(path)
    data = msgspec.json.Encoder().encode_lines(events)
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)

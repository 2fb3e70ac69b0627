"""Reading log files and folders as sessions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from offbook.errors import OffbookError
from offbook.events import Session
from offbook.files import refuse_merge_marks
from offbook.logs.chats import layout_of, read_chat
from offbook.logs.columns import Table
from offbook.logs.delimited import read_delimited
from offbook.logs.folders import Names, Paths, log_files
from offbook.logs.formats import READABLE, log_format, text_lines
from offbook.logs.gather import WHOLE, Share, gathered
from offbook.logs.jsonl import read_json, read_jsonl
from offbook.logs.layouts import export_with, is_speech
from offbook.logs.mapping import Columns, checked, guess, unused
from offbook.logs.rows import sessions_of
from offbook.logs.silences import split
from offbook.logs.survey import Survey
from offbook.logs.transcript import read_transcript
from offbook.logs.xes import read_xes

__all__ = ["log_files", "manner_of", "read_file", "read_rows", "read_sessions", "session_ids"]


def read_sessions(
    paths: Paths,
    columns: Columns | None = None,
    progress: Callable[[str], None] | None = None,
) -> Iterator[Session]:
    """Yield the sessions of the given files and folders, in order of first appearance.

    A file may be larger than memory. An id that an earlier file used gets the later file's name in
    front, as in `tuesday.csv:1`, so no two sessions share an id. `columns` gives other people's
    headings, as in `{"role": "speaker"}`.
    """
    columns, files = checked(columns), log_files(paths)
    names = Names(files)
    for path in files:
        yield from read_file(path, columns, partial(names.claim, path), progress=progress)


def read_file(
    path: Path,
    columns: Columns,
    claim: Callable[[Iterable[str]], Mapping[str, str]],
    share: Share = WHOLE,
    progress: Callable[[str], None] | None = None,
) -> Iterator[Session]:
    """Yield a share of one file's sessions. `claim` is given all its ids, and renames some."""
    survey = Survey(path, columns)
    ids: dict[str, None] = {}

    def tables() -> Iterator[Table]:
        for table in read_rows(path, columns):
            ids.update(session_ids(table))
            if progress:
                progress(f"Reading {path.name}: {survey.rows + len(table):,} rows")
            yield table

    renamed = None
    for table in gathered(tables(), survey, share):
        renamed = claim(ids) if renamed is None else renamed
        for name, events in sessions_of(table, survey).items():
            if name in renamed:
                events = [replace(event, session=renamed[name]) for event in events]
            yield Session(renamed.get(name, name), events).with_origin(survey.origins.of(name))


def session_ids(table: Table) -> dict[str, None]:
    return dict.fromkeys(map(str.strip, dict.fromkeys(table.column("session"))))


def read_rows(path: Path, columns: Columns) -> Iterator[Table]:
    """Yield a log file's cells as text, some rows at a time, in the file's own order."""
    # A transcript would take merge marks for speech. In the others, they break a row.
    if (form := log_format(path, READABLE)) == "text":
        refuse_merge_marks(path, text_lines(path))
    try:
        first, tables = _opened(path, columns)
        if first and _is_undivided(first, columns):
            tables = split(path, partial(_tables, path, columns), columns.get("time", ""))
        yield from tables
    except OffbookError as error:
        if form not in ("parquet", "xes") and not error.code.startswith("too-"):
            refuse_merge_marks(path, text_lines(path))
        raise


class Manner(NamedTuple):
    """How a file is read."""

    layout: str  # "" for a plain table
    is_split: bool  # at its silences


def manner_of(path: Path, columns: Columns) -> Manner:
    first, _ = _opened(path, columns)
    if not first:
        return Manner("", False)
    return Manner(first.layout, _is_undivided(first, columns) and any(first.column("time")))


def _opened(path: Path, columns: Columns) -> tuple[Table | None, Iterator[Table]]:
    """Return a file's first table that has rows, and all of them from that one on."""
    tables = _tables(path, columns)
    first = next(filter(None, tables), None)
    return first, chain([first] if first else [], tables)


def _is_undivided(table: Table, columns: Columns) -> bool:
    """Whether a file names no sessions, as against naming them under a heading not yet mapped."""
    if "session" in table.columns:
        return False
    spare = unused(table.headings, columns)[:100]
    return bool(table.layout) or ("time" in table.columns and not guess("session", spare, columns))


def _tables(path: Path, columns: Columns) -> Iterator[Table]:
    for table in _as_stored(path, columns):
        if export := export_with(table.headings):
            said = [n for n, text in enumerate(table.column("text")) if is_speech(text, export)]
            table = replace(table.only(said), layout=export.name)
        yield table


def _as_stored(path: Path, columns: Columns) -> Iterator[Table]:
    match log_format(path, READABLE):
        case "jsonl":
            return read_jsonl(path, columns)
        case "json":
            return read_json(path, columns)
        case "text":
            layout = layout_of(path)
            return read_chat(path, layout) if layout else read_transcript(path)
        case "xes":
            return read_xes(path, columns)
        case "parquet":
            from offbook.logs.parquet import read_parquet

            return read_parquet(path, columns)
        case _:
            return read_delimited(path, columns)

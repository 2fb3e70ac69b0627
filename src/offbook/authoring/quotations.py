"""Taking a forgotten player's words out of the story's files that quote learned lines."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import polib

from offbook.authoring.own_words import OwnWords, is_learned_id
from offbook.authoring.sheets import change_rows
from offbook.build.decisions import LOCK, read_decisions, record_decision
from offbook.errors import Diagnostic, OffbookError, Place
from offbook.files import is_litter, read_text, write_files
from offbook.logs.tables import read_table
from offbook.story.locales.model import LOCALES

_NUMBER = re.compile(r"\d[\d.,]*(e\+?\d+)?", re.I)  # what a spreadsheet may make of a learned id
_KIND = re.compile(rb', of the kind (""?)([^"\n]+)\1')  # CSV doubles the quotes
_COPY = re.compile(r"\.(csv|tsv|pot?|jsonl?|ndjson|txt|lock)\b", re.I)
_TELLING = 3  # words, in a line that another file would not have by chance
_PO_ENTRY = re.compile(r"(?:[^\n]*\S[^\n]*(?:\n|\Z))+(?:[ \t\r]*\n)*")


def quoting_files(folder: Path) -> list[Path]:
    """Return the story's lock, and its translations."""
    found = [
        path
        for path in sorted(folder.glob(f"{LOCALES}/**/*"))
        if path.suffix.lower() in (".csv", ".tsv", ".po", ".pot") and not is_litter(path.name)
    ]
    return [path for path in (folder / LOCK, *found) if path.is_file()]


def unquote(path: Path, words: OwnWords) -> None:
    """Remove the decisions or the translations that are of their lines. The rest stays as it is."""
    if path.name == LOCK:
        ids = words.line_ids
        for id_, decision in read_decisions(path.parent).items():
            if words.are_in(decision.was) if decision.was else decision.say and id_ in ids:
                record_decision(path.parent, id_, None)
        return
    if path.suffix.lower() in (".po", ".pot"):
        _unquote_po(path, words)
    else:
        table, ids = read_table(path, ("id", "translation")), words.line_ids
        cells = ((n, row["id"], row.get("text", ""), row.get("was", "")) for n, row in table)
        if gone := {line for line, *row in cells if _is_theirs(words, ids, *row)}:
            change_rows(table, gone)
    _unquote_kinds(path, words)


def lines_with(path: Path, words: OwnWords, least: int = 1) -> list[int]:
    """Return which lines of a file have one of theirs. It need not parse, or be UTF-8."""
    with suppress(OSError):
        text = path.read_bytes().replace(b"\0", b"").decode(errors="replace")
        theirs = [each for each in map(_letters, words.texts) if len(each.split()) >= least]
        lines = enumerate(map(_letters, text.split("\n")), 1)
        return [number for number, line in lines if any(each in line for each in theirs)]
    return [0]


def in_transcripts(folder: Path, words: OwnWords) -> Iterator[Diagnostic]:
    """A transcript is the author's own test, so it is pointed out and not changed."""
    for path in sorted(folder.glob("tests/*.transcript")):
        with suppress(OffbookError):
            for number, line in enumerate(read_text(path).split("\n"), 1):
                if not line.startswith(">") and words.is_line(line.partition(": ")[2]):
                    cause = "a character says one of the player's lines here"
                    repair = "If it was learned from them, run `offbook test --update`."
                    place = Place(str(path), number)
                    yield Diagnostic("not-all-deleted", cause, repair, place, "warning")


def in_copies(folder: Path, words: OwnWords, logs: Collection[Path]) -> Iterator[Diagnostic]:
    """Backups and exports in the story's folder are no part of it, and are only pointed out."""
    own = {*logs, *quoting_files(folder)}
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(root, name) for name in sorted(names) if _COPY.search(name)):
            if path not in own and (lines := lines_with(path, words, _TELLING)) and lines[0]:
                cause, place = "this has one of the player's lines", Place(str(path), lines[0])
                repair = "If it is a backup or an export, delete it."
                yield Diagnostic("not-all-deleted", cause, repair, place, "warning")


def _is_theirs(words: OwnWords, ids: set[str], id_: str, text: str, was: str) -> bool:
    id_ = id_.strip().lstrip("'")
    if id_.startswith("value:"):
        return words.is_value(text) or words.is_value(was)
    if is_learned_id(id_) or (_NUMBER.fullmatch(id_) and len(id_) != 10):
        return id_ in ids or words.are_in(text) or words.are_in(was)
    return words.is_line(was)  # an export may have handed their row on to a written line like it


def _unquote_kinds(path: Path, words: OwnWords) -> None:
    """A learned row's context names its kind by one of the kind's lines, which may be theirs."""
    before = path.read_bytes()
    after = _KIND.sub(
        lambda x: b"" if words.are_in(x[2].decode(errors="replace")) else x[0], before
    )
    if after != before:
        write_files({path: after})


def _unquote_po(path: Path, words: OwnWords) -> None:
    read_text(path)  # refuses what is not UTF-8
    before, ids = path.read_bytes(), words.line_ids

    def is_kept(entry: polib.POEntry) -> bool:
        texts = entry.msgctxt or "", entry.msgid, entry.previous_msgid or ""
        return not _is_theirs(words, ids, *texts)

    def kept(found: re.Match[str]) -> str:
        try:
            entries = polib.pofile(found[0].replace("\r\n", "\n"), encoding="utf-8", wrapwidth=0)
        except (OSError, ValueError, IndexError, KeyError):
            place = Place(str(path), found.string.count("\n", 0, found.start()) + 1)
            raise OffbookError("bad-po", "this entry cannot be read", place=place) from None
        if all(map(is_kept, entries)):
            return found[0]
        return "".join(f"{entry}\n" for entry in entries if is_kept(entry))

    mark = BOM_UTF8 * before.startswith(BOM_UTF8)
    if (after := mark + _PO_ENTRY.sub(kept, before.decode("utf-8-sig")).encode()) != before:
        write_files({path: after})


def _letters(text: str) -> str:
    words = re.findall(r"\w+", text.casefold())
    return f" {' '.join(words)} " if words else ""

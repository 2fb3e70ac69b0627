"""Translations as gettext PO files. A line's id is its `msgctxt`."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
from msgspec.structs import replace

from offbook.errors import OffbookError, Place
from offbook.files import read_text
from offbook.story.locales.model import LOCALES
from offbook.story.locales.rows import File, Pair, Row, marked

_COMMENT = "#"  # in a file's settings and a row's notes: the translator's comment
_FLAGS = "#,"  # in the same two places: the flags, less a row's fuzzy
_FUZZY = "fuzzy"
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{2}|\\['a])+)|\\.")
_STRING = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(rf"(?:#~\s*)?(?:(?:msgctxt|msgid|msgstr)\s+)?{_STRING}|#(?!~\s*[^|\s]).*|")
_REPAIR = r'Write msgctxt, msgid and msgstr, each with a text in "quotes". Inside one, write \".'


def read_po(path: Path) -> File:
    lines = [
        _for_polib(line, Place(str(path), number, source=line[:200]))
        for number, line in enumerate(read_text(path).split("\n"), 1)
    ]
    try:
        # Given a string, polib would also end a line at U+2028 and the like.
        with TemporaryDirectory() as folder:
            (plain := Path(folder, "plain.po")).write_bytes("\n".join(lines).encode())
            catalogue = polib.pofile(str(plain), encoding="utf-8")
    except (OSError, IndexError, KeyError) as error:
        line_ = re.search(r"\(line (\d+)\)", str(error))
        raise _unreadable(Place(str(path), int(line_[1]) if line_ else 0)) from None
    kept = {_COMMENT: catalogue.header, _FLAGS: _FUZZY * bool(catalogue.metadata_is_fuzzy)}
    return File([*map(_row, catalogue)], {**catalogue.metadata, **kept})


def encode_po(path: Path, pairs: Sequence[Pair], obsolete: Sequence[Row], old: File) -> bytes:
    # Unwrapped, so that a line is one line of a diff.
    catalogue = polib.POFile(wrapwidth=0)
    language = {"Language": path.stem} if path.parent.name == LOCALES else {}
    catalogue.metadata = {**language, "MIME-Version": "1.0", **old.settings}
    catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    catalogue.metadata["Content-Transfer-Encoding"] = "8bit"
    catalogue.header = catalogue.metadata.pop(_COMMENT, "")
    catalogue.metadata_is_fuzzy = bool(catalogue.metadata.pop(_FLAGS, ""))
    catalogue.extend(map(_entry, pairs))
    for row in obsolete:
        gone = polib.POEntry(msgctxt=row.id, msgid=row.source or row.id, obsolete=True)
        catalogue.append(_translated(gone, row, row.is_doubted))
    return str(catalogue).encode()


def _for_polib(line: str, place: Place) -> str:
    """Return a line with the escapes that polib does not know written out."""
    # polib would take a text with no closing quote, and silently drop its last letter.
    if not _LINE.fullmatch(line.strip()):
        raise _unreadable(place)

    def written_out(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        try:
            text = codecs.decode(found[1], "unicode_escape").encode("latin-1").decode()
        except UnicodeError:
            cause = f"{found[1]} is not a character in UTF-8"
            raise OffbookError("bad-po", cause, "Write the character itself.", place) from None
        return str(polib.escape(text))

    is_comment = line.lstrip().startswith("#") and not line.lstrip().startswith(("#~", "#|"))
    return line if is_comment else _ESCAPE.sub(written_out, line)


def _row(entry: polib.POEntry) -> Row:
    was = entry.previous_msgid or ""
    row = marked(entry.msgctxt or "", entry.msgid, was, entry.msgstr, entry.fuzzy)
    flags = ", ".join(flag for flag in entry.flags if flag != _FUZZY)
    notes = {name: text for name, text in ((_COMMENT, entry.tcomment), (_FLAGS, flags)) if text}
    return replace(row, line=entry.linenum or 0, is_obsolete=bool(entry.obsolete), notes=notes)


def _entry(pair: Pair) -> polib.POEntry:
    entry, row = pair
    about = {
        "speaker": ", ".join(entry.speakers),
        "kind": entry.kind,
        "line_id": entry.line_id if entry.line_id != entry.id else "",
        "same_as": entry.same_as,
        "slots": " ".join(f"{{{slot}}}" for slot in entry.slots),
        "context": " ".join(entry.context.split()),
    }
    place = entry.place
    made = polib.POEntry(
        msgctxt=entry.id,
        msgid=entry.text,
        comment="\n".join(f"{name}: {text}" for name, text in about.items() if text),
        occurrences=[(place.file, str(place.line))] if place else [],
    )
    if row and pair.is_stale and row.source != entry.text:
        made.previous_msgid = row.source
    return _translated(made, row, pair.is_stale) if row else made


def _translated(entry: polib.POEntry, row: Row, is_stale: bool) -> polib.POEntry:
    entry.msgstr, entry.tcomment = row.translation, row.notes.get(_COMMENT, "")
    entry.flags = [_FUZZY] * is_stale + [*filter(None, row.notes.get(_FLAGS, "").split(", "))]
    return entry


def _unreadable(place: Place) -> OffbookError:
    return OffbookError("bad-po", "this line is not part of a plain PO entry", _REPAIR, place)

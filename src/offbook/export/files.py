"""Writing an export, without losing anything that its file held."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from offbook.build.lasting import LOCK, encode_lock
from offbook.errors import OffbookError, Place
from offbook.export.dialogue import program_of
from offbook.export.ink import to_ink
from offbook.export.program import MARK, prefix_of
from offbook.export.yarn import to_yarn
from offbook.files import write_files
from offbook.locks import locking
from offbook.story.locales.build import phrase_key, read_translations
from offbook.story.locales.catalogue import catalogue
from offbook.story.locales.model import nearest_locale
from offbook.story.locales.plurals import plurals_of
from offbook.story.locales.po import encode_po
from offbook.story.locales.rows import File, Pair, Row, match
from offbook.story.locales.sheet import encode_sheet
from offbook.story.story import Story

Format = Literal["ink", "yarn", "csv", "po"]

_SUFFIXES = {"ink": (".ink",), "yarn": (".yarn",), "csv": (".csv", ".tsv"), "po": (".po", ".pot")}


class Exported(NamedTuple):
    path: Path
    summary: str
    left_out: tuple[str, ...] = ()  # what the format cannot carry


@locking()
def export(
    story: Story,
    to: Format,
    path: str | Path,
    *,
    folder: Path | None = None,
    locale: str = "",
    standalone: bool = False,
) -> Exported:
    """Write a story in a format, to a file or into a folder.

    Given the story's own `folder`, its lines' ids are recorded there. `locale` fills a table's
    empty translations from one that the story has. ink and Yarn are written to be a part of
    another project, unless `standalone`.
    """
    is_folder, path = str(path).endswith(("/", os.sep)), Path(path)
    if is_folder or path.is_dir():
        path /= f"{locale or 'story'}.{to}"
    if any(path.suffix.lower() in own for form, own in _SUFFIXES.items() if form != to):
        cause = f"the name ends in {path.suffix}, but the format is {to}"
        raise OffbookError("bad-name", cause, f"End it in .{to}.", Place(str(path)))
    if to in ("csv", "po"):
        return _lines(story, to, path, folder, locale)
    if locale:
        cause = f"--locale is for csv and po, and {to} is written in the story's own words"
        raise OffbookError("bad-call", cause, "Leave it out.")
    return _menus(story, to, path, "" if standalone else prefix_of(path.stem))


def _menus(story: Story, to: Format, path: Path, prefix: str) -> Exported:
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if MARK.encode() not in file.readline(200):
                cause = "the file exists, and is not an export"
                raise OffbookError("would-overwrite", cause, "Name a new file.", Place(str(path)))
    program = program_of(story)
    write_files({path: (to_ink if to == "ink" else to_yarn)(program, prefix).encode()})
    summary = f"nodes: {len(program.nodes)}, first: {prefix}{next(iter(program.nodes))}"
    return Exported(path, summary, tuple(program.left_out))


def _lines(story: Story, to: Format, path: Path, folder: Path | None, locale: str) -> Exported:
    old = read_translations(path, to) if path.is_file() else File()
    pairs, obsolete = match(catalogue(story, plurals_of(locale or path.stem)), old.rows)
    if locale := nearest_locale(locale, story.locales):
        phrases = story.built.locales[locale].phrases
        known = {(p.line_id, p.source, p.form): p.text for p in phrases}
        pairs = [_filled(pair, known) for pair in pairs]
    files = {path: (encode_po if to == "po" else encode_sheet)(path, pairs, obsolete, old)}
    if folder and story.built.script.player:
        files[folder / LOCK] = encode_lock(folder, story.built.script)
    write_files(files)
    stale = sum(pair.is_stale for pair in pairs)
    done = sum(bool(pair.row and pair.row.is_translated) for pair in pairs) - stale
    counts = {"lines": len(pairs), "translated": done, "stale": stale, "obsolete": len(obsolete)}
    return Exported(path, ", ".join(f"{name}: {count}" for name, count in counts.items()))


def _filled(pair: Pair, known: dict[tuple[str, str, str], str]) -> Pair:
    entry, row = pair
    text = known.get((phrase_key(entry), entry.text, entry.form))
    if not text or (row and row.is_translated):
        return pair
    filled = Row(entry.id, entry.text, text)
    return Pair(entry, replace(filled, notes=row.notes) if row else filled)

"""Building a story's locales/ folder: which translations are fit to play, and what is amiss."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from offbook.errors import Diagnostic, OffbookError, Place
from offbook.files import files_in
from offbook.story.locales.catalogue import catalogue, secret_phrases
from offbook.story.locales.entry import NAME, SECRET, VALUE, Entry
from offbook.story.locales.model import WORD, Locale, Phrase, locale_key, widening
from offbook.story.locales.plurals import plurals_of
from offbook.story.locales.po import read_po
from offbook.story.locales.rows import File, Pair, Row, match, refuse_rivals
from offbook.story.locales.sheet import read_sheet
from offbook.story.locales.slots import Pattern
from offbook.story.story import Story
from offbook.words.giveaways import Giveaways

_SUFFIXES = (".po", ".csv", ".tsv")
_NAME = re.compile(r"[A-Za-z]{2,8}([-_@][A-Za-z0-9]{1,12})*")
_LISTED = 50  # missing lines that are named one by one


def read_translations(path: Path, form: str = "") -> File:
    """Return what a PO file or a table holds. With no `form`, the name's ending tells."""
    file = read_po(path) if (form or path.suffix[1:].lower()) == "po" else read_sheet(path)
    refuse_rivals(path, file.rows)
    return file


def build_locales(folder: Path, story: Story) -> dict[str, Locale]:
    """Return the locales in a folder. What `fr-CA` lacks, it takes from `fr`."""
    paths = _paths(folder)
    entries_for = cache(partial(catalogue, story))
    secrets = secret_phrases(story.built)
    fit: dict[str, dict[str, tuple[Phrase, ...]]] = {}
    locales = {}
    for key, path in sorted(paths.items()):
        file = f"{folder.name}/{path.name}"
        entries = entries_for(plurals := plurals_of(path.stem))
        pairs, left = match(entries, read_translations(path).rows)
        wider = next((fit[each] for each in widening(key) if each in fit), {})
        own, findings = dict[str, tuple[Phrase, ...]](), list[Diagnostic]()
        judge = _Judge(file, pairs, secrets, story)
        for entry, row in pairs:
            if row and row.is_translated:
                if finding := judge.fault(entry, row):
                    findings.append(finding)
                elif entry.kind != SECRET:
                    own[entry.id] = _phrases(entry, row.translation.strip())
        done = {entry.id for entry, row in pairs if row and row.is_translated} | {*wider}
        for entry in entries:
            if entry.id not in own and (same := own.get(entry.same_as)):
                own[entry.id] = tuple(replace(each, line_id=entry.line_id) for each in same)
        fit[key] = wider | own
        lacking = [entry for entry in entries if entry.id not in done and not entry.same_as]
        findings += [*_missing(file, lacking), *_unused(file, left)]
        phrases = tuple(chain(*fit[key].values()))
        is_counted = any(each.form for each in phrases)
        locales[path.stem] = Locale(phrases, tuple(findings), plurals if is_counted else None)
    return locales


def phrase_key(entry: Entry) -> str:
    """Return what play looks an entry up by, besides its text."""
    return WORD if entry.kind in (NAME, VALUE) else entry.line_id


def _phrases(entry: Entry, text: str) -> tuple[Phrase, ...]:
    sources = dict.fromkeys(filter(None, (entry.text, entry.also)))
    key = phrase_key(entry)
    counted = tuple(Phrase(key, each, text, entry.form, entry.count) for each in sources)
    # A thing's name and its plural are also said with no number before them.
    is_bare = key == WORD and entry.form in ("one", "other")
    return (*counted, Phrase(key, entry.text, text)) if is_bare else counted


class _Judge:
    """A translation that may not say what its line does is left out, and the line is shown."""

    def __init__(
        self, file: str, pairs: Sequence[Pair], secrets: Mapping[str, Sequence[str]], story: Story
    ) -> None:
        self._file = file
        heads = story.built.lore.token_heads if story.built.lore else {}
        nouns, people = {f"token:{name}": own for name, own in heads.items()}, story.cast.called()
        self._written = Giveaways(secrets, nouns, people)
        translated = {}
        for entry, row in (pair for pair in pairs if pair.entry.kind == SECRET):
            theirs = row.translation.strip() if row else ""
            # An English word may mean something else here; a name, or a word kept, does not.
            kept = [p for p in secrets[entry.id] if not theirs or p[0].isupper() or p in theirs]
            translated[entry.id] = [*kept, *re.split("[,，、،]", theirs)]
        self._translated = Giveaways(translated, people=people)

    def fault(self, entry: Entry, row: Row) -> Diagnostic | None:
        place = Place(self._file, row.line)
        if Pair(entry, row).is_stale:
            cause = f'the translation of {entry.id} is stale, and the line is now "{entry.text}"'
            repair = (
                "Export over this file, revise the translation, and clear its stale or fuzzy mark."
            )
            return Diagnostic("stale-translation", cause, repair, place, "warning")
        if problem := _slot_problem(entry, row.translation):
            slots = " ".join(f"{{{slot}}}" for slot in entry.slots) or "none"
            repair = f"Keep the line's slots as they are: {slots}. Double a plain brace."
            cause = f"the translation of {entry.id} {problem}"
            return Diagnostic("broken-slot", cause, repair, place)
        told = [] if entry.kind in (SECRET, NAME) else [*self._translated.named_in(row.translation)]
        if told:
            allowed = {*self._written.named_in(entry.text), *(f"token:{t}" for t in entry.tokens)}
            if leak := next((name for name in told if name not in allowed), None):
                cause = f"the translation of {entry.id} gives away {leak}, and its line does not"
                repair = f"Reword it, or list other words in the translation of {leak}."
                return Diagnostic("translation-tells", cause, repair, place)
        return None


def _slot_problem(entry: Entry, translation: str) -> str:
    try:
        theirs = Pattern(translation).slots
    except ValueError as error:
        return f"is broken: {error}"
    own = entry.slots
    problems = [f"has {{{slot}}}, which its line lacks" for slot in theirs if slot not in own]
    problems += [f"lacks {{{slot}}}" for slot in own if slot not in (*theirs, entry.count)]
    return problems[0] if problems else ""


def _missing(file: str, entries: Sequence[Entry]) -> Iterator[Diagnostic]:
    causes = [f'{entry.id} has no translation: "{entry.text}"' for entry in entries[:_LISTED]]
    if more := len(entries[_LISTED:]):
        causes.append(f"{more} more lines have no translation")
    repair = "Export over this file, and fill in what is empty."
    for cause in causes:
        yield Diagnostic("missing-translation", cause, repair, Place(file), "warning")


def _unused(file: str, rows: Sequence[Row]) -> Iterator[Diagnostic]:
    """The text is left out: it may be a line that the author has since banned."""
    for row in rows:
        if row.is_translated and not row.is_obsolete:
            cause = f'the story has no line "{row.id}", so this translation is not used'
            repair = "Export over this file, which sets it aside as obsolete."
            yield Diagnostic("unused-translation", cause, repair, Place(file, row.line), "warning")


def _paths(folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in (path for suffix in _SUFFIXES for path in files_in(folder, suffix)):
        place = Place(str(path))
        if not _NAME.fullmatch(path.stem):
            cause = f'"{path.stem}" is not the name of a locale'
            repair = f"Name the file like fr{path.suffix} or pt-BR{path.suffix}, or move it away."
            raise OffbookError("bad-name", cause, repair, place)
        if (other := paths.setdefault(locale_key(path.stem), path)) != path:
            cause = f"{other.name} is for the same locale"
            raise OffbookError("two-translations", cause, "Move one of them away.", place)
    return paths

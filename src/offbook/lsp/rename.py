"""Renaming across a story, so that it says and understands what it did before."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import tomlkit

from offbook.drama.compiler.compile import ANYTIME
from offbook.drama.compiler.declarations import Declarations
from offbook.drama.compiler.reader import NAME, every_row
from offbook.drama.script import PLAYER, SPEAKER
from offbook.errors import Mistakes, OffbookError, Place
from offbook.facts.grammar import tree_of
from offbook.facts.store import STORY
from offbook.files import parse_toml
from offbook.hearing.teach.template_file import TEMPLATES, Offer, split
from offbook.lsp.index import GIVEN, Index, Symbol, Use, library
from offbook.lsp.reading.beats import rows_of
from offbook.lsp.reading.tables import SETTINGS, WORLD
from offbook.rules.book import STANDARD_FILE
from offbook.rules.compiler.reader import Source, read_forms
from offbook.story.locales.model import LOCALES
from offbook.story.settings import Settings
from offbook.world.load import BOUND

_RENAMED = ("beat", "variable", "act", "thing", "token", "function", "parameter", "event", "secret")
_SAVED = ("beat", "variable", "token", "secret")  # that `[was_called]` carries over
_RESERVED = (
    *(ANYTIME, PLAYER, SPEAKER, STORY, *BOUND),
    *("and", "or", "if", "else", "assert", "retract", "everyone", "nobody"),
)


class Refusal(Exception):
    """Why something is not renamed, in words for the writer."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def check_renamable(index: Index, symbol: Symbol, has_logs: bool) -> None:
    """Raise `Refusal` unless each use of a name can be found, and changed without harm."""
    kind, name, _ = symbol
    uses = index.uses_of(symbol)
    if kind not in _RENAMED:
        raise Refusal(
            f'"{name}" cannot be renamed here. Beats, steps, variables, acts, tokens, secrets, '
            "events, functions and a script's things can."
        )
    is_given = name in GIVEN.get(kind, ()) or (kind == "act" and name in _standard_acts())
    if kind == "variable" and name in ("name", "plural"):  # which mean something only after a dot
        is_given = any(use.mention.owner for use in uses)
    if is_given:
        raise Refusal(f'"{name}" is a name of Offbook\'s own.')
    for file, mention, other in index.uses if kind == "thing" else ():
        # Conditions take it for the thing, in any letter case, but players see it as it is spelled.
        is_value = other.kind == "object" or (other.kind == "word" and kind in mention.slot.tries)
        if is_value and mention.name.casefold() == name.casefold():
            where = _where(index, file, mention.start)
            raise Refusal(f'At {where}, "{mention.name}" is a word that players may see.')
    if has_logs and kind == "variable" and any(use.file == WORLD for use in uses):
        raise Refusal(f'The logs record the world\'s "{name}" under that name.')
    if any(file.startswith(f"{LOCALES}/") for file in index.texts):
        for use in (use for use in uses if use.mention.is_spoken):
            where = _where(index, use.file, use.mention.start)
            raise Refusal(f'The line at {where} holds "{name}", and would lose its translations.')
    word = re.compile(rf"\b(?:DA)?{re.escape(name)}\b", re.IGNORECASE)
    for file, reading in index.readings.items():
        for start, end, kinds in reading.doubts if file != STANDARD_FILE else ():
            if kind in kinds:
                where = _where(index, file, start)
                raise Refusal(f"At {where}, a {kind}'s name is a value, and might be spoken.")
            if not kinds and word.search(index.texts[file], start, end):
                where = _where(index, file, start)
                raise Refusal(f'"{name}" is in text that cannot be read. Correct {where} first.')


def renaming(index: Index, symbol: Symbol, name: str, is_folder: bool) -> dict[str, list[Edit]]:
    """Return each file's edits, in order, or raise `Refusal`. A folder keeps the old name."""
    new = unicodedata.normalize("NFC", name.strip())
    new = new.removeprefix("DA") if symbol.kind == "act" else new
    if new == symbol.name:
        return {}
    _check_name(index, symbol, new)
    edits: dict[str, list[Edit]] = defaultdict(list)
    for file, mention, _ in index.uses_of(symbol):
        written = index.texts[file][mention.start : mention.end]
        key = new if new.isascii() else f'"{new}"'
        text = mention.template.format(new=new, written=written, key=key)
        edits[file].append(Edit(mention.start, mention.end, text))
    _check_meanings(index, edits, symbol, new)
    if symbol.kind == "thing":
        for use in (x for x in index.uses_of(symbol) if x.mention.role == "declares"):
            edits[use.file] += _keeping_words(index.texts[use.file], use)
    if TEMPLATES in edits:
        edits[TEMPLATES] += _keeping_learned(index.texts[TEMPLATES], edits[TEMPLATES])
    if is_folder and symbol.kind in _SAVED:
        edits[SETTINGS] += _keeping_saves(index, symbol, new)
    return {file: sorted(own) for file, own in edits.items() if own}


def edited(text: str, edits: Sequence[Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def _check_name(index: Index, symbol: Symbol, new: str) -> None:
    if not re.fullmatch(NAME, new):
        raise Refusal(f'"{new}" cannot be a name. Use letters, digits and _.')
    if symbol.kind == "act" and not new[0].isupper():
        raise Refusal("An act's name starts with a capital letter.")
    if symbol.kind in ("variable", "parameter", "function") and new[0].isupper():
        raise Refusal(f"A {symbol.kind}'s name starts in lower case.")
    given = (name for names in GIVEN.values() for name in names)
    if new in (*_RESERVED, *given, *_standard_acts()) or not _is_plain(new):
        raise Refusal(f'"{new}" has a meaning already.')
    for file, mention, other in index.uses:
        is_apart = other.kind == symbol.kind == "parameter" and other.scope != symbol.scope
        is_apart |= other == symbol or file == STANDARD_FILE or other.kind in ("word", "list")
        if other.name == new and not is_apart:
            raise Refusal(f'"{new}" is in use already, at {_where(index, file, mention.start)}.')


def _is_plain(name: str) -> bool:
    """Whether expressions take it for a name, and not for one of their own words."""
    try:
        return tree_of(name, "condition", Place("")).data == "name"
    except OffbookError:
        return False


def _check_meanings(
    index: Index, edits: Mapping[str, Sequence[Edit]], symbol: Symbol, new: str
) -> None:
    """Read the story again as it would be: every name in it must mean what it does now."""
    texts = {x: edited(text, edits.get(x, ())) for x, text in index.texts.items()}
    texts.pop(STANDARD_FILE, None)
    after = iter(Index(texts, index.reader.fork()).uses)
    for use in index.uses:
        meant = (symbol.kind, new) if use.symbol == symbol else use.symbol[:2]
        if (now := next(after, None)) is None or now.symbol[:2] != meant:
            where = _where(index, use.file, use.mention.start)
            raise Refusal(f'With the name "{new}", {where} would mean something else.')


def _keeping_words(text: str, use: Use) -> Iterator[Edit]:
    """A thing's name in the script is also how it is said and typed, unless it is given others."""
    number, old = text.count("\n", 0, use.mention.start) + 1, use.symbol.name
    row = next(x for x in every_row(rows_of(text.lstrip("\ufeff"))) if x.place.line == number)
    words, thing = old.replace("_", " "), Declarations([row], Mistakes()).things[old]
    end_of_line = len(text) if (end := text.find("\n", use.mention.end)) < 0 else end
    if not any(re.match(r"~?\s*name\s*=", inner.text) for inner in row.rows):
        model = (row.rows or [row])[0].place
        margin = model.source[: model.column - 1] + ("" if row.rows else "    ")
        yield Edit(end_of_line, end_of_line, f'\n{margin}name = "{words}"')
    elif words.casefold() not in map(str.casefold, (thing.name, thing.plural, *thing.aliases)):
        colon = re.compile(r"\s*:").match(text, use.mention.end, end_of_line)
        at = colon.end() if colon else use.mention.end
        yield Edit(at, at, f" {words}," if colon else f": {words}")


def _keeping_learned(text: str, edits: Sequence[Edit]) -> Iterator[Edit]:
    """A learned rule is named for its own text. Under its old name it would count as written."""
    learned, new = split(text)[1], edited(text, edits)
    for form in read_forms(Source(TEMPLATES, new)):
        if form.head == "defrule" and (name := form.items[1].text) in learned:
            template = form.items[3].written.removeprefix("(template ")[:-1]
            digests = name, Offer("", template, form.items[-1].written, 0, 0).name
            was, now = (each.rpartition("-")[2] for each in digests)
            for found in re.finditer(rf"\b{was}\b", text) if was != now else ():
                yield Edit(*found.span(), now)


def _keeping_saves(index: Index, symbol: Symbol, new: str) -> Iterator[Edit]:
    """List the old name in `[was_called]`, which keeps saves' progress and lines' ids."""
    text, old = index.texts.get(SETTINGS, ""), symbol.name
    if all(use.mention.role == "uses" for use in index.uses_of(symbol)):
        return  # it is a slip that is being corrected
    try:
        former = parse_toml(text, Settings, Path(SETTINGS)).former_names
    except OffbookError:
        raise Refusal(f"Correct {SETTINGS} first: it will keep the old name.") from None
    for other in (x for x, earlier in former.items() if new in earlier and x != old):
        raise Refusal(f'In {SETTINGS}, "{other}" was called "{new}". A save could mean either.')
    # The oldest name stays first, since a beat's lines have their ids from it.
    earlier = [*former.get(old, ()), old]
    earlier = earlier[: earlier.index(new)] if new in earlier else earlier
    settings = tomlkit.parse(text)
    table = settings.setdefault("was_called", tomlkit.table())
    if not any(
        x.symbol.name == old and x.symbol.kind in {*_SAVED} - {symbol.kind} for x in index.uses
    ):
        table.pop(old, None)
    if earlier:
        table[new] = earlier if earlier[1:] else earlier[0]
    elif not table:
        del settings["was_called"]
    yield Edit(0, len(text), settings.as_string().rstrip("\n") + "\n")


def _standard_acts() -> set[str]:
    return {x.name for x in library()[1].mentions if "act" in x.slot.tries and x.name[0].isupper()}


def _where(index: Index, file: str, offset: int) -> str:
    return str(Place(file, index.texts[file].count("\n", 0, offset) + 1))

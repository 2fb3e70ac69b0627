"""The names and addresses that a story's author has written, which recorded lines may repeat."""

import re
from pathlib import Path

from offbook.build.cache import remembered_names
from offbook.build.sources import beats_of, read_settings
from offbook.drama.compiler.reader import without_comments
from offbook.files import files_in, read_text
from offbook.logs.mapping import Columns
from offbook.logs.read import read_sessions
from offbook.lore.build.source import sections
from offbook.words.names import words_in
from offbook.words.personal import mentioned, written_names

_TOML_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'[^'\n]*')|#.*""")


def known_names(folder: Path) -> list[str]:
    """Return those of a folder's cast, description, lore, script, world and quests."""
    settings, lore = read_settings(folder), files_in(folder / "lore", ".md")
    cast = [*settings.cast, *(each.name for each in settings.cast.values())]
    cast += [path.stem for path in lore]
    # An author's notes are told to nobody, so they make no name known.
    texts = [settings.description, *map(without_comments, beats_of(folder).values())]
    for section in (each for path in lore for each in sections(read_text(path), str(path))):
        texts += [] if section.is_notes else [section.heading]
        texts += [passage.text for _, passage in section.passages]
    tables = filter(Path.exists, [folder / "world.toml", folder / "quests.toml"])
    texts += [_TOML_COMMENT.sub(r"\1", read_text(path)) for path in tables]
    named = {word.key for name in cast for word in words_in(name)}
    return sorted(named.union(*map(written_names, texts)))


def known_names_in(folder: Path, logs: list[Path], stamp: bytes, columns: Columns) -> list[str]:
    """Return only those that the logs have, so that writing any other learns nothing again."""
    if not (names := known_names(folder)):
        return []

    def find() -> list[str]:
        return sorted(mentioned({*names}, read_sessions(logs, columns)))

    return remembered_names(folder, stamp, (names, columns), find)

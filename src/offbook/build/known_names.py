"""The names and addresses that a story's author has written, which recorded lines may repeat."""

from pathlib import Path

from offbook.build.cache import remembered_names
from offbook.build.sources import beats_of, read_settings
from offbook.files import files_in, read_text
from offbook.logs.mapping import Columns
from offbook.logs.read import read_sessions
from offbook.words.names import words_in
from offbook.words.personal import mentioned, written_names


def known_names(folder: Path) -> list[str]:
    """Return those of a folder's cast, description, lore, script, world and quests."""
    settings, lore = read_settings(folder), files_in(folder / "lore", ".md")
    cast = [*settings.cast, *(each.name for each in settings.cast.values())]
    cast += [path.stem for path in lore]
    paths = [*lore, *filter(Path.exists, [folder / "world.toml", folder / "quests.toml"])]
    texts = [settings.description, *beats_of(folder).values(), *map(read_text, paths)]
    named = {word.key for name in cast for word in words_in(name)}
    return sorted(named.union(*map(written_names, texts)))


def known_names_in(folder: Path, logs: list[Path], stamp: bytes, columns: Columns) -> list[str]:
    """Return only those that the logs have, so that writing any other learns nothing again."""
    if not (names := known_names(folder)):
        return []

    def find() -> list[str]:
        return sorted(mentioned({*names}, read_sessions(logs, columns)))

    return remembered_names(folder, stamp, (names, columns), find)

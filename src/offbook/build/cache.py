"""What a story folder's logs taught, kept so that an edit elsewhere does not learn them again."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import blake2b, file_digest
from pathlib import Path

import msgspec

from offbook.errors import OffbookError
from offbook.files import cache_folder, read_text, unreadable, write_files
from offbook.story.built import BuiltStory
from offbook.story.formats.archive import read_story, write_story

_PACKAGE = Path(__file__).parents[1]


def remembered(
    folder: Path, stamp: bytes, choices: object, learn: Callable[[], BuiltStory]
) -> BuiltStory:
    """Return what `learn` gives for a `stamp_of` and `choices`, from the cache if it is there."""
    cached = shelf_of(folder) / f"{_key(stamp, choices)}.offbook"
    with suppress(OffbookError):
        return read_story(cached)
    story = learn()
    with suppress(OffbookError, OSError):  # a cache that cannot be written only costs time
        forget(folder)
        shelf_of(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
        write_story(cached, story)
    return story


def remembered_names(
    folder: Path, stamp: bytes, choices: object, find: Callable[[], list[str]]
) -> list[str]:
    """The same for a list of names, which are the author's and no player's."""
    cached, key = shelf_of(folder) / "names.txt", _key(stamp, choices)
    with suppress(OffbookError, ValueError):
        was, *names = read_text(cached).split()
        if was == key:
            return names
    names = find()
    with suppress(OffbookError, OSError):
        shelf_of(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
        write_files({cached: "\n".join([key, *names]).encode()})
    return names


def stamp_of(logs: Iterable[Path] = ()) -> bytes:
    """Return what changes whenever some logs do, or Offbook's code."""
    stamp = blake2b(b"%d" % max(each.stat().st_mtime_ns for each in _PACKAGE.rglob("*.py")))
    for path in logs:
        try:
            with path.open("rb") as file:
                stamp.update(os.fsencode(path.name) + file_digest(file, "blake2b").digest())
        except OSError as error:
            raise unreadable(path, error) from None
    return stamp.digest()


def _key(stamp: bytes, choices: object) -> str:
    return blake2b(stamp + msgspec.json.encode(choices), digest_size=16).hexdigest()


def forget(folder: Path) -> None:
    """Remove all that is cached for a story."""
    for stale in shelf_of(folder).glob("*.offbook"):
        stale.unlink(missing_ok=True)


def shelf_of(folder: Path) -> Path:
    name = blake2b(bytes(folder.resolve()), digest_size=8).hexdigest()
    return cache_folder() / "learned" / name

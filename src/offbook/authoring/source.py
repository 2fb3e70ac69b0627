"""A story's files, as far as the studio or an editor may read and write them."""

import os
import re
import shutil
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from offbook.build.decisions import LOCK
from offbook.errors import OffbookError, Place
from offbook.files import cache_folder, is_litter
from offbook.loading import EXAMPLES, locate
from offbook.logs.formats import READABLE, is_log_name
from offbook.lore.build.lock import read_lock

LOOSE = ("offbook.toml", "world.toml", "quests.toml", "examples.csv", LOCK, "beats.lock")
HOMES = {  # the folder for each kind of file
    ".beats": "beats",
    ".rules": "rules",
    ".md": "lore",
    ".transcript": "tests",
    ".po": "locales",
    ".csv": "locales",
    ".tsv": "locales",
}
_RECORDS = ("ratings.csv", "accepted.txt", "forgotten.txt", "logs")
_NAME = r"\w[\w .-]{0,80}"


@dataclass(frozen=True)
class Source:
    given: str  # as STORY
    root: Path  # resolved
    title: str
    single: str = ""  # the one file, if the story is no folder
    built: Path | None = None  # what is played, if that is not built from the files
    is_editable: bool = True
    is_confined: bool = True  # links and includes may not lead out of it, as a page could show them

    @classmethod
    def of(cls, story: str | Path) -> "Source":
        given, path = str(story), locate(story).resolve()
        is_bundled = EXAMPLES.resolve() in path.parents
        if path.is_dir() and not is_bundled:
            return cls(given, path, path.name)
        if path.is_dir():
            return cls(
                given, path, path.name, built=next(path.glob("*.offbook"), None), is_editable=False
            )
        if path.suffix.lower() in (".beats", ".rules", ".md"):
            return cls(given, path.parent, path.stem, path.name, is_editable=not is_bundled)
        return cls(given, path.parent, path.stem, "" if is_bundled else path.name, path, False)

    @property
    def location(self) -> Path:
        """What a command would take as STORY."""
        return self.built or self.root / self.single

    @property
    def is_open_folder(self) -> bool:
        """Whether it can keep logs, ratings, examples and decisions."""
        return self.is_editable and not self.single

    @property
    def shelf(self) -> Path:
        """This story's folder in the user's cache, for unsaved edits and for checking them."""
        return cache_folder() / "studio" / blake2b(bytes(self.location), digest_size=8).hexdigest()

    def folder(self) -> Path:
        """Return the story's folder to write in, or raise if there is none."""
        if not self.is_open_folder:
            cause = "only a story folder of your own keeps logs, ratings and decisions"
            raise OffbookError("not-a-folder", cause, "Make an editable copy first.")
        self.refuse_links()
        return self.root

    def names(self) -> list[str]:
        """Return the files that can be shown, as paths within the story."""
        found = (name for name in self._entries() if self._is_text(name))
        return [name for name in found if self.holds(path := self.root / name) and path.is_file()]

    def log_names(self) -> list[str]:
        return [name for name in self._entries() if _is_log(name)]

    def path(self, name: str) -> Path:
        """Return where a text file of the story is or would be. Any other name is refused."""
        if not self._is_text(name) or not self.holds(self.root / name):
            repair = "Name one such as beats/NAME.beats, rules/NAME.rules or lore/NAME.md."
            raise OffbookError("outside-story", f'"{name}" is no file of this story', repair)
        return Path(os.path.realpath(self.root / name))

    def holds(self, path: Path) -> bool:
        return not self.is_confined or self.root in Path(os.path.realpath(path)).parents

    def refuse_links(self) -> None:
        """Raise if a part of the story leads out of it, since building would follow the link."""
        for name in [*self._entries(), *([] if self.single else [".offbook"])]:
            if (self.root / name).is_symlink() and not self.holds(self.root / name):
                cause = "this is a link to outside the story, which the studio does not follow"
                raise OffbookError("outside-story", cause, "Put a copy in its place.", Place(name))

    def stamps(self) -> dict[str, Hashable]:
        """Return, for each file, a value that changes when someone edits it."""
        stamps: dict[str, Hashable] = {}
        for name in self._entries():
            with suppress(OSError):  # an editor may be replacing it
                stat, path = (self.root / name).stat(), self.root / name
                if path.is_file() or path.is_symlink():
                    stamps[name] = stat.st_mtime_ns, stat.st_size, stat.st_ino
        if not self.single and self.holds(self.root / LOCK):
            stamps[LOCK] = _decisions(self.root / LOCK, stamps.get(LOCK))
        return stamps

    def copy(self, parent: Path, name: str) -> Path:
        """Make a new story folder with this one's files."""
        target = parent / name
        if not re.fullmatch(_NAME, name) or os.path.lexists(target):
            cause = f'"{name}" is taken, or is not a plain name'
            raise OffbookError("would-overwrite", cause, "Choose another name for the folder.")
        self.refuse_links()
        for each in [*self.names(), *self.log_names()]:
            copy = target / self.name_in_copy(each)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.root / each, copy)
        return target

    def name_in_copy(self, name: str) -> str:
        suffix = Path(name).suffix.lower()
        return f"{HOMES[suffix]}/{self.title}{suffix}" if self.single else name

    def _is_text(self, name: str) -> bool:
        if self.single:
            return name == self.single and not self.built
        folder, *rest = name.split("/")
        is_plain = not any(is_litter(part) or "\\" in part for part in rest)
        is_plain &= name.isprintable() and all(rest) and (folder != "lore" or len(rest) == 1)
        return name in LOOSE or (is_plain and HOMES.get(Path(name).suffix.lower()) == folder)

    def _entries(self) -> Iterator[str]:
        """Yield all that lies where a story has its parts. Confined, it enters no linked folder."""
        if self.single:
            yield self.single
            return
        for part in (*LOOSE, *dict.fromkeys(HOMES.values()), *_RECORDS):
            if os.path.lexists(top := self.root / part):
                yield part
            is_shut = self.is_confined and top.is_symlink()
            for folder, folders, files in () if is_shut else os.walk(top):
                folders[:] = sorted(each for each in folders if not is_litter(each))
                within = Path(folder).relative_to(self.root).as_posix()
                yield from (f"{within}/{x}" for x in sorted(files + folders) if not is_litter(x))


def _is_log(name: str) -> bool:
    return name.startswith("logs/") and is_log_name(Path(name), READABLE)


@lru_cache(maxsize=1)
def _decisions(lock: Path, stamp: Hashable) -> Hashable:
    """Building rewrites the lock's record, which is no edit, so only its head counts."""
    try:
        return read_lock(lock).head.strip()
    except OffbookError:
        return stamp

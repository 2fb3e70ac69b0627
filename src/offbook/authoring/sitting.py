"""One sitting at a story: the scene, the turns that can be taken back, and the files it watches."""

import re
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from offbook.authoring.transcripts import SUFFIX, Transcript, replay
from offbook.authoring.typed import play_typed
from offbook.errors import OffbookError
from offbook.files import is_litter, replacing
from offbook.story.scene import Scene
from offbook.story.story import Story
from offbook.story.turn import Turn

UNDO_DEPTH = 200


class _Before(NamedTuple):
    save: str
    typed: list[str] | None


class Sitting:
    scene: Scene
    turn: Turn  # the last one shown

    def __init__(
        self,
        source: Path,
        opener: Callable[[], Story],
        role: str | None,
        seed: int,
        locale: str | None = None,
    ) -> None:
        self.source = source
        self.story = opener()
        self._opener = opener
        self._stamps = self._look()
        self._seed = seed
        self._role = role
        self._locale = locale
        self.restart()

    def restart(self) -> Turn:
        self._history: deque[_Before] = deque(maxlen=UNDO_DEPTH)
        self._typed: list[str] | None = []  # since the opening; None once a save has been loaded
        return self._enter(self.story.start(self._role, self._seed, locale=self._locale))

    def play(self, line: str, commands: Collection[str]) -> Turn:
        before = _Before(self.scene.save(), self._typed)
        self.turn = play_typed(self.scene, line, self.turn, commands)
        self._history.append(before)
        self._typed = None if self._typed is None else [*self._typed, line]
        return self.turn

    def undo(self) -> Turn:
        if not self._history:
            raise OffbookError("bad-call", "there is nothing to undo", "Play a turn first.")
        before = self._history.pop()
        self._typed = before.typed
        return self._enter(self.story.resume(before.save, locale=self.scene.locale))

    def load(self, save: str) -> Turn:
        scene = self.story.resume(save, locale=self.scene.locale)
        self._history.append(_Before(self.scene.save(), self._typed))
        self._typed = None
        return self._enter(scene)

    def reload(self) -> Turn | None:
        """Go on in the edited story, if there has been an edit. If this raises, nothing changes."""
        if self._look() == self._stamps:
            return None
        self._stamps = self._look()
        turn = self.adopt(self._opener())
        # Building may bring lines.lock up to date, which is no edit of the writer's.
        self._stamps |= {path: at for path, at in self._look().items() if path.suffix == ".lock"}
        return turn

    def adopt(self, story: Story) -> Turn:
        """Go on in another edition of the story. If this raises, nothing changes."""
        self.story, self.scene = story, story.resume(self.scene.save())
        return self.scene.opening

    def keep(self, name: str) -> Path:
        """Write what has been played as a new test of the story, and return its path."""
        if not re.fullmatch(r"\w[\w -]{0,80}", name):
            raise OffbookError("bad-call", "the test needs a plain name", "Try first-visit.")
        path = (self.source / "tests" if self.source.is_dir() else Path()) / f"{name}{SUFFIX}"
        if path.exists():
            raise OffbookError("would-overwrite", f"{path} exists", "Choose another name.")
        transcript = self.transcript()
        with replacing(path) as scratch:
            scratch.write_text(str(transcript), encoding="utf-8")
        return path

    def transcript(self) -> Transcript:
        """Return all that has been typed, with what it gives in the story as that now stands."""
        if self._typed is None:
            cause = "a transcript starts at the opening, and this scene was loaded from a save"
            raise OffbookError("bad-call", cause, "Type /restart, and play it from there.")
        if self.scene.locale:
            cause = "a transcript is in the story's own words, and this scene is translated"
            raise OffbookError("bad-call", cause, "Play it with no locale.")
        lines = tuple(f"> {line}".rstrip() for line in self._typed)
        return replay(self.story, Transcript(self._seed, self._role or "", lines))

    def _enter(self, scene: Scene) -> Turn:
        self.scene, self.turn = scene, scene.opening
        return self.turn

    def _look(self) -> dict[Path, tuple[int, int]]:
        source, stamps = self.source, {}
        # A .json file at the top is a save.
        parts = [*{*source.glob("*.*")} - {*source.glob("*.json")}] if source.is_dir() else [source]
        for part in ("beats", "rules", "lore", "logs", "locales"):
            parts += source.glob(f"{part}/**/*.*")
        for path in parts:
            if not is_litter(path.name) and path.suffix != ".swp":
                with suppress(OSError):  # an editor may be replacing it
                    stamps[path] = (stat := path.stat()).st_mtime_ns, stat.st_size
        return stamps

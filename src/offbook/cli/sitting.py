"""One sitting at a story: the scene, the turns that can be taken back, and the files it watches."""

from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from offbook import OffbookError, Scene, Story, Turn
from offbook.story.transcripts import Transcript, replay
from offbook.story.typed import play_typed

UNDO_DEPTH = 200


class _Before(NamedTuple):
    save: str
    typed: list[str] | None


class Sitting:
    scene: Scene
    turn: Turn  # the last one shown

    def __init__(
        self, source: Path, opener: Callable[[], Story], role: str | None, seed: int
    ) -> None:
        self.source = source
        self.story = opener()
        self._opener = opener
        self._stamps = self._look()
        self._seed = seed
        self._role = role
        self.restart()

    def restart(self) -> Turn:
        self._history: deque[_Before] = deque(maxlen=UNDO_DEPTH)
        self._typed: list[str] | None = []  # since the opening; None once a save has been loaded
        return self._enter(self.story.start(self._role, self._seed))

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
        return self._enter(self.story.resume(before.save))

    def load(self, save: str) -> Turn:
        scene = self.story.resume(save)
        self._history.append(_Before(self.scene.save(), self._typed))
        self._typed = None
        return self._enter(scene)

    def reload(self) -> Turn | None:
        """Go on in the edited story, if there has been an edit. If this raises, nothing changes."""
        if self._look() == self._stamps:
            return None
        self._stamps = self._look()
        story = self._opener()
        scene = story.resume(self.scene.save())
        # Building may bring lines.lock up to date, which is no edit of the writer's.
        self._stamps |= {path: at for path, at in self._look().items() if path.suffix == ".lock"}
        self.story, self.scene = story, scene
        return scene.opening

    def transcript(self) -> Transcript:
        """Return all that has been typed, with what it gives in the story as that now stands."""
        if self._typed is None:
            cause = "a transcript starts at the opening, and this scene was loaded from a save"
            raise OffbookError("bad-call", cause, "Type /restart, and play it from there.")
        lines = tuple(f"> {line}".rstrip() for line in self._typed)
        return replay(self.story, Transcript(self._seed, self._role or "", lines))

    def _enter(self, scene: Scene) -> Turn:
        self.scene, self.turn = scene, scene.opening
        return self.turn

    def _look(self) -> dict[Path, tuple[int, int]]:
        source, stamps = self.source, {}
        parts = [*source.glob("*.*")] if source.is_dir() else [source]
        for part in ("beats", "rules", "lore", "logs"):
            parts += source.glob(f"{part}/**/*.*")
        for path in parts:
            if path.name[0] != "." and path.suffix not in (".json", ".swp"):  # saves, and editors'
                with suppress(OSError):  # an editor may be replacing it
                    stamps[path] = (stat := path.stat()).st_mtime_ns, stat.st_size
        return stamps

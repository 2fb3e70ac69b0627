"""What is playing, above all that it has interrupted: beats, and their steps and reactions."""

from collections.abc import Iterable

from offbook.drama.memory import ELSEWHERE, StoryMemory
from offbook.drama.progress import Frame, Progress
from offbook.drama.promptbook import PromptBook
from offbook.drama.script import Beat, Pause, Reaction, Step
from offbook.facts.evaluate import Bindings
from offbook.facts.store import Arguments


class Stack:
    """Moves a scene's frames, and keeps story memory in step with them."""

    def __init__(self, book: PromptBook, progress: Progress, memory: StoryMemory) -> None:
        self._book = book
        self._progress = progress
        self._memory = memory
        self.frames = progress.stack
        self.begun: list[str] = []  # in this call

    @property
    def beat(self) -> Beat | None:
        """The beat that is playing."""
        beats, frames = self._book.beats, reversed(self.frames)
        return next((beats[frame.routine] for frame in frames if frame.routine in beats), None)

    @property
    def pause(self) -> Pause | None:
        """The pause at which the script waits."""
        node = self._book.nodes.get(self.frames[-1].at) if self.frames else None
        return node if isinstance(node, Pause) else None

    def free(self, beats: Iterable[Beat]) -> list[Beat]:
        """Return those that are neither under way nor used up."""
        playing = {frame.routine for frame in self.frames}
        done = set(self._memory.facts.relations.get("done", ()))
        return [b for b in beats if b.id not in playing and (b.repeats or (b.id,) not in done)]

    def call(self, routine: Step | Reaction, bindings: Bindings) -> None:
        """Play a step or a reaction, and then come back."""
        frame = self._book.frame(routine)
        frame.bindings = dict(bindings)
        self.frames.append(frame)

    def begin(self, beat: Beat, args: Arguments = ()) -> None:
        """Start a beat, pausing any that is playing."""
        frames, memory = self.frames, self._memory
        while frames and not frames[-1].at and frames[-1].routine not in self._book.beats:
            frames.pop()
        if current := self.beat:
            memory.put(current.id, "paused")
            frames[-1].interrupted = True
        if memory.is_in("done", beat.id):
            for step in self._book.steps(beat):
                memory.facts.remove("done", step)
        memory.put(beat.id, "playing")
        memory.bring_up(beat.id)
        self._progress.arc += beat.tension is not None
        self.begun.append(beat.id)
        memory.visit(beat.id)
        frames.append(self._book.frame(beat))
        frames[-1].bindings = dict(zip(beat.parameters, args, strict=False))

    def enter(self, scene: str, is_over: bool) -> None:
        """Go on with a scene from where it was left, or else from its start."""
        frames, progress = self.frames, self._progress
        if is_over:
            self._abandon(frames)
        elif frames:
            progress.left[progress.scene], frames[-1].interrupted = frames.copy(), True
            for frame in (each for each in frames if each.routine in self._book.beats):
                self._memory.put(frame.routine, "paused")
        frames[:] = progress.left.pop(scene, [])
        self._set_scene(scene)
        if not frames and scene:
            self.begin(self._book.beats[scene])

    def go(self, target: Beat | Step, args: Arguments = ()) -> None:
        """Leave for a beat or a step, which plays even if it has before."""
        frames, beat = self.frames, self._book.beats[self._book.root(target).id]
        if target is beat or beat is not self.beat:
            self.finish_beat()
            if beat.scene != self._progress.scene:
                self._abandon(frames)
                self._abandon([*self._progress.left.pop(beat.scene, ())])
                self._set_scene(beat.scene)
            # A beat is on the stack once at most, so that no loop of them can pile up.
            frames[:] = [frame for frame in frames if frame.routine != beat.id]
            self.begin(beat, args)
        while frames[-1].routine != beat.id:
            frames.pop()
        if target is not beat:
            self._memory.facts.remove("done", target.id)
            frames[-1].at, frames[-1].aside = target.id, False
        self._progress.depth = len(frames) if self._progress.unanswered else 0

    def leave(self) -> None:
        if (routine := self.frames.pop().routine) in self._book.beats:
            self._memory.put(routine, "done")

    def finish_beat(self) -> None:
        """Leave the beat that is playing, with the steps and reactions that it has under way."""
        beat = self.beat
        while self.frames:
            routine = self.frames[-1].routine
            self.leave()
            if beat and routine == beat.id:
                return

    def _abandon(self, frames: list[Frame]) -> None:
        for frame in frames:
            self._memory.put(frame.routine, None)
        frames.clear()

    def _set_scene(self, scene: str) -> None:
        self._progress.scene, self._progress.unanswered = scene, ()
        self.seat_cast()

    def seat_cast(self) -> None:
        """Send out whoever is not in the scene, and bring back whoever is."""
        opening, facts = self._book.beats.get(self._progress.scene), self._memory.facts
        for who in self._book.cast.parts:
            is_out = opening and opening.cast and who not in opening.cast
            if is_out or facts.get(who, ELSEWHERE):
                facts.set(
                    who, ELSEWHERE, "true" if is_out and who != self._book.script.player else ""
                )

"""Finding a saved scene's place in a script that has been edited since."""

from collections import Counter
from collections.abc import Sequence

from offbook.drama.memory import StoryMemory
from offbook.drama.progress import Frame, Mark, Progress
from offbook.drama.promptbook import PromptBook
from offbook.drama.script import Block, Fork, Pause, Reaction
from offbook.drama.stack import Stack
from offbook.facts.store import FactStore

_BRANCHES = (Reaction.__name__, Block.__name__)  # what a pause or a fork leads into


def carry_over(progress: Progress, facts: FactStore, book: PromptBook) -> list[str]:
    """Move a scene to this edition of its script, and return a sentence for each thing lost."""
    stacks = [progress.stack, *progress.left.values()]
    is_whole = all(_fits(frame, book) for stack in stacks for frame in stack)
    if (
        progress.edition == book.script.edition
        and is_whole
        and progress.scene in ("", *book.scenes)
    ):
        return []
    memory = StoryMemory(facts)
    gone = [loss for stack in stacks for loss in _carry(stack, memory, book)]
    progress.left = {name: x for name, x in progress.left.items() if name in ("", *book.scenes)}
    if progress.scene not in ("", *book.scenes):
        gone.append(f'the scene "{progress.scene}" is gone')
        progress.scene = ""
    Stack(book, progress, memory).seat_cast()
    lost = [key for key in progress.uses if key.split(" ")[0] not in book.nodes]
    if lost:
        gone.append(f"lines or reactions that had been played are gone or reworded: {len(lost)}")
    progress.uses = {key: use for key, use in progress.uses.items() if key not in lost}
    progress.edition = book.script.edition
    return gone


def _carry(stack: list[Frame], memory: StoryMemory, book: PromptBook) -> list[str]:
    gone = []
    for frame in stack:
        if frame.routine in book.outlines:
            gone += _move(frame, book, is_waiting=frame is stack[-1])
        else:
            kind = frame.outline[0].kind.lower() if frame.outline else "beat"
            gone.append(f'the {kind} "{frame.routine}", which was playing, is gone')
            memory.put(frame.routine, None)
    stack[:] = [frame for frame in stack if frame.routine in book.outlines]
    return gone


def _fits(frame: Frame, book: PromptBook) -> bool:
    outline = book.outlines.get(frame.routine)
    return outline == frame.outline and (not frame.at or any(m.id == frame.at for m in outline))


def _move(frame: Frame, book: PromptBook, is_waiting: bool) -> list[str]:
    old, new = frame.outline, book.outlines[frame.routine]
    frame.outline = new
    position = next((n for n, mark in enumerate(old) if n and mark.id == frame.at), None)
    if position is None:
        frame.at = ""
        return []
    edit = _Edit(old, new, book)
    found = edit.counterpart(position)
    frame.at = found or edit.fall_back(position)
    if not found:
        return [f'the place reached in "{frame.routine}" is gone; play goes on from just before it']
    offered = {child.id for child in book.nodes[found].children}
    answers = [mark.id for mark in edit.within(position) if mark.depth == old[position].depth + 1]
    lost = [name for name in answers if name not in offered] if is_waiting else []
    changed = "a choice or reaction was reworded or removed"
    return [f'{changed}, so its id "{name}" is no longer on offer' for name in lost]


class _Edit:
    """One routine's outline, before and after."""

    def __init__(self, old: Sequence[Mark], new: Sequence[Mark], book: PromptBook) -> None:
        self._old, self._new, self._book = old, new, book
        self._positions = {(mark.id, mark.kind): n for n, mark in enumerate(new)}

    def within(self, position: int) -> Sequence[Mark]:
        old = self._old
        later = (n for n in range(position + 1, len(old)) if old[n].depth <= old[position].depth)
        return old[position + 1 : next(later, len(old))]

    def counterpart(self, position: int) -> str | None:
        """Return what a node has become, or None if it is gone."""
        mark = self._old[position]
        if mark.kind == Pause.__name__ and (pause := self._holder(position)):
            return pause.id if self._is_same_question(position, pause) else None
        return mark.id if self._survives(mark) else self._reworded(position)

    def fall_back(self, position: int) -> str:
        """Return what follows the last surviving thing that was played on the way to a node."""
        old, book, routine = self._old, self._book, self._old[0].id
        depth, is_branch = old[position].depth, False
        for mark in reversed(old[:position]):
            if mark.depth > depth or (mark.depth == depth and is_branch):
                continue
            if self._survives(mark):
                node = book.nodes[mark.id]
                if mark.depth < depth and not isinstance(node, Pause | Fork):
                    return book.inside(node, routine)
                return book.after(mark.id, routine)
            depth, is_branch = mark.depth, mark.kind in _BRANCHES
        return ""

    def _survives(self, mark: Mark) -> bool:
        return (mark.id, mark.kind) in self._positions

    def _holder(self, position: int) -> Pause | None:
        """Return the pause that now has most of a pause's choices and reactions."""
        depth = self._old[position].depth + 1
        own = [m for m in self.within(position) if m.depth == depth and self._survives(m)]
        votes = Counter(self._book.parents[mark.id].id for mark in own if mark != self._old[0])
        holder = self._book.nodes[votes.most_common(1)[0][0]] if votes else None
        return holder if isinstance(holder, Pause) else None

    def _is_same_question(self, position: int, pause: Pause) -> bool:
        """A "Yes" is another choice if neither what it answers nor what it leads to is left."""
        mark = self._old[position]
        results = [each for each in self.within(position) if each.depth > mark.depth + 1]
        return pause.id == mark.id or not results or any(map(self._survives, results))

    def _reworded(self, position: int) -> str | None:
        """Match by rank, if what lies between the same two survivors has kept its shape."""
        old = self._old
        start = max((n for n in range(position) if self._survives(old[n])), default=0)
        end = next((n for n in range(position, len(old)) if self._survives(old[n])), None)
        first = self._positions.get((old[start].id, old[start].kind), 0)
        last = None if end is None else self._positions[old[end].id, old[end].kind]
        shape, former = (old[position].kind, old[position].depth), {mark.id for mark in old}
        before = [m.id for m in old[start + 1 : end] if (m.kind, m.depth) == shape]
        after = [m.id for m in self._new[first + 1 : last] if (m.kind, m.depth) == shape]
        if len(before) != len(after) or not former.isdisjoint(after):
            return None
        return after[before.index(old[position].id)]

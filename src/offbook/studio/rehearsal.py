"""The scene that the author is playing, with every turn of it. It outlasts the page."""

from typing import NamedTuple

from offbook.authoring.sitting import Sitting
from offbook.errors import OffbookError
from offbook.story.story import Story
from offbook.story.turn import Turn
from offbook.studio.source import Source


class Exchange(NamedTuple):
    said: str | None  # what the author typed to say, which a turn leaves out
    turn: Turn
    aside: str = ""  # if this is no turn, but the story being taken up after an edit


class Rehearsal:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.sitting: Sitting | None = None
        self.exchanges: list[Exchange] = []
        self.role: str | None = None
        self.seed = 0
        self.unsaid = ""  # typed, and not yet played
        self.edition = 0

    def follow(self, story: Story) -> Sitting:
        """Return the sitting, which goes on from the same point if the story has been rebuilt."""
        if self.sitting and self.sitting.story is story:
            return self.sitting
        if not self.sitting or len(self.exchanges) == 1:
            return self.restart(story)
        try:
            self.sitting.turn = turn = self.sitting.adopt(story)
        except OffbookError:
            return self.restart(story)
        if self.exchanges[-1].aside and not self.exchanges[-1].turn.gone:
            self.exchanges.pop()
        self._add(Exchange(None, turn, "The story changed. The scene goes on from here."))
        return self.sitting

    def restart(self, story: Story) -> Sitting:
        role = self.role if self.role in story.roles else None
        self.role = None  # so that a role which cannot be played is not tried again
        self.edition += 1
        self.sitting = Sitting(self._source.location, lambda: story, role, self.seed)
        self.role, self.exchanges = role, []
        self._add(Exchange(None, self.sitting.turn))
        return self.sitting

    def play(self, sitting: Sitting, line: str) -> None:
        turn = sitting.play(line, ())
        self._add(Exchange(turn.understanding.text if turn.understanding else None, turn))

    def undo(self, sitting: Sitting) -> None:
        sitting.undo()
        while self.exchanges.pop().aside:
            pass
        self.edition += 1

    def _add(self, exchange: Exchange) -> None:
        self.exchanges.append(exchange)
        self.edition += 1

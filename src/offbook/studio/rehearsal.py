"""The scene that the author is playing, with every turn of it. It outlasts the page."""

from collections.abc import Sequence
from typing import NamedTuple

from offbook.authoring.sitting import Sitting
from offbook.authoring.source import Source
from offbook.authoring.talks import Step, Talk, step_of
from offbook.errors import OffbookError
from offbook.story.story import Story
from offbook.story.turn import Turn
from offbook.studio.origins import Origin, Texts, origins_of


class Exchange(NamedTuple):
    said: str | None  # what the author typed to say, which a turn leaves out
    turn: Turn
    aside: str = ""  # if this is no turn, but the story being taken up after an edit
    origins: Sequence[Origin] = ()
    texts: Texts = {}  # in which its places are true
    step: Step | None = None  # what the author did


class Rehearsal:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.sitting: Sitting | None = None
        self.exchanges: list[Exchange] = []
        self.role: str | None = None
        self.seed = 0
        self.unsaid = ""  # typed, and not yet played
        self.edition = 0
        self._texts: Texts = {}

    @property
    def has_played(self) -> bool:
        return any(not each.aside for each in self.exchanges[1:])

    def follow(self, story: Story, texts: Texts | None = None) -> Sitting:
        """Return the sitting, which goes on from the same point if the story has been rebuilt."""
        if self.sitting and self.sitting.story is story:
            return self.sitting
        self._texts = texts or {}
        if not self.sitting or not self.has_played:
            return self.restart(story)
        try:
            self.sitting.turn = turn = self.sitting.adopt(story)
        except OffbookError as error:
            sitting = self.restart(story)
            said = f"The story changed, and the scene starts again: {error.diagnostic.cause}."
            self._add(Exchange(None, sitting.turn, said))
            return sitting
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
        self._add(self._traced(self.sitting, None, "", ""))
        return self.sitting

    def play(self, sitting: Sitting, line: str) -> None:
        menu, view = sitting.turn.menu, sitting.scene.view
        events = {str(number): item.id for number, item in enumerate(menu, 1)}
        event = events.get(line.strip()) or line.strip().removeprefix("/send ").strip()
        step = step_of(line, sitting.turn)
        heard = sitting.play(line, ()).understanding
        said = heard.text if heard else None
        exchange = self._traced(sitting, said, view.place if view else "", "" if heard else event)
        self._add(exchange._replace(step=step))

    def talk(self) -> Talk:
        """Return what the author has played, as a talk with no labels yet."""
        talk: Talk = {"steps": [x.step for x in self.exchanges if x.step], "seed": self.seed}
        return talk | {"role": self.role} if self.role else talk

    def _traced(self, sitting: Sitting, said: str | None, left: str, event: str) -> Exchange:
        """`left` is the place that the player was in before."""
        lore, view, turn = sitting.story.built.lore, sitting.scene.view, sitting.turn
        arrival = view.place if view and view.place != left else ""
        origins = origins_of(lore, turn, self._texts, arrival, event) if lore else ()
        return Exchange(said, turn, "", origins, self._texts)

    def undo(self, sitting: Sitting) -> None:
        sitting.undo()
        while self.exchanges.pop().aside:
            pass
        self.edition += 1

    def _add(self, exchange: Exchange) -> None:
        self.exchanges.append(exchange)
        self.edition += 1

"""What a line meant, and listeners for it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from offbook.errors import unknown
from offbook.facts.store import Arguments
from offbook.rules.book import STANDARD_FILE, show
from offbook.rules.line import Chunk, lay_out
from offbook.rules.memory import Firing
from offbook.rules.why import Likeness, Why, explain


class Act(Struct, frozen=True, gc=False):
    """A discourse act."""

    act: str
    args: Arguments = ()

    def __str__(self) -> str:
        return show((self.act, self.args))


class Guess(Struct, frozen=True):
    """What the examples make of a line."""

    acts: list[Act]
    explain: Callable[[], tuple[Likeness, ...]]  # put off, since few lines are ever explained


class Understanding(Struct, frozen=True, gc=False):
    text: str
    acts: list[Act]  # highest priority first, and then in the order asserted
    chunks: Sequence[Chunk] = ()
    firings: Sequence[Firing] = ()
    guess: Guess | None = None  # None if the examples were not consulted

    @property
    def why(self) -> Why:
        """The explanation, built on each use. Later changes to the scene do not alter it."""
        acts = [(act.act, act.args) for act in self.acts]
        taught = self.guess.explain() if self.guess else ()
        return explain(lay_out(self.chunks, {}), self.firings, acts, taught)

    @property
    def own_acts(self) -> frozenset[Act]:
        """The acts that the story's own rules gave, and not the standard library."""
        firings = (each for each in self.firings if each.rule.file != STANDARD_FILE)
        return frozenset(Act(*fact) for firing in firings for fact in firing.asserted)

    def row(self) -> dict[str, Any]:
        """Return the text and the acts, as `understand --json` gives them."""
        acts = [{"act": act.act, "args": list(act.args)} for act in self.acts]
        return {"text": self.text, "acts": acts}

    def __repr__(self) -> str:
        return f"Understanding(text={self.text!r}, acts={self.acts!r})"


class Listeners:
    """Python functions to call with discourse acts. They are code, and so no part of a save."""

    def __init__(self, acts: Iterable[str]) -> None:
        self._acts = frozenset(acts)
        self._listeners: list[tuple[str | None, Callable[[Act], object]]] = []

    def add(self, act: str | None, listener: Callable[[Act], object]) -> None:
        """Listen for one act, or with None, for all."""
        if act is not None and act not in self._acts:
            raise unknown("act", act, self._acts)
        self._listeners.append((act, listener))

    def remove(self, listener: Callable[[Act], object]) -> None:
        self._listeners = [pair for pair in self._listeners if pair[1] != listener]

    def notify(self, acts: Iterable[Act]) -> None:
        """For each act in turn, call its listeners in the order that they were added."""
        for act in acts:
            for wanted, listener in tuple(self._listeners):
                if wanted in (None, act.act):
                    listener(act)

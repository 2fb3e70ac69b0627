"""Following a scene move by move, and forecasting the next."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats, Numbering, ints
from offbook.events import Event, with_effects
from offbook.facts.store import FactStore
from offbook.moves.amounts import last_named
from offbook.moves.binding import Bound
from offbook.moves.cues import States, scene_cues, states_of
from offbook.moves.model import MoveModel
from offbook.moves.move import Move
from offbook.moves.names import Heard
from offbook.moves.network import Net
from offbook.moves.reading import Reader, Reading
from offbook.moves.slots import current_values
from offbook.moves.thread import Thread


class Forecast(NamedTuple):
    """What comes next in a scene as it stands."""

    thread: Thread
    facts: FactStore
    states: States
    odds: Floats  # of each outcome


class Moment(NamedTuple):
    """A say or act row, or the end, with the odds that each outcome had of coming there."""

    event: Event | None
    reading: Reading | None
    odds: Floats


class Follower:
    """Holds nothing of any scene, so norms and characters share one."""

    def __init__(self, model: MoveModel) -> None:
        self.model = model
        self.reader = Reader(model.language)
        self._forecaster = Net(model.forecaster)
        roles: Numbering[str] = Numbering()
        self._role = ints(roles[move.role] for move in model.outcomes)
        self._roles = list(roles)

    def bind(self, thread: Thread, facts: FactStore, role: str, heard: Heard) -> Bound:
        values = partial(current_values, thread.values, facts)
        return self.reader.binder.bind(role, heard, values, last_named(thread.amounts, role))

    def read(self, thread: Thread, facts: FactStore, role: str, text: str) -> Reading:
        """Read a recorded line, or a character's."""
        bound = self.bind(thread, facts, role, self.reader.binder.names.hear(text))
        return self.reader.interpret(role, bound, thread.prompt)

    def forecast(self, thread: Thread, facts: FactStore) -> Forecast:
        states = states_of(facts)
        odds = self._forecaster.probabilities(scene_cues(thread, facts, states, self.model.cuts))
        return Forecast(thread, facts, states, odds)

    def roles(self, forecast: Forecast) -> dict[str, float]:
        """Return the probability that each role moves next. No role is the end."""
        return dict(zip(self._roles, np.bincount(self._role, forecast.odds).tolist(), strict=True))

    def likeliest_line(self, forecast: Forecast, role: str) -> Move | None:
        """Return the likeliest move, if it is a line of the role's."""
        best = self.model.outcomes[int(forecast.odds.argmax())]
        return best if best.role == role and best.kind else None

    def replay(self, events: Iterable[Event]) -> Iterator[Moment]:
        """Yield each say or act row of a session, and then its end."""
        thread, facts = Thread(), FactStore()
        for event, changes in with_effects(events):
            if event:
                role, text = event.role or "", event.text or ""
                reading = self.read(thread, facts, role, text) if event.kind == "say" else None
                yield Moment(event, reading, self.forecast(thread, facts).odds)
                thread.follow(event, changes, reading)
            for row in (event, *changes) if event else changes:
                facts.observe(row)
        yield Moment(None, None, self.forecast(thread, facts).odds)

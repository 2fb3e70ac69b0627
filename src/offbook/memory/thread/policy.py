"""The thread's models, made ready for play."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offbook.arrays import Floats
from offbook.events import Event
from offbook.facts.store import FactStore
from offbook.memory.thread.cues import States, scene_cues, states_of
from offbook.memory.thread.model import ThreadModel
from offbook.memory.thread.network import Net
from offbook.memory.thread.ranker import Candidate, Outcomes, rerank
from offbook.memory.thread.reading import Reader
from offbook.memory.thread.slots import current_values
from offbook.memory.thread.standing import Standing
from offbook.memory.thread.state import Thread
from offbook.memory.thread.voice import Voice
from offbook.memory.traces import Traces


class Forecast(NamedTuple):
    """What comes next in a scene as it stands."""

    thread: Thread
    facts: FactStore
    states: States
    odds: Floats  # of each outcome
    roles: dict[str, float]  # of each role moving; no role is the end


class Policy:
    def __init__(self, model: ThreadModel, traces: Traces, vocabulary: Mapping[str, int]) -> None:
        self.customs = model.customs
        self.outcomes = Outcomes(model.outcomes, model.about, model.wants)
        self.voice = Voice(model, traces)
        self._reranker = Net(model.reranker)
        self._forecaster = Net(model.forecaster)
        self._reader = Reader(model.language, vocabulary)

    def follow(
        self,
        thread: Thread,
        facts: FactStore,
        event: Event | None,
        changes: Sequence[Event],
        is_opening: bool,
        acts: Sequence[str] = (),
    ) -> None:
        """Add an event to the thread. `acts` are the discourse acts that rules found in a line."""
        if not event:
            thread.add_state(() if is_opening else changes)
            return
        if event.kind == "act":
            thread.add_act(event, changes)
            return
        prompt = thread.recent[-1].general if thread.recent else ""

        def values(thing: str) -> dict[str, str]:
            return current_values(thread.values, facts, thing)

        reading = self._reader.read(event.role or "", event.text or "", values, prompt, acts)
        thread.add_line(reading, event.line_id)
        thread.add_state(changes)
        if not reading.move.thing and reading.move.general in self.customs.promises:
            self._take_up(thread, reading.move.role)

    def _take_up(self, thread: Thread, role: str) -> None:
        """A promise that names nothing is for the oldest request, which is now as if just made."""
        for request in thread.open_requests():
            if request.role != role and request.thing in self.customs.served:
                request.at = request.last = thread.moves - 1
                return

    def forecast(self, thread: Thread, facts: FactStore) -> Forecast:
        states = states_of(facts)
        odds = self._forecaster.probabilities(scene_cues(thread, facts, states))
        return Forecast(thread, facts, states, odds, self.outcomes.roles(odds))

    def rank(self, forecast: Forecast, role: str, turn_seed: int) -> dict[Candidate, float]:
        """Return a role's candidates, each with its probability after a second look."""
        thread, facts, states, odds, _ = forecast
        candidates = self.outcomes.candidates(odds, role, thread, turn_seed)
        standing = Standing(thread, facts, states, self.outcomes.wants)
        chances = rerank(self._reranker, candidates, standing) if candidates else []
        return dict(zip(candidates, chances, strict=True))

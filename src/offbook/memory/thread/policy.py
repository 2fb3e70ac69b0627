"""The thread's models, made ready for play."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from offbook.arrays import Floats
from offbook.events import Event
from offbook.facts.store import FactStore
from offbook.memory.thread.cues import States, scene_cues, states_of
from offbook.memory.thread.model import Template, ThreadModel
from offbook.memory.thread.moves import Move
from offbook.memory.thread.names import Named, named
from offbook.memory.thread.network import Net
from offbook.memory.thread.ranker import Candidate, Outcomes, rerank
from offbook.memory.thread.reading import Bound, Reader, Reading
from offbook.memory.thread.slots import THING, current_values, literal_parts, slots_of
from offbook.memory.thread.standing import Standing
from offbook.memory.thread.state import Thread
from offbook.memory.thread.voice import Voice
from offbook.memory.traces import Traces
from offbook.syntax.parse import Parse
from offbook.syntax.stances import STANCE_CHANCE, Mention
from offbook.words.tokens import tokenize

FAMILIAR = 0.95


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
        self.names = model.language.binding.names
        self._things = {thing.casefold(): thing for thing in self.names.values()}
        self._worded: dict[str, set[str]] = defaultdict(set)
        for each in model.templates:
            self._worded[each.role].add(each.kind)
        self._orders = self._usual_orders(model.templates)

    def read(
        self, thread: Thread, facts: FactStore, role: str, text: str, acts: Sequence[str]
    ) -> Reading:
        """Read a recorded line or a character's. `acts` are those that rules found in it."""
        bound = self._bind(thread, facts, role, *self._reader.binder.names.read(text))
        return self._reader.interpret(role, bound, _prompt(thread), acts)

    def read_typed(
        self,
        thread: Thread,
        facts: FactStore,
        role: str,
        parse: Parse,
        mentions: Sequence[Mention],
        acts: Sequence[str],
    ) -> tuple[Reading, float]:
        """Return the player's line, and how sure it is that recorded play has an answer to it.

        A line like the recorded ones means what they did. In any other, stances decide what is
        asked for, and an order is put in the recorded players' words.
        """
        reader = self._reader
        mentions = [
            each._replace(thing=self._things[key])
            for each in mentions
            if (key := str(each.thing).casefold()) in self._things
        ]
        bound = self._bind(thread, facts, role, parse, named(mentions))
        familiarity = reader.familiarity(role, bound, self._worded[role])
        wares = [each for each in mentions if each.thing in self.voice.wares]
        if familiarity >= FAMILIAR and len(wares) < 2 and not any(m.is_ruled for m in wares):
            return reader.interpret(role, bound, _prompt(thread), acts), familiarity
        idle = [each for each in wares if each.stance in ("asked", "named")]
        meant = named([each for each in mentions if each not in idle])
        bound = self._bind(thread, facts, role, parse, meant)
        reading = reader.interpret(role, bound, _prompt(thread), acts)
        wanted = [str(each.thing) for each in wares if each.stance == "wanted"]
        if not wanted or not (order := self._orders.get(role)):
            return reading, familiarity
        move, wording = Move(role, kind=order[0], thing=wanted[0]), [*order[1], *acts]
        return reading._replace(move=move, wording=wording, topic=[], asked=wanted), STANCE_CHANCE

    def follow(
        self,
        thread: Thread,
        event: Event | None,
        changes: Sequence[Event],
        is_opening: bool,
        reading: Reading | None,
    ) -> None:
        """Add an event to the thread, with its reading if it is a line."""
        if not event:
            thread.add_state(() if is_opening else changes)
        elif not reading:
            thread.add_act(event, changes)
        else:
            thread.add_line(reading, event.line_id)
            thread.add_state(changes)
            if not reading.move.thing and reading.move.general in self.customs.promises:
                self._take_up(thread, reading.move.role)

    def _bind(
        self, thread: Thread, facts: FactStore, role: str, parse: Parse, things: Sequence[Named]
    ) -> Bound:
        values = partial(current_values, thread.values, facts)
        return self._reader.binder.bind(role, parse, things, values)

    def _usual_orders(self, templates: Sequence[Template]) -> dict[str, tuple[str, list[str]]]:
        """Return the kind and the wording of each role's commonest way to ask for a thing."""
        orders = {}
        for template in sorted(templates, key=lambda each: each.uses * len(each.things)):
            if slots_of(template.text) == (THING,) and self.voice.wares & {*template.things}:
                before, after = map(tokenize, literal_parts(template.text))
                wording = [*before, f"{{{THING}}}", *after]
                if self._reader.asks(template.role, wording, ""):
                    orders[template.role] = template.kind, wording
        return orders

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


def _prompt(thread: Thread) -> str:
    return thread.recent[-1].general if thread.recent else ""

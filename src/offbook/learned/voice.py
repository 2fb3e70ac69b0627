"""From a move to a recorded line or act, with its slots filled from this scene."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from offbook.arrays import Ints, positions_by
from offbook.chance import swayed
from offbook.collective.traces import NONE, Traces
from offbook.events import WORLD, Event
from offbook.facts.store import FactStore
from offbook.learned.model import Repertory, Template
from offbook.moves.amounts import last_named, latest, written
from offbook.moves.model import MoveModel
from offbook.moves.move import END, Move
from offbook.moves.names import own_name
from offbook.moves.slots import THING, current_values, fill, slots_of
from offbook.moves.thread import Thread
from offbook.norms.lexicon import Action, Assignment

WITHHELD = "the recorded answers are withheld: approve some from `offbook review --withheld`"

_GENERIC = 3  # things that a line was said about, before it is trusted with any other
_CHOICES = 8
_SET_PHRASES = 0.8  # of a kind's uses: if its top few lines have this share, context is not asked
_NEAR = 0.4  # the least likeness of a stand-in
_REPEAT = 0.3  # the weight of a line that has lately been said
_ALIKE = 4
_FEW_VALUES = 4


class Setting(NamedTuple):
    """What voicing a move needs from its scene."""

    thread: Thread
    facts: FactStore
    turn_seed: int  # 0 takes the first choice
    is_reserved: Callable[[int], bool]
    closest: Callable[[Ints], list[int]]  # orders steps by how like the scene their past is


class Voiced(NamedTuple):
    event: Event
    step: int
    action: Action | None = None


class _Poll(NamedTuple):
    """Which of a kind's templates players used after the same moves."""

    ranking: list[tuple[int, float]]  # each template and its votes, the most first
    steps: Ints
    votes: Ints  # of each step
    templates: Ints

    def steps_of(self, template: int) -> Iterator[int]:
        """Yield the steps that said a template, the one with the most votes first."""
        votes = self.votes * (self.templates == template)
        while votes.item(best := int(votes.argmax())):
            yield self.steps.item(best)
            votes[best] = 0


class Voice:
    def __init__(self, moves: MoveModel, model: Repertory, traces: Traces) -> None:
        self._model = model
        self._traces = traces
        self._poll = lru_cache(512)(self._take_poll)
        self._numbers = {move: number for number, move in enumerate(moves.outcomes)}
        self._by_outcome = positions_by(model.step_outcome)
        self._spoken = positions_by(np.where(model.step_template == NONE, NONE, model.step_outcome))
        # A kind with no line of its own that may be said is voiced by its lines' stand-ins.
        recorded = traces.recorded
        for outcome in self._by_outcome.keys() - self._spoken.keys():
            steps = self._by_outcome[outcome]
            sources = recorded.source[steps[recorded.weight[steps] >= _NEAR]]
            if len(sources := sources[model.step_template[sources] != NONE]):
                self._spoken[outcome] = sources
        self._sayable = {moves.outcomes[each] for each in self._spoken if each != NONE}
        of_kind: dict[tuple[str, str], list[int]] = defaultdict(list)
        uses: Counter[tuple[str, str]] = Counter()
        for number, template in enumerate(model.templates):
            of_kind[template.role, template.kind].append(number)
            uses[template.role, template.kind] += template.uses
        self._is_set = {
            kind: sum(model.templates[each].uses for each in numbers[:_CHOICES])
            >= _SET_PHRASES * uses[kind]
            for kind, numbers in of_kind.items()
        }
        binding = moves.language.binding
        self.wares, self._spoken_of = model.wares(moves), binding.spoken
        sizes = Counter(variable for value in binding.values for variable in value.variables)
        self._open = {
            each for each in binding.spoken if sizes[each] > _FEW_VALUES or not sizes[each]
        }

    def line(self, move: Move, setting: Setting) -> Voiced | str:
        """Return a line for the move, or why there is none."""
        values = _values(move, setting.thread, setting.facts)
        last = latest(last_named(setting.thread.amounts, move.role))
        # A line may name another thing that comes on request only if that is wanted too.
        unwanted = self.wares - {each.thing for each in setting.thread.open_requests()}
        found: dict[int, tuple[float, Iterable[int]]] = {}
        lack = (
            WITHHELD
            if move.outcome not in self._sayable
            else "no line of the kind suits this thing"
        )
        for number, weight, steps in self._lines(move, setting):
            template = self._model.templates[number]
            if (
                number in found
                or not _suits(template, move.thing)
                or unwanted.intersection(template.also)
            ):
                continue
            if missing := [slot for slot in slots_of(template.text) if not values.get(slot)]:
                lack = f'nothing in the scene fills {{{missing[0]}}} in "{template.text}"'
                continue
            if template.after is not None and last not in template.after:
                lack = f'the number in "{template.text}" was for another scene'
                continue
            is_repeat = template.id in setting.thread.lines
            found[number] = weight * (_REPEAT if is_repeat else 1), steps
            if len(found) == _CHOICES or not (setting.turn_seed or is_repeat):
                break
        shares = swayed({number: each[0] for number, each in found.items()}, setting.turn_seed, 2)
        for number in sorted(shares, key=shares.__getitem__, reverse=True):
            for step in filterfalse(setting.is_reserved, found[number][1]):
                return self._said(self._model.templates[number], step, move, values)
        return "every recorded game with such a line is reserved" if found else lack

    def answer(self, step: int, thread: Thread, facts: FactStore) -> Voiced | None:
        """Return the very line of a step, if this scene can fill its slots."""
        template = self._model.templates[self._model.step_template.item(step)]
        move = Move(template.role, kind=template.kind, thing=next(iter(template.things), ""))
        values = _values(move, thread, facts)
        is_filled = all(map(values.get, slots_of(template.text)))
        return self._said(template, step, move, values) if is_filled else None

    def act(self, move: Move, setting: Setting) -> Voiced | str:
        """Return an act for the move, with the effects that it should have here."""
        steps = self._by_outcome[self._numbers[move]]
        action = self._traces.action(steps.item(0))
        has_values = action and any(each.variable in self._model.valued for each in action.effects)
        ordered = setting.closest(steps) if has_values else map(int, steps)
        step = next((each for each in ordered if not setting.is_reserved(each)), None)
        event = None if step is None else self._traces.event(step)
        if step is None or not event or not (action := self._traces.action(step)):
            return "every recorded game with this act is reserved"
        effects = tuple(self._bound(action.effects, move, setting.thread))
        return Voiced(event, step, action._replace(effects=effects))

    def _lines(self, move: Move, setting: Setting) -> Iterator[tuple[int, float, Iterable[int]]]:
        """Yield a kind's templates, the likeliest first, each with a weight and its steps."""
        model, kind = self._model, (move.role, move.kind)
        steps = self._spoken.get(self._numbers[move.outcome])
        if steps is None:
            return
        is_set = self._is_set.get(kind, True)
        if not is_set:
            for rank, step in enumerate(setting.closest(steps)):
                number = model.step_template.item(step)
                yield number, model.templates[number].uses ** 0.5 / (rank + 2), [step]
        thread = setting.thread
        before = [self._numbers.get(each.outcome) for each in (END, END, *thread.recent)[-2:]]
        act = self._numbers.get(thread.acts[-1]) if thread.acts else NONE
        poll = self._poll(self._numbers[move.outcome], *before, act)
        for number, weight in poll.ranking:
            yield number, weight if is_set else weight * 1e-9, poll.steps_of(number)

    def _take_poll(
        self, outcome: int, earlier: int | None, last: int | None, act: int | None
    ) -> _Poll:
        """Each use of a template votes for it, and for more if the same moves led up to it."""
        steps, outcomes = self._spoken[outcome], self._model.step_outcome
        votes = np.ones(len(steps), np.uint16)
        votes[outcomes.take(steps - 1) == last] *= _ALIKE
        votes[outcomes.take(steps - 2) == earlier] *= _ALIKE
        votes[outcomes.take(self._traces.last_act.take(steps)) == act] *= _ALIKE**2
        numbers = self._model.step_template.take(steps)
        weights = np.bincount(numbers, votes)
        used = (weights > 0).nonzero()[0]
        best = used[(-weights[used]).argsort(kind="stable")][: 25 * _CHOICES]
        ranking = [*zip(best.tolist(), weights[best].tolist(), strict=True)]
        return _Poll(ranking, steps, votes, numbers)

    def _said(self, template: Template, step: int, move: Move, values: Mapping[str, str]) -> Voiced:
        worded = {THING: template.things[move.thing]} if template.things.get(move.thing) else {}
        recorded = self._traces.recorded
        to = None if recorded.to[step] == NONE else recorded.roles[recorded.to[step]]
        to = to and self._model.customs.addressees.get(f"{move.role} {move.thing}", to)
        text = fill(template.text, {**values, **worded})
        return Voiced(
            Event(kind="say", role=move.role, text=text, to=to, line_id=template.id), step
        )

    def _bound(
        self, effects: Iterable[Assignment], move: Move, thread: Thread
    ) -> Iterator[Assignment]:
        """Put this scene's values in the place of those that the recording's players gave."""
        copies = self._model.customs.copies.get(move.name, {})
        spoken = self._spoken_of if move.role != WORLD else ()
        for effect in effects:
            variable = effect.variable
            if (source := copies.get(variable)) in thread.values:
                yield effect._replace(value=thread.values[source or ""][0])
            elif variable in spoken and variable in thread.told:
                yield effect._replace(value=thread.told[variable][0])
            elif variable in spoken and variable in self._open:
                yield effect._replace(value=thread.values.get(variable, ("",))[0])
            else:
                yield effect


def _values(move: Move, thread: Thread, facts: FactStore) -> dict[str, str]:
    amounts = {slot: written(n) for slot, n in last_named(thread.amounts, move.role).items()}
    return (
        current_values(thread.values, facts, move.thing) | amounts | {THING: own_name(move.thing)}
    )


def _suits(template: Template, thing: str) -> bool:
    """Keep `a glass of {thing}` for what it was said about, and let `one {thing}` take any."""
    if not thing:
        return not template.things
    return thing in template.things or len(template.things) >= _GENERIC

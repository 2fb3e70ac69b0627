"""The paper's simulator: visit every place, take the top three choices, and see where it stops.

The paper's tokens only ever open things, so one play is enough. Here a choice can also shut
something (trust falls, a gate says `not`), so each such choice is also tried as early as it can be.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from offbook.errors import Place
from offbook.facts.evaluate import apply, holds
from offbook.facts.language import (
    And,
    Assign,
    Condition,
    Effect,
    Pattern,
)
from offbook.facts.names import parts_of
from offbook.facts.store import FactStore
from offbook.lore.model import Lore, Rule
from offbook.lore.risks import Risks
from offbook.lore.runtime import names_in
from offbook.lore.talk import Talk
from offbook.lore.testimony import BROKEN, CLAIMED, CONFRONTED, EXPOSED
from offbook.lore.witnesses import Witnesses

TOP = 3
_LONGEST = 10_000  # steps, since a script may take back what it gives
_TIMES = 10  # that one of the script's effects is repeated, to see whether it opens anything


class Scripted(NamedTuple):
    """An effect of the script's, which is taken to be within reach once its condition holds."""

    effect: Effect
    when: Condition
    place: Place | None
    is_setup: bool = False


class Step(NamedTuple):
    """A move that changes the story."""

    kind: str  # go, ask, put, do or script
    id: str
    at: str
    to: str
    text: str
    gives: tuple[str, ...]
    then: tuple[Effect, ...]


@dataclass
class Play:
    """One simulated play-through."""

    facts: FactStore = field(default_factory=FactStore)
    talk: Talk = field(default_factory=Talk)
    path: list[Step] = field(default_factory=list)

    def copy(self) -> "Play":
        return Play(deepcopy(self.facts), deepcopy(self.talk), [*self.path])


def simulate(runtime: Witnesses, player: str = "", script: Sequence[Scripted] = ()) -> list[Play]:
    """Return finished plays: a careful one, a rash one, and one for each risky choice."""
    return _Simulator(runtime, script).plays(player)


class _Simulator:
    def __init__(self, runtime: Witnesses, script: Sequence[Scripted]) -> None:
        self._runtime, self._lore = runtime, runtime.lore
        self._script = [*script, *_repeatable(runtime.lore)]
        tests = parts_of(([*rules(runtime.lore)], runtime.lore.lies, [x.when for x in script]))
        facts = [each for each in tests if isinstance(each, Pattern)]
        self._awaited = {x.args[0] for x in facts if x.name == "told" and x.args}
        self._awaits_puts = any(x.name == CONFRONTED for x in facts)
        self._lines = {line.id: line for line in self._lore.lines}
        self._risks = Risks(self._lore, rules(self._lore))

    def plays(self, player: str) -> list[Play]:
        start = Play(talk=Talk(player))
        self._runtime.open(start.facts, start.talk)
        setup = (each.effect for each in self._script if each.is_setup)
        apply(setup, start.facts, {"player": player})
        self._runtime.settle(start.facts, start.talk)
        branches: dict[tuple[str, str], Play] = {}
        plays = [self._finish(start.copy(), branches)]
        if branches:
            plays += [self._finish(play) for play in branches.values()]
            plays.append(self._finish(start, rash=True))
        return plays

    def _finish(
        self, play: Play, branches: dict[tuple[str, str], Play] | None = None, rash: bool = False
    ) -> Play:
        """Play on while anything changes. Risky steps wait until there is no other, unless rash."""
        at = ""
        while self._runtime.ending(play.facts, play.talk) is None:
            postponed = []
            for step in self._steps(play, at):
                ends = self._ends(play, step)
                if not ends and (rash or not self._is_risky(step)):
                    break
                postponed.append((ends, step))
                if branches is not None and (step.kind, step.id) not in branches:
                    branches[step.kind, step.id] = self._take(play.copy(), step)
            else:
                if not postponed and self._play_script(play):
                    continue
                if not postponed:
                    break
                step = min(postponed, key=lambda waiting: waiting[0])[1]
            self._take(play, step)
            at = step.at
        return play

    def _steps(self, play: Play, first: str) -> Iterator[Step]:
        """Yield the steps on offer anywhere that the player has been, nearest first."""
        runtime, facts, talk = self._runtime, play.facts, play.talk
        view, held = runtime.look(facts, talk), runtime.held(facts)
        visited, past = (facts.relations.get(name, []) for name in ("visited", "happened"))
        names = {view.place: view.name} | {way.id: way.text for way in view.ways}
        for at in sorted(names, key=lambda at: at != first):
            if at != view.place and (at,) not in visited:
                rule = self._lore.places[at].rule
                yield Step("go", at, at, "", f"go to {names[at]}", rule.gives, rule.then)
                continue
            there = facts if at == view.place else self._moved(play, at)
            for name in runtime.events(there, talk):
                rule = self._lore.events[name].rule
                if (name,) not in past or not held.issuperset(rule.gives):
                    yield Step("do", name, at, "", f"event {name}", rule.gives, rule.then)
            for role in runtime.present(there, talk):
                yield from self._questions(there, talk, at, role)
                yield from self._challenges(there, talk, at, role)

    def _questions(self, facts: FactStore, talk: Talk, at: str, role: str) -> Iterator[Step]:
        """A token must be won from the top three. A claim may take the player further down."""
        runtime, lore = self._runtime, self._lore
        held, told = runtime.held(facts), names_in(facts, "told")
        size = None if runtime.has_testimony or self._awaited else TOP
        for rank, item in enumerate(runtime.menu(facts, talk, role, size)):
            line = self._lines[item.id]
            sentence = lore.sentences[line.sentence]
            topic, claim = lore.topics[sentence.topic], sentence.testimony.claim
            is_new = not topic.kind and topic.name not in told
            then = topic.rule.then if is_new else ()
            claimed = (x[1:] for x in facts.relations.get(CLAIMED, ()))
            is_awaited = (is_new and topic.name in self._awaited) or (
                claim and (claim,) not in claimed
            )
            if is_awaited or (rank < TOP and (then or not held.issuperset(line.gives))):
                text = f"ask {lore.cast[role]}: {item.text}"
                yield Step("ask", item.id, at, role, text, line.gives, then)

    def _challenges(self, facts: FactStore, talk: Talk, at: str, role: str) -> Iterator[Step]:
        runtime = self._runtime
        for what in runtime.at_hand(facts, talk, role):
            is_heeded = self._awaits_puts or what in runtime.claims.replies
            is_new = is_heeded and (role, what) not in facts.relations.get(CONFRONTED, ())
            if not is_new and not runtime.is_telling(facts, talk, role, what):
                continue
            challenge = runtime.challenge(facts, talk, role, what)
            kinds = (BROKEN, EXPOSED, *[CONFRONTED] * (self._awaits_puts or bool(challenge.answer)))
            before, after = (
                [x.relations.get(k, []) for k in kinds] for x in (facts, challenge.facts)
            )
            if before != after:
                text = f"put {what} to {self._lore.cast[role]}"
                gives = challenge.answer.gives if challenge.answer else ()
                yield Step("put", what, at, role, text, gives, ())

    def _play_script(self, play: Play) -> bool:
        """Take one of the script's effects that opens something, or else all of them together."""
        bindings = [{"player": play.talk.player, "speaker": who} for who in self._lore.cast]
        ready = [
            each
            for each in self._script
            if not each.is_setup and holds(each.when, play.facts, bindings[0])
        ]
        before = self._progress(play)
        for tried in [*([each] for each in ready), *[ready] * (len(ready) > 1)]:
            trial, effects = play.copy(), [each.effect for each in tried]
            for _ in range(_TIMES if any(isinstance(each, Assign) for each in effects) else 1):
                for own in bindings:
                    apply(effects, trial.facts, own)
                self._runtime.settle(trial.facts, trial.talk)
                ends = self._runtime.ending(trial.facts, trial.talk)
                if ends or self._progress(trial) > before or next(self._steps(trial, ""), None):
                    text = (
                        f"the effect at {tried[0].place}" if tried[0].place else "a better feeling"
                    )
                    gives = tuple(sorted(self._runtime.held(trial.facts) - before))
                    play.facts = trial.facts
                    play.path.append(Step("script", text, "", "", text, gives, ()))
                    return len(play.path) < _LONGEST
        return False

    def _progress(self, play: Play) -> set[str]:
        return self._runtime.held(play.facts) | names_in(play.facts, BROKEN)

    def _moved(self, play: Play, at: str) -> FactStore:
        facts = FactStore(
            {name: [*held] for name, held in play.facts.relations.items()},
            {thing: {**state} for thing, state in play.facts.things.items()},
        )
        self._runtime.go(facts, play.talk, at)
        return facts

    def _take(self, play: Play, step: Step) -> Play:
        runtime, facts, talk = self._runtime, play.facts, play.talk
        if step.at != runtime.place(facts):
            runtime.go(facts, talk, step.at)
        if step.kind == "do":
            runtime.trigger(facts, talk, step.id)
        elif step.kind == "ask":
            runtime.commit(facts, talk, runtime.answer(facts, talk, step.to, step.id))
        elif step.kind == "put":
            challenge = runtime.challenge(facts, talk, step.to, step.id)
            runtime.confront(facts, talk, challenge)
            if challenge.answer:
                runtime.commit(facts, talk, challenge.answer)
        runtime.settle(facts, talk)
        play.path.append(step)
        return play

    def _ends(self, play: Play, step: Step) -> bool:
        held = self._runtime.held(play.facts).union(step.gives)
        rules = (ending.rule for ending in self._lore.endings.values())
        return any(
            held.issuperset(r.needs) and not set(r.needs).isdisjoint(step.gives) for r in rules
        )

    def _is_risky(self, step: Step) -> bool:
        is_withdrawing = step.kind == "put" and self._risks.of_putting(step.id)
        return is_withdrawing or self._risks.of_step(step.id, step.gives, step.then)


def _repeatable(lore: Lore) -> Iterator[Scripted]:
    """Yield the effects of the events that can happen again, for when a play needs them to."""
    for name, event in lore.events.items():
        when = And((Pattern("happened", (name,)), event.rule.when))
        yield from (Scripted(x, when, event.rule.source) for x in event.rule.then if not event.once)


def rules(lore: Lore) -> Iterator[Rule]:
    """Yield every rule of a story."""
    yield from lore.tokens.values()
    for parts in (lore.topics, lore.places.values(), lore.events.values(), lore.endings.values()):
        yield from (part.rule for part in parts)

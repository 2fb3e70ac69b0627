"""The paper's simulator: visit every place, take the top three choices, and see where it stops.

The paper's tokens only ever open things, so one play is enough. Here a choice can also shut
something (trust falls, a gate says `not`), so each such choice is also tried as early as it can be.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from offbook.facts.language import (
    And,
    Assert,
    Assign,
    Call,
    Condition,
    Effect,
    Lookup,
    Not,
    Or,
    Pattern,
    Test,
)
from offbook.facts.names import names_read
from offbook.facts.store import FactStore
from offbook.lore.model import Lore, Rule
from offbook.lore.runtime import LoreRuntime
from offbook.lore.talk import Talk

TOP = 3


class Step(NamedTuple):
    """A move that changes the story."""

    kind: str  # go, ask or do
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


def simulate(runtime: LoreRuntime, player: str = "") -> list[Play]:
    """Return finished plays: a careful one, a rash one, and one for each risky choice."""
    return _Simulator(runtime).plays(player)


class _Simulator:
    def __init__(self, runtime: LoreRuntime) -> None:
        self._runtime, self._lore = runtime, runtime.lore
        self._lines = {line.id: line for line in self._lore.lines}
        self._shutting = {name for when in _gates(self._lore) for name in _shut_by(when, True)}

    def plays(self, player: str) -> list[Play]:
        start = Play(talk=Talk(player))
        self._runtime.open(start.facts, start.talk)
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
        told = {args[0] for args in facts.relations.get("told", ())}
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
                for item in runtime.menu(there, talk, role, TOP):
                    line = self._lines[item.id]
                    topic = self._lore.topics[self._lore.sentences[line.sentence].topic]
                    then = () if topic.id in told else topic.rule.then
                    if then or not held.issuperset(line.gives):
                        text = f"ask {self._lore.cast[role]}: {item.text}"
                        yield Step("ask", item.id, at, role, text, line.gives, then)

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
        play.path.append(step)
        return play

    def _ends(self, play: Play, step: Step) -> bool:
        held = self._runtime.held(play.facts).union(step.gives)
        rules = (ending.rule for ending in self._lore.endings.values())
        return any(
            held.issuperset(r.needs) and not set(r.needs).isdisjoint(step.gives) for r in rules
        )

    def _is_risky(self, step: Step) -> bool:
        tokens = self._lore.tokens
        effects = [*step.then, *(effect for token in step.gives for effect in tokens[token].then)]
        if self._shutting.intersection([step.id, *step.gives]):
            return True
        return not all(map(self._only_opens, effects))

    def _only_opens(self, effect: Effect) -> bool:
        match effect:
            case Assert(Pattern(name, args)):
                return self._shutting.isdisjoint([name, *map(str, args)])
            case Assign(place, Call("+", (same, int() | float() as amount))):
                return same == place and amount > 0 and place.variable not in self._shutting
        return False


def rules(lore: Lore) -> Iterator[Rule]:
    """Yield every rule of a story."""
    yield from lore.tokens.values()
    for parts in (lore.topics, lore.places.values(), lore.events.values(), lore.endings.values()):
        yield from (part.rule for part in parts)


def _gates(lore: Lore) -> Iterator[Condition]:
    return (rule.when for rule in rules(lore))


def _shut_by(condition: Condition, wanted: bool) -> Iterator[str]:
    """Yield the names of facts and variables whose coming or growing can make a gate shut."""
    match condition:
        case And(parts) | Or(parts):
            for part in parts:
                yield from _shut_by(part, wanted)
        case Not(inner):
            yield from _shut_by(inner, not wanted)
        case Pattern(name, args) if not wanted:
            yield from map(str, args[-1:] if name in ("has", "visited", "happened") else [name])
        case Test(Call(">" | ">=", (Lookup(), int() | float()))) if wanted:
            return
        case Test(term):
            yield from names_read(term)

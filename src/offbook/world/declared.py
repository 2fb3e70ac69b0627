"""A world that an author declared in world.toml."""

from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from offbook.events import WORLD, Event
from offbook.facts.evaluate import Bindings, apply, solve
from offbook.facts.language import Condition, Effect
from offbook.facts.store import TYPE, FactStore
from offbook.norms.lexicon import Action
from offbook.world.base import ABSENT, CANNOT, PLACE, Outcome, Refusal, fresh_id, state_row

ITS_OBJECT = "object"  # `appears = "object"`: the act's object is what comes into being

_MANY = 8  # things of one type


class Case(Struct, frozen=True):
    """One way that a verb can go. Empty `roles` or `objects` stand for any."""

    roles: tuple[str, ...]
    objects: tuple[str, ...]
    targets: tuple[str, ...]
    when: Condition
    effects: tuple[Effect, ...]
    appears: str
    note: str
    refuse: str


class _Match(NamedTuple):
    act: Event
    case: Case
    bindings: Bindings


class DeclaredWorld(Struct, frozen=True, tag="declared"):
    """Objects, places and verbs. The first case of a verb that fits an act decides it."""

    places: dict[str, str]  # name: description
    defaults: dict[str, dict[str, str]]  # by type: the state of a new instance
    things: dict[str, dict[str, str]]  # id or role: its state at the start
    cases: dict[str, tuple[Case, ...]]  # verb: its cases, in order

    @property
    def types(self) -> Collection[str]:
        return self.defaults

    @property
    def roles(self) -> list[str]:
        return [thing for thing, state in self.things.items() if TYPE not in state]

    def verbs(self, role: str) -> Collection[str]:
        return [
            verb
            for verb, cases in self.cases.items()
            if any(not case.roles or role in case.roles for case in cases)
        ]

    def opening(self, chance: Random) -> list[Event]:
        return [row for thing, state in self.things.items() for row in _rows(thing, state)]

    def resolve(self, act: Event, facts: FactStore) -> Event | Refusal:
        match = self._match(act, facts)
        return match if isinstance(match, Refusal) else match.act

    def perform(self, act: Event, facts: FactStore, recorded: Action | None = None) -> Outcome:
        match = self._match(act, facts)
        if isinstance(match, Refusal):
            return Outcome(note=match.reason)
        case, bindings = match.case, dict(match.bindings)
        appears = act.object if case.appears == ITS_OBJECT else case.appears
        new = bindings["new"] = fresh_id(appears, facts.things) if appears else ""
        if appears:
            facts.things[new] = {TYPE: appears, **self.defaults[appears]}
        changes = [*_walk(bindings, facts), *apply(case.effects, facts, bindings)]
        rows = [state_row(*change) for change in changes if change[0] != new]
        if appears:
            rows.append(Event(kind="act", role=WORLD, verb="appear", object=appears, id=new))
            rows += _rows(new, {name: str(value) for name, value in facts.things[new].items()})
        return Outcome(rows, case.note)

    def _match(self, act: Event, facts: FactStore) -> _Match | Refusal:
        """Find the instance that the earliest case allows; of equals, the nearest."""
        cases = [
            case
            for case in self.cases.get(act.verb or "", ())
            if (not case.roles or act.role in case.roles)
            and (not case.objects or act.object in case.objects)
        ]
        instances = _instances(act, facts)
        refusal = None
        for case in cases:
            for instance in [""] if case.appears == ITS_OBJECT else list(instances):
                match = next(self._fits(case, replace(act, id=instance or None), facts), None)
                if match and not case.refuse:
                    return match
                if match:
                    instances = [other for other in instances if other != instance]
                    refusal = refusal or Refusal(case.refuse)
        if not refusal and not instances:
            return Refusal(ABSENT.format(thing=act.id or act.object))
        return refusal or Refusal(CANNOT.format(role=act.role, verb=act.verb))

    def _fits(self, case: Case, act: Event, facts: FactStore) -> Iterator[_Match]:
        if act.target and act.target not in case.targets and not case.refuse:
            return
        names = [act.target] if act.target else case.targets
        targets = [thing for name in names for thing in facts.instances(name) or [name]]
        present = [thing for thing in targets if thing in facts.things and thing != act.role]
        for target in _nearest_first(present, act, facts) if case.targets else [""]:
            bindings = {"actor": act.role or "", "object": act.id or "", "target": target}
            for bound in solve(case.when, facts, bindings):
                named = str(facts.get(target, TYPE)) or target
                yield _Match(replace(act, target=named or None), case, bound)


def _instances(act: Event, facts: FactStore) -> list[str]:
    if not act.object:
        return [""]
    found = facts.instances(act.object) or ([act.object] if act.object in facts.things else [])
    found.reverse()  # of equals, the newest: the fresh dish, not the empty one
    found = [thing for thing in found if act.id in (None, thing)]
    return _nearest_first(_unlike(found, facts) if len(found) > _MANY else found, act, facts)


def _unlike(things: Sequence[str], facts: FactStore) -> list[str]:
    """Return the first few, and of the rest, the first in each state. A turn tries each of them."""
    states: dict[object, str] = {}
    for thing in things[_MANY:]:
        states.setdefault((*facts.things[thing].items(),), thing)
    return [*things[:_MANY], *states.values()]


def _nearest_first(things: Sequence[str], act: Event, facts: FactStore) -> list[str]:
    here = facts.get(act.role or "", PLACE)
    return sorted(things, key=lambda thing: facts.get(thing, PLACE) != here)


def _walk(bindings: Bindings, facts: FactStore) -> Iterator[tuple[str, str, str]]:
    """Move the actor to the act's target or object, since navigation is the world's job."""
    actor = str(bindings["actor"])
    there = facts.get(str(bindings["target"]), PLACE) or facts.get(str(bindings["object"]), PLACE)
    if there and there != facts.get(actor, PLACE):
        facts.set(actor, PLACE, there)
        yield actor, PLACE, str(there)


def _rows(thing: str, state: dict[str, str]) -> list[Event]:
    """Return a thing's state as rows; with no state, one row that says that it is there."""
    variables = {name: value for name, value in state.items() if name != TYPE} or {PLACE: ""}
    return [state_row(thing, name, value, state.get(TYPE)) for name, value in variables.items()]

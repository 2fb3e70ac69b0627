"""What a role could do now, and to what: the buttons of a point-and-click page."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from offbook.events import Event
from offbook.facts.store import TYPE, Atom
from offbook.norms.lexicon import OBJECT
from offbook.story.protocol.audience import Sight
from offbook.world.base import Refusal
from offbook.world.declared import ITS_OBJECT, DeclaredWorld
from offbook.world.learned import LearnedWorld

_HEAP = 12


class Possible(Struct, frozen=True, omit_defaults=True):
    """An act that the world would allow."""

    verb: str
    object: str | None = None
    id: str | None = None
    target: str | None = None
    fields: list[str] = []  # the values that it takes, if it fills in a form such as an offer


def deeds(sight: Sight, things: Mapping[str, Mapping[str, Atom]]) -> list[Possible]:
    """`things` are those in sight."""
    stage, role = sight.stage, sight.role
    world, facts, part = stage.world, stage.state.facts, stage.part(role)
    if isinstance(world, DeclaredWorld):
        tried = _declared(world, part, _within_reach(things, part))
    else:
        assert isinstance(world, LearnedWorld)
        tried = _learned(world, part)

    def is_allowed(deed: Possible) -> bool:
        verb, object_, id_, target = deed.verb, deed.object, deed.id, deed.target
        act = Event(kind="act", role=part, verb=verb, object=object_, id=id_, target=target)
        is_possible = not isinstance(world.resolve(act, facts), Refusal)
        return is_possible and sight.allows(verb, object_, target)

    return list(filter(is_allowed, tried))


def _within_reach(things: Mapping[str, Mapping[str, Atom]], role: str) -> dict[str, str]:
    """Return things' types by id. Of a heap of one type, only the newest and the role's own."""
    left = Counter(state.get(TYPE) for state in things.values())
    found = {}
    for id_, state in things.items():
        left[type_ := state.get(TYPE)] -= 1
        if type_ and (left[type_] < _HEAP or role in state.values()):
            found[id_] = str(type_)
    return found


def _declared(world: DeclaredWorld, role: str, things: dict[str, str]) -> Iterator[Possible]:
    for verb in world.verbs(role):
        cases = [case for case in world.cases[verb] if not case.roles or role in case.roles]
        targets: list[str | None] = [*dict.fromkeys(t for case in cases for t in case.targets)]
        makes = [name for case in cases if case.appears == ITS_OBJECT for name in case.objects]
        people = [name for case in cases for name in case.objects if name in world.roles]
        objects: list[tuple[str | None, str | None]] = [(n, None) for n in {*makes, *people}]
        objects.sort()
        objects += [(type_, id_) for id_, type_ in things.items() if type_ not in makes]
        if not targets and not any(case.objects for case in world.cases[verb]):
            objects.append((None, None))
        for object_, id_ in objects:
            yield from (Possible(verb, object_, id_, target) for target in targets or [None])


def _learned(world: LearnedWorld, role: str) -> Iterator[Possible]:
    for operator in world.operators:
        command = operator.command
        if command.role == role:
            effects = operator.usual[0].effects if operator.fixed_id else ()
            fields = [effect.variable for effect in effects if effect.thing == OBJECT]
            yield Possible(
                command.verb, command.object or None, None, command.target or None, fields
            )

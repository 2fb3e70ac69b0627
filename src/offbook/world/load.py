"""Reading world.toml, and checking every name in it."""

from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec import Struct

from offbook.errors import Mistakes, OffbookError, Place, unknown
from offbook.facts.language import ALWAYS
from offbook.facts.parse import NO_SCOPE, Scope, parse_condition, parse_effect
from offbook.facts.store import TYPE
from offbook.files import find, read_text, read_toml
from offbook.world.base import PLACE, as_text
from offbook.world.declared import ITS_OBJECT, Case, DeclaredWorld

BOUND = ("actor", "object", "target", "new")

_State = dict[str, str | int | float | bool]


class _Case(Struct, forbid_unknown_fields=True):
    roles: list[str] = []
    objects: list[str] = []
    targets: list[str] = []
    when: str = ""
    effects: list[str] = []
    appears: str = ""
    note: str = ""
    refuse: str = ""


class _File(Struct, forbid_unknown_fields=True):
    places: dict[str, str] = {}
    roles: dict[str, _State] = {}
    kinds: dict[str, list[str]] = {}
    types: dict[str, _State] = {}
    objects: dict[str, _State] = {}
    verbs: dict[str, list[_Case] | _Case] = {}


def load_world(path: Path, scope: Scope = NO_SCOPE) -> DeclaredWorld:
    """Return the world that a file declares, or raise for its mistakes."""
    return _Loader(path, scope).world()


class _Loader:
    def __init__(self, path: Path, scope: Scope) -> None:
        self.path, self.scope = path, scope
        self.text = read_text(path)
        self.file = file = read_toml(path, _File)
        self.roles = {role.casefold(): self.state(state) for role, state in file.roles.items()}
        implied = [str(state[TYPE]) for state in file.objects.values() if TYPE in state]
        self.defaults: dict[str, dict[str, str]] = {name: {} for name in implied}
        self.defaults |= {name: self.state(state) for name, state in file.types.items()}

    def world(self) -> DeclaredWorld:
        for members in self.file.kinds.values():
            self.check("type", members, [*self.defaults, *self.roles])
        objects = {name: self.instance(name, state) for name, state in self.file.objects.items()}
        cases, mistakes = {}, Mistakes()
        for verb, found in self.file.verbs.items():
            with mistakes.noting():
                own = found if isinstance(found, list) else [found]
                cases[verb.casefold()] = tuple(map(self.case, own))
        mistakes.check()
        return DeclaredWorld(self.file.places, self.defaults, self.roles | objects, cases)

    def state(self, written: _State) -> dict[str, str]:
        if PLACE in written:
            self.check("place", [str(written[PLACE])], self.file.places)
        return {name: as_text(value) for name, value in written.items()}

    def instance(self, name: str, written: _State) -> dict[str, str]:
        if TYPE not in written:
            cause, repair = f'the object "{name}" has no type', 'Add one: type = "Table"'
            raise OffbookError("missing-type", cause, repair, self.place(name))
        return self.defaults[str(written[TYPE])] | self.state(written)

    def case(self, written: _Case) -> Case:
        roles = [role.casefold() for role in written.roles]
        self.check("role", roles, self.roles)
        if written.appears:
            self.check("type", [written.appears], [*self.defaults, ITS_OBJECT])
        if written.appears == ITS_OBJECT and not written.objects:
            cause = "a case that makes its object appear does not say what it can make"
            repair = 'List the types: objects = ["Pie"]'
            raise OffbookError("missing-objects", cause, repair, self.place("appears"))
        when = written.when
        return Case(
            tuple(roles),
            self.expand(written.objects),
            self.expand(written.targets),
            parse_condition(when, self.place(when), BOUND, self.scope) if when else ALWAYS,
            tuple(
                parse_effect(text, self.place(text), BOUND, self.scope) for text in written.effects
            ),
            written.appears,
            written.note,
            written.refuse,
        )

    def expand(self, names: list[str]) -> tuple[str, ...]:
        """Replace each kind by its types."""
        self.check("type", names, [*self.defaults, *self.file.kinds, *self.roles])
        return tuple(type_ for name in names for type_ in self.file.kinds.get(name, [name]))

    def check(self, what: str, names: Iterable[str], known: Collection[str]) -> None:
        for name in names:
            if name not in known:
                raise unknown(what, name, known, self.place(name))

    def place(self, needle: str) -> Place:
        return find(self.path, self.text, needle)

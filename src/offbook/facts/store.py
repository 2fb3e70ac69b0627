"""What is true in a scene."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from msgspec import Struct

from offbook.events import Event

Atom = str | int | float
Arguments = tuple[Atom, ...]

STORY = "story"  # the thing that holds variables with no other owner
TYPE = "type"  # the variable that holds a thing's type


def plain(value: Atom) -> Atom:
    """Return 4.0 as 4. Godot and JavaScript cannot tell them apart, so a story must not."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


class FactStore(Struct, dict=True):
    """Facts, in the order that they were asserted.

    A relation such as `knows(anna, secret)` may hold many times. A variable such as
    `mug3.on = Sink` has one value, and also matches as the fact `on(mug3, Sink)`.
    """

    relations: dict[str, list[Arguments]] = {}
    things: dict[str, dict[str, Atom]] = {}

    def add(self, name: str, *args: Atom) -> bool:
        """Assert a fact, and return whether it is new."""
        known = self.relations.setdefault(name, [])
        if args in known:
            return False
        known.append(args)
        return True

    def remove(self, name: str, *args: Atom) -> None:
        """Retract a fact, if it holds."""
        if args in self.relations.get(name, ()):
            self.relations[name].remove(args)
        elif len(args) == 2 and self.get(str(args[0]), name) == args[1]:
            self.set(str(args[0]), name, "")

    def named(self, name: str) -> Iterator[Arguments]:
        """Yield the arguments of each fact of this name."""
        yield from self.relations.get(name, ())
        for thing, variables in self.things.items():
            if name in variables:
                yield thing, variables[name]

    def near(self, name: str, first: Atom | None) -> Iterable[Arguments]:
        """Return facts of this name, among which are all that have this first argument."""
        return self.named(name)

    def get(self, thing: str, variable: str) -> Atom:
        """Return a variable's value, which is empty text if it is not set."""
        variables = self.things.get(thing)
        return variables.get(variable, "") if variables else ""

    def set(self, thing: str, variable: str, value: Atom) -> None:
        """Set a variable. Empty text unsets it."""
        if variable == TYPE and thing in self.things and self.get(thing, TYPE) != value:
            self._types.clear()
        variables = self.things.setdefault(thing, {})
        if value == "":
            variables.pop(variable, None)
        else:
            variables[variable] = plain(value)

    def instances(self, type_: str) -> list[str]:
        """Return the things of a type, oldest first."""
        types = self._types
        if new := len(self.things) - sum(map(len, types.values())):
            for thing in reversed([*islice(reversed(self.things), new)]):
                types.setdefault(self.get(thing, TYPE), []).append(thing)
        return types.get(type_, [])[:] if type_ else []

    def forget(self, thing: str) -> None:
        """Remove a thing and its variables."""
        self.things.pop(thing, None)
        self._types.clear()

    def become(self, other: "FactStore") -> None:
        """Hold another store's facts, in place of these."""
        self.relations, self.things = other.relations, other.things
        self._types.clear()

    @cached_property
    def _types(self) -> dict[Atom, list[str]]:
        """The things seen so far, by type. No save holds it: it catches up when read."""
        return {}

    def observe(self, event: Event) -> None:
        """Take in what a row says about the state of things."""
        if event.id and event.object:
            self.set(event.id, TYPE, event.object)
        if event.kind == "state" and event.variable:
            self.set(event.id or STORY, event.variable, event.value or "")


class Draft(FactStore):
    """Facts to try effects on. It shares all with its original until it changes a part."""

    @classmethod
    def of(cls, original: FactStore) -> "Draft":
        return cls(original.relations.copy(), original.things.copy())

    def add(self, name: str, *args: Atom) -> bool:
        self.relations[name] = [*self.relations.get(name, ())]
        return super().add(name, *args)

    def remove(self, name: str, *args: Atom) -> None:
        self.relations[name] = [*self.relations.get(name, ())]
        super().remove(name, *args)

    def set(self, thing: str, variable: str, value: Atom) -> None:
        self.things[thing] = {**self.things.get(thing, {})}
        super().set(thing, variable, value)

"""Finding a line's things, values and amounts, and putting slots in their places."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from offbook.moves.amounts import amounts_in
from offbook.moves.model import Binding
from offbook.moves.names import Heard, Named, Names
from offbook.moves.slots import THING, frames
from offbook.syntax.parse import Parse
from offbook.words.phrases import Hit, Phrases, key_of

NUMBER = "number"  # the slot, in a wording, of an amount that is new

Values = Callable[[str], Mapping[str, str]]  # for a thing or none, each variable's value now


class Bound(NamedTuple):
    """A line with its things and values found."""

    parse: Parse
    manner: list[str]
    words: list[str]
    wording: list[str]  # the words, with a slot in the place of each thing, value and amount
    things: list[Named]
    slots: list[Hit[str]]  # where it gives a variable's current value, or repeats an amount
    others: list[Hit[tuple[str, list[str]]]]  # other known values, with their variables
    thing: str  # what it is about: the first that could have been another, and is not refused
    amount: float | None  # its last new one, or else the last that it repeats
    numbers: list[Hit[float]]  # the amounts that no slot gives


class Binder:
    def __init__(self, binding: Binding) -> None:
        self.binding = binding
        self.names = Names(binding.names)
        self._values = Phrases(
            ((each.text, (each.text, each.variables)) for each in binding.values), exact=True
        )
        self._fixtures = frozenset(binding.fixtures)
        self._frames = frozenset(binding.frames)
        self._slotted = {frame.partition(": ")[0] for frame in binding.frames}

    def bind(self, role: str, heard: Heard, values: Values, last: Mapping[str, float]) -> Bound:
        """`last` has the amounts last named, by their slots."""
        parse, things, manner = heard
        words = [*map(parse.as_typed, range(len(parse)))]
        slots = []
        if role in self._slotted:
            slots = list(self._slots(role, words, values(self._subject(things))))
        taken = _places(slots)
        things = [each for each in things if taken.isdisjoint(range(each.start, each.end))]
        counts = {
            each.start - 1
            for each in things
            if each.number > 1 and each.thing not in self._fixtures
        }
        amounts = [each for each in amounts_in(words) if each.start not in counts]
        taken.update(at for each in things for at in range(each.start, each.end))
        others = [hit for hit in self._values.find(words) if taken.isdisjoint(range(*hit[:2]))]
        spans = [Hit(each.start, each.end, THING) for each in things if self._is_ware(each)]
        spans += [
            Hit(start, end, found[1][0])
            for start, end, found in others
            if self._is_slot(role, words, start, end, found[1])
        ]
        taken |= _places(spans)
        free = [each for each in amounts if taken.isdisjoint(range(*each[:2]))]
        slot_of = {amount: slot for slot, amount in sorted(last.items())}
        slots += [Hit(start, end, slot_of[n]) for start, end, n in free if n in slot_of]
        numbers = [each for each in free if each.found not in slot_of]
        spans += [*slots, *(Hit(start, end, NUMBER) for start, end, _ in numbers)]
        wording = words.copy()
        for start, end, slot in sorted(spans, reverse=True):
            wording[start:end] = [f"{{{slot}}}"]
        amount = next((each.found for each in reversed(numbers or amounts)), None)
        thing = self._subject(things)
        return Bound(parse, manner, words, wording, things, slots, others, thing, amount, numbers)

    def stale(self, role: str, bound: Bound) -> bool:
        """Whether a line has, where a slot would be, a value that is not the scene's."""
        return any(
            self._is_framed(role, variable, bound.words, start, end)
            for start, end, (_, variables) in bound.others
            for variable in variables
        )

    def _is_ware(self, named: Named) -> bool:
        return named.thing not in self._fixtures

    def _subject(self, things: Sequence[Named]) -> str:
        wanted = (each.thing for each in things if not each.is_refused)
        return next((thing for thing in wanted if thing not in self._fixtures), "")

    def _is_slot(
        self, role: str, words: list[str], start: int, end: int, variables: list[str]
    ) -> bool:
        return variables[0] in self.binding.spoken or any(
            self._is_framed(role, variable, words, start, end) for variable in variables
        )

    def _is_framed(self, role: str, variable: str, words: list[str], start: int, end: int) -> bool:
        return not self._frames.isdisjoint(frames(role, variable, words, start, end))

    def _slots(self, role: str, words: list[str], values: Mapping[str, str]) -> Iterator[Hit[str]]:
        for start, end, variables in held_values(words, values):
            fits = [
                (
                    len(self._frames.intersection(frames(role, each, words, start, end))),
                    n,
                    each,
                )
                for n, each in enumerate(variables)
            ]
            if (best := max(fits))[0]:
                yield Hit(start, end, best[2])


def held_values(words: Sequence[str], values: Mapping[str, str]) -> Iterator[Hit[list[str]]]:
    """Yield where a line gives a current value, with the variables that hold it."""
    line = "".join(words)
    holders: dict[str, tuple[str, list[str]]] = {}
    for variable, value in values.items():
        if (key := key_of(value)) in line:
            holders.setdefault(key, (value, []))[1].append(variable)
    return Phrases(holders.values(), exact=True).find(words) if holders else iter(())


def _places(hits: Sequence[Hit[str]]) -> set[int]:
    return {at for hit in hits for at in range(hit.start, hit.end)}

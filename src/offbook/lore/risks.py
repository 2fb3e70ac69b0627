"""Which of a player's choices could shut a gate, so that the order of them matters."""

from collections.abc import Iterable, Iterator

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
from offbook.lore.model import Lore, Rule


class Risks:
    def __init__(self, lore: Lore, rules: Iterable[Rule]) -> None:
        self._lore = lore
        self._shutting = {name for when in _gates(lore, rules) for name in _shut_by(when, True)}

    def of_step(self, id_: str, gives: Iterable[str], then: Iterable[Effect]) -> bool:
        tokens, gives = self._lore.tokens, [*gives]
        effects = [*then, *(effect for token in gives for effect in tokens[token].then)]
        return bool(self._shutting & {id_, *gives}) or not all(map(self._only_opens, effects))

    def of_putting(self, what: str) -> bool:
        """A lie that has broken can no longer be put to anyone else."""
        lies = self._lore.lies
        needed = {each for lie in lies.values() for each in lie.breaks}
        return any(what in lie.breaks and name in needed for name, lie in lies.items())

    def _only_opens(self, effect: Effect) -> bool:
        match effect:
            case Assert(Pattern(name, args)):
                return self._shutting.isdisjoint([name, *map(str, args)])
            case Assign(place, Call("+", (same, int() | float() as amount))):
                return same == place and amount > 0 and place.variable not in self._shutting
        return False


def _gates(lore: Lore, rules: Iterable[Rule]) -> Iterator[Condition]:
    """A lie and a refusal are meant to shut, and what they hid then opens."""
    standing_in = {id(topic.rule) for topic in lore.topics if topic.kind}
    return (rule.when for rule in rules if id(rule) not in standing_in)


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

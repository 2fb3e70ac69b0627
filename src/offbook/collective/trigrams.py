"""Each role's trigram database (§5.1), backed off where the logs are too thin for it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from offbook.events import Command

SHARE = 0.01  # of traces, that a trigram must exceed
_SUPPORT = 10  # sightings of a context, before what never followed it counts as unlikely
_COVERAGE = 0.95  # of what followed a context, that its trigrams must explain


def _member(command: Command) -> str:
    # The paper's members are whole actions, state and all, which few logs would ever repeat.
    return f"{command.verb} {command.object}".rstrip()


def _contexts(role: str, previous: Sequence[Command]) -> list[str]:
    """Name the context of a role's next act: the last two acts, their verbs, one verb, none."""
    first, second = [Command(role, "#START#"), Command(role, "#START#"), *previous][-2:]
    return [
        f"{role}: {_member(first)} > {_member(second)}",
        f"{role}: {first.verb} * > {second.verb} *",
        f"{role}: {second.verb} *",
        f"{role}:",
    ]


class TrigramDatabase(Struct, frozen=True):
    following: dict[str, dict[str, float]]  # context: the likelihood of each next action

    def likelihood(self, command: Command, previous: Sequence[Command]) -> float:
        """Return how likely a command is after the same role's `previous` ones; 0 if unlikely."""
        for context in _contexts(command.role, previous):
            if context in self.following:
                return self.following[context].get(_member(command), 0)
        return 0


@dataclass
class TrigramCounts:
    """In how many traces each trigram occurs. Shards merge with `update`."""

    traces: Counter[str] = field(default_factory=Counter)  # by role
    counts: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def count(self, commands: Iterable[Command]) -> None:
        by_role: dict[str, list[Command]] = defaultdict(list)
        seen: set[tuple[str, str, str]] = set()
        for command in commands:
            role, previous = command.role, by_role[command.role]
            seen.update((role, each, _member(command)) for each in _contexts(role, previous[-2:]))
            previous.append(command)
        self.traces.update(by_role.keys())
        self.counts.update(seen)

    def update(self, other: "TrigramCounts") -> None:
        self.traces.update(other.traces)
        self.counts.update(other.counts)

    def fit(self) -> TrigramDatabase:
        by_context: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (role, context, action), count in sorted(self.counts.items()):
            by_context[role, context][action] = count
        following = {}
        for (role, context), seen in by_context.items():
            total = seen.total()
            kept = {action: n for action, n in seen.items() if n > SHARE * self.traces[role]}
            is_widest = context == _contexts(role, ())[-1]
            if is_widest or (total >= _SUPPORT and sum(kept.values()) >= _COVERAGE * total):
                following[context] = {action: round(n / total, 6) for action, n in kept.items()}
        return TrigramDatabase(following)

"""What understanding remembers through a scene, and which rules that leaves active."""

from msgspec import Struct

from offbook.errors import unknown
from offbook.facts.store import Atom
from offbook.rules.book import RuleBook, Timeout
from offbook.rules.index import as_set
from offbook.rules.line import bits


class State(Struct, omit_defaults=True):
    """`State()` starts a scene. Rules and beats go by name, so a saved state outlives edits."""

    beat: str | None = None
    seconds: float = 0.0  # the scene's clock, which the caller moves on
    utterances: int = 0
    fading: dict[str, tuple[float, int]] = {}  # both clocks when each rule's beat ended
    undefined: list[str] = []
    referents: dict[str, tuple[Atom, int]] = {}  # what a pronoun means, and since which utterance


class Beats:
    """The inter-beat layer. A beat is a set of rules, so a switch copies and rebuilds nothing."""

    def __init__(self, book: RuleBook) -> None:
        self._rules = book.rules
        self.numbers = {rule.name: number for number, rule in enumerate(book.rules)}
        own: dict[str | None, list[int]] = {beat: [] for beat in (None, *book.beats)}
        for number, rule in enumerate(book.rules):
            for beat in rule.beats or (None,):
                own.setdefault(beat, []).append(number)
        self.everywhere = as_set(own[None])
        self._sets = {beat: as_set(numbers) | self.everywhere for beat, numbers in own.items()}
        timed = [(number, rule.timeout) for number, rule in enumerate(book.rules) if rule.timeout]
        self._timeouts = dict(timed)
        self._timed = as_set(self._timeouts)

    def switch(self, state: State, beat: str | None) -> None:
        old, new = self._sets.get(state.beat, self.everywhere), self._rules_of(beat)
        ended = state.seconds, state.utterances
        for number in bits(old & ~new & self._timed):
            state.fading[self._rules[number].name] = ended
        if state.undefined:
            entering = new & ~old
            state.undefined = [name for name in state.undefined if not entering & self._bit(name)]
        state.beat = beat

    def active(self, state: State) -> int:
        """Return the rules that hear the next utterance, and forget those that have faded."""
        active = self._rules_of(state.beat)
        for number in bits(self._timed & self.everywhere):
            if _has_run_out(self._timeouts[number], (0, 0), state):
                active ^= 1 << number
        for name, since in list(state.fading.items()):
            timeout = self._timeouts.get(self.numbers.get(name, -1))
            if timeout is None or _has_run_out(timeout, since, state):
                del state.fading[name]
            else:
                active |= self._bit(name)
        for name in state.undefined:
            active &= ~self._bit(name)
        return active

    def _bit(self, name: str) -> int:
        return 1 << self.numbers[name] if name in self.numbers else 0

    def _rules_of(self, beat: str | None) -> int:
        if beat not in self._sets:
            raise unknown("beat", str(beat), filter(None, self._sets))
        return self._sets[beat]


def _has_run_out(timeout: Timeout, since: tuple[float, int], state: State) -> bool:
    if timeout.unit == "seconds":
        return state.seconds - since[0] >= timeout.amount
    return state.utterances - since[1] >= timeout.amount

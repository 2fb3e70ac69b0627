"""Checking each recorded session by a structure that was not fitted to it."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from offbook.arrays import Floats
from offbook.norms.checks import Checks
from offbook.norms.learn.structure import fit_structure
from offbook.norms.steps import Steps, Taken
from offbook.norms.watch import Watch

T = TypeVar("T")

LARGE = 1000  # sessions, which need only two folds
FOLDS = 10  # rules appear as their support grows, so a trial needs nearly all of a small log


class Folds:
    def __init__(
        self, steps: Steps, sessions: Sequence[Sequence[Taken]], allowed: Callable[[str], bool]
    ) -> None:
        self.count = min(2 if len(sessions) >= LARGE else FOLDS, len(sessions))
        self._steps = steps
        self._structures = [
            fit_structure(rest, steps.repertoire, allowed) for rest in self.rests(sessions)
        ]

    def rests(self, sessions: Sequence[T]) -> Iterable[list[T]]:
        """Yield, for each fold, the sessions that are outside it."""
        for fold in range(self.count):
            yield [each for number, each in enumerate(sessions) if number % self.count != fold]

    def watches(
        self,
        sessions: Iterable[Sequence[Taken]],
        base_rates: Floats | None = None,
        forecasts: Callable[[int], Iterable[Floats]] | None = None,
    ) -> list[Watch]:
        """Check sessions in order. `forecasts` gives one's odds before each step and its end."""
        checks = [Checks(self._steps, structure, base_rates) for structure in self._structures]
        watches = []
        for number, takings in enumerate(sessions):
            odds = [*forecasts(number)] if forecasts else [None] * (len(takings) + 1)
            watches.append(watch := Watch())
            fold = number % self.count
            for taken, before in zip(takings, odds, strict=False):
                checks[fold].observe(watch, taken, before)
            checks[fold].end(watch, odds[-1])
        return watches

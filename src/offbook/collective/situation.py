"""How well the acts around recorded steps agree with a scene's. Both retrievals rank by it."""

from collections import Counter

import numpy as np

from offbook.arrays import Floats, Ints
from offbook.collective.history import NO_ACTION, History
from offbook.collective.traces import NONE, Traces
from offbook.events import Command

RECENT_ACTS = (0.3, 0.3, 0.2, 0.1)  # for the same act in the same place, the last act first
SAME_EFFECTS = 1.0
SAME_PROGRESS = 1.0

_RECENT_ACTS = np.array(RECENT_ACTS)
_MOST_EFFECTS = 16
_LANDMARKS = 64  # as many as fit one machine word


class Situations:
    def __init__(self, traces: Traces) -> None:
        self._traces = traces
        lexicon = traces.lexicon
        self._assignments = {each: number for number, each in enumerate(lexicon.assignments)}
        width = min(max((len(each.effects) for each in lexicon.entries), default=0), _MOST_EFFECTS)
        padding = (NONE,) * width
        rows = [(entry.effects + padding)[:width] for entry in lexicon.entries]
        self._effects = np.array([*rows, padding], np.int32)
        self._effect_counts = (self._effects != NONE).sum(axis=1)
        self._before = [traces.last_act]
        while len(self._before) < len(RECENT_ACTS):
            self._before.append(traces.last_act[self._before[-1]])
        self._commands_before = np.stack([traces.command[each] for each in self._before], axis=1)
        self._landmarks = self._find_landmarks()
        self._done = self._progress()

    def agreement(self, steps: Ints, history: History) -> Floats:
        """Score each step by the last acts, the last act's effects, and what has been done."""
        traces = self._traces
        recent = [*history.acts[::-1], *[NO_ACTION] * len(RECENT_ACTS)][: len(RECENT_ACTS)]
        same = self._commands_before.take(steps, 0) == [*map(traces.number, recent)]
        scores: Floats = same @ _RECENT_ACTS
        if history.effects:
            present = np.zeros(len(self._assignments) + 2, np.uint8)
            present[[self._assignments.get(each, -2) for each in history.effects]] = 1
            actions = traces.recorded.action.take(traces.last_act.take(steps))
            shared = np.einsum("ij->i", present.take(self._effects.take(actions, 0)))
            sizes = self._effect_counts.take(actions) + len(history.effects)
            scores += SAME_EFFECTS * 2 * shared / sizes
        done = 0
        for command in history.done:
            done |= self._bits(command)
        recorded = self._done[steps]
        either = np.bitwise_count(recorded | np.uint64(done))
        scores -= SAME_PROGRESS * np.bitwise_count(recorded ^ np.uint64(done)) / (either + 2)
        return scores

    def _find_landmarks(self) -> dict[tuple[str, ...], int]:
        """Give a bit to the commonest verbs, and then to their commonest objects."""
        uses: Counter[tuple[str, ...]] = Counter()
        for entry in self._traces.lexicon.entries:
            command = self._traces.lexicon.commands[entry.command]
            uses[command[:2]] += entry.count
            uses[command[:3]] += entry.count
        return {name: 1 << bit for bit, (name, _) in enumerate(uses.most_common(_LANDMARKS))}

    def _bits(self, command: Command) -> int:
        return self._landmarks.get(command[:2], 0) | self._landmarks.get(command[:3], 0)

    def _progress(self) -> Ints:
        """For each step, the landmarks that its session had passed by then."""
        traces = self._traces
        bits = np.array([*map(self._bits, traces.lexicon.commands), 0], np.uint64)
        runs = np.split(np.roll(bits[traces.command], 1), traces.recorded.starts)
        return np.concatenate([np.bitwise_or.accumulate(run) for run in runs])

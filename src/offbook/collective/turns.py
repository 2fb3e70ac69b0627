"""Who usually moves next, so that a scene knows whom to give the floor."""

from collections import Counter, defaultdict

import numpy as np

from offbook.collective.traces import NONE, Traces
from offbook.events import Event

_SHARE = 0.01  # of the moves that follow one kind of event


class Turns:
    def __init__(self, traces: Traces) -> None:
        roles, commands = traces.recorded.roles, traces.lexicon.commands
        role, width = traces.recorded.role.astype(np.int64), len(roles) + 1
        # One number for what came before: a line's role, or past all roles, an act's command.
        before = np.where(traces.is_act, traces.command + width, role + 1)
        pairs, counts = np.unique((before[:-1] * width + role[1:] + 1), return_counts=True)
        cues = [("", ""), *((name, "") for name in roles), *(each[:2] for each in commands)]
        following: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._exchanges: Counter[tuple[str, str]] = Counter()
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            cue, follower = cues[pair // width], pair % width - 1
            if follower != NONE:
                following[cue][roles[follower]] += count
                self._exchanges[cue[0], roles[follower]] += count
        self._followers = {
            cue: [name for name, count in seen.most_common() if count > _SHARE * seen.total()]
            for cue, seen in following.items()
        }

    def followers(self, event: Event | None) -> list[str]:
        """Return the roles that move after events like this one, the likeliest first."""
        cue = (event.role or "", event.verb or "") if event else ("", "")
        return self._followers.get(cue, [])

    def exchanges(self, one: str, other: str) -> int:
        """Return how often either role moved straight after the other."""
        return self._exchanges[one, other] + self._exchanges[other, one]

"""All that was learned from recorded play, made ready for it."""

import numpy as np

from offbook.arrays import Flags
from offbook.collective.memory import CollectiveMemory
from offbook.collective.retrieval import Retriever
from offbook.collective.traces import NONE, Traces
from offbook.collective.turns import Turns
from offbook.hearing.cues import Cues
from offbook.learned.exchanges import Exchanges, with_answers
from offbook.learned.model import FEW_GAMES, Repertory
from offbook.learned.policy import Policy
from offbook.moves.follower import Follower


def withheld_steps(traces: Traces, repertory: Repertory | None) -> Flags:
    """Return the lines that may be said neither as they were typed nor with slots."""
    if not repertory:
        return traces.is_withheld
    withheld: Flags = traces.is_withheld & (repertory.step_template == NONE)
    return withheld


class Recall:
    """Shared by every character in every scene of a story."""

    def __init__(
        self,
        memory: CollectiveMemory,
        follower: Follower | None,
        repertory: Repertory | None,
        cues: Cues,
    ) -> None:
        """With no `repertory`, characters choose as the paper's do."""
        self.retrieve = Retriever(memory)
        self.traces = self.retrieve.traces
        self.trigrams = memory.trigrams
        self.turns = Turns(self.traces)
        self.follower = follower
        self.exchanges = Exchanges(with_answers(repertory), cues)
        self.is_seasoned = len(memory.traces.sessions) >= FEW_GAMES
        withheld, roles = withheld_steps(self.traces, repertory), memory.traces.roles
        self.withholding = {roles[each] for each in np.unique(memory.traces.role[withheld])}
        self.policy = Policy(follower, repertory, self.traces) if follower and repertory else None

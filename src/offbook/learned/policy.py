"""What characters have learned, made ready for play."""

from offbook.collective.traces import Traces
from offbook.learned.errands import timed_as
from offbook.learned.model import Repertory, Timing
from offbook.learned.ranker import Candidate, Outcomes, rerank
from offbook.learned.standing import Standing
from offbook.learned.typed import TypedLines
from offbook.learned.voice import Voice
from offbook.moves.follower import Follower, Forecast
from offbook.moves.move import Move
from offbook.moves.network import Net


class Policy:
    def __init__(self, follower: Follower, model: Repertory, traces: Traces) -> None:
        self.follower = follower
        self.customs = model.customs
        self.outcomes = Outcomes(follower.model.outcomes, model.about, model.wants)
        self.voice = Voice(follower.model, model, traces)
        self._reranker = Net(model.reranker)
        self.names = follower.model.language.binding.names
        self.typed = TypedLines(follower, model)

    def timing(self, move: Move) -> Timing | None:
        """Return at which stages of an errand players made a move."""
        timings, has_routine = self.customs.timings, move.thing in self.customs.routines
        return timings.get(move.name) or (timings.get(timed_as(move)) if has_routine else None)

    def rank(self, forecast: Forecast, role: str, turn_seed: int) -> dict[Candidate, float]:
        """Return a role's candidates, each with its probability after a second look."""
        thread, facts, states, odds = forecast
        candidates = self.outcomes.candidates(odds, role, thread, turn_seed)
        standing = Standing(thread, facts, states, self.outcomes.wants)
        chances = rerank(self._reranker, candidates, standing) if candidates else []
        return dict(zip(candidates, chances, strict=True))

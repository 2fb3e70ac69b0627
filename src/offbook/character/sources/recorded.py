"""Recorded play, and the proposers that a program adds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from offbook.character.contest import SURE, UNWRITTEN, Bid, Candidate, Claim
from offbook.character.decisions import Decision, Proposal
from offbook.character.performer import Performer
from offbook.memory.retrieval import Need

_SUREST = 0.9  # so that an act which was typed word for word still wins


@dataclass(kw_only=True, eq=False)
class Unwritten(Candidate):
    """A move that a character finds by its own loop, in which the critics have their say."""

    performer: Performer
    due: Sequence[str]
    is_recorded: bool  # or else only the program's proposers are asked
    may_flounder: bool = False  # with nothing written to fall back on, even an odd move will do
    is_criticised: bool = False
    decision: Decision | None = None

    def propose(self) -> Proposal | None:
        performer = self.performer
        with performer.stage.recorded_play(self.is_recorded):
            self.decision = decision = performer.unwritten(self.due)
        if not decision or not decision.chosen:
            return None
        performer.why.pop()
        return decision.chosen if self.may_flounder or not decision.chosen.is_last_resort else None

    def sketch(self) -> Proposal | None:
        stage = self.performer.stage
        with stage.recorded_play(self.is_recorded):
            return stage.character.first_thought(stage.boards[self.due[0]], Need(self.due[0]))

    def perform(self, proposal: Proposal, decision: Decision) -> Decision:
        own, stage = self.decision, self.performer.stage
        assert own
        stage.enact(own)
        stage.state.progress.floor = stage.who(own.role)
        attempts = [*decision.attempts[:-1], *own.attempts]
        return replace(own, attempts=attempts, outranked=decision.outranked, chance=self.chance)


def outbid(bids: Sequence[Bid[object]], familiarity: float) -> None:
    """Lower the odds of what was written, if the line is like one that players typed."""
    for bid in bids if familiarity >= SURE else ():
        bid.odds += math.log(1 - min(familiarity, _SUREST))


def candidates(
    performer: Performer,
    due: Sequence[str],
    parts: frozenset[int],
    left: float,
    familiarity: float,
    rivals: Sequence[Candidate],
) -> Iterator[Candidate]:
    """`left` is the chance that nothing written was meant, which is all that these can claim."""
    stage = performer.stage
    if not due:
        return
    if stage.character.proposers:
        claim = Claim.of(left, Claim.STANDBY)
        yield Unwritten(
            source="proposers", claim=claim, chance=left, parts=parts, key=UNWRITTEN,
            performer=performer, due=due, is_recorded=False, may_flounder=True,
        )  # fmt: skip
    if any(role in stage.recall.traces.roles for role in due):
        claims = {each.claim for each in rivals}
        is_deflected = not claims.isdisjoint((Claim.OTHER, Claim.UNKNOWN, Claim.FALLBACK))
        stands_by = not is_deflected and (familiarity > 0 or Claim.STOCK not in claims)
        claim = Claim.of(left * familiarity, Claim.STANDBY if stands_by else None)
        yield Unwritten(
            source="recorded play", claim=claim, chance=left * familiarity, parts=parts,
            key=UNWRITTEN, performer=performer, due=due, is_recorded=True,
            may_flounder=not is_deflected and Claim.STOCK not in claims,
        )  # fmt: skip

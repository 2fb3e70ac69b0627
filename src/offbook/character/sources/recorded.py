"""Recorded play, and the proposers that a program adds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from offbook.character.contest import SURE, UNWRITTEN, Bid, Candidate, Claim
from offbook.character.decisions import Decision, Proposal
from offbook.character.performer import Performer
from offbook.character.recognition import Recognition
from offbook.character.sources.spoken import Spoken
from offbook.character.stage import Stage
from offbook.collective.retrieval import Need
from offbook.events import Event
from offbook.learned.voice import WITHHELD

_SUREST = 0.9  # so that an act which was typed word for word still wins


@dataclass(kw_only=True, eq=False)
class Unwritten(Candidate):
    """A move that a character finds by its own loop, in which the critics have their say."""

    performer: Performer
    due: Sequence[str]
    is_recorded: bool  # or else only the program's proposers are asked
    may_flounder: bool = False  # with nothing written to fall back on, even an odd move will do
    may_act: bool = True
    is_criticised: bool = False
    decision: Decision | None = None

    def propose(self) -> Proposal | None:
        performer = self.performer
        with performer.stage.recorded_play(self.is_recorded):
            self.decision = decision = performer.unwritten(self.due)
        if not decision or not decision.chosen:
            return None
        performer.why.pop()
        chosen = decision.chosen
        is_rash = bool(chosen.move and chosen.move.verb) and not self.may_act
        return None if is_rash or (chosen.is_last_resort and not self.may_flounder) else chosen

    def sketch(self) -> Proposal | None:
        stage, role = self.performer.stage, self.due[0]
        recall = stage.recall
        if self.is_recorded and recall.policy and not recall.is_seasoned:
            # With few games, the answer would be to a cue, and a withheld line has none.
            withheld = Proposal(Event(kind="say", role=role), lack=WITHHELD)
            return withheld if role in recall.withholding else None
        with stage.recorded_play(self.is_recorded):
            return stage.character.first_thought(stage.boards[role], Need(role))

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
    known: Recognition,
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
        # The paper's characters always have something to say.
        is_bound_to = not stage.recall.policy and Claim.STOCK not in claims
        stands_by = not is_deflected and (known.is_in_game or is_bound_to)
        answers = [*recorded_answer(stage, due, parts, left, known)]
        yield from answers
        chance = 0 if answers and answers[0].claim == Claim.EARNED else left * known.chance
        claim = Claim.of(chance, Claim.STANDBY if stands_by else None)
        yield Unwritten(
            source="recorded play", claim=claim, chance=chance, parts=parts,
            key=UNWRITTEN, performer=performer, due=due, is_recorded=True,
            may_flounder=not is_deflected and Claim.STOCK not in claims,
            may_act=known.is_grounded,
        )  # fmt: skip


def recorded_answer(
    stage: Stage, due: Sequence[str], parts: frozenset[int], left: float, known: Recognition
) -> Iterator[Candidate]:
    """Offer what answered the cue that the line is a rewording of."""
    policy, state, exchange = stage.recall.policy, stage.state, known.exchange
    voiced = policy and exchange and policy.voice.answer(exchange.step, state.thread, state.facts)
    if exchange and voiced and (role := voiced.event.role or "") in due:
        chance, line = left * known.exchange_chance, replace(voiced.event, role=stage.who(role))
        proposal = Proposal(line, chance, stage.recall.traces.row(voiced.step))
        yield Spoken(
            source="recorded answer", claim=Claim.of(chance), chance=chance, parts=parts,
            where=f'to "{exchange.cue}"', stage=stage, wording=lambda: proposal,
        )  # fmt: skip

"""Replies that are one line from no script: an answer from lore, a question back, a repeat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from offbook.character.contest import Candidate, Claim
from offbook.character.decisions import Decision, Proposal
from offbook.character.stage import SPEECHLESS, Stage
from offbook.events import WORLD, Event
from offbook.hearing.utterance import Utterance

_AGAIN = 0.98  # "say that again" means little else


@dataclass(kw_only=True, eq=False)
class Spoken(Candidate):
    stage: Stage
    wording: Callable[[], Proposal]  # put off, since most candidates are never reached

    def propose(self) -> Proposal:
        return self.wording()

    def perform(self, proposal: Proposal, decision: Decision) -> Decision:
        assert proposal.event
        self.stage.speak(proposal.event, proposal.answer)
        return decision


def repeats(stage: Stage, utterance: Utterance, whom: str | None) -> Iterator[Candidate]:
    """Offer the last line that a character said, if the player asks to hear it again."""
    parts = frozenset(n for n, part in enumerate(utterance.parts) if part.sought == "again")
    state = stage.state
    said = (
        row
        for row in (reversed(state.log) if parts else ())
        if row.kind == "say"
        and row.role not in (state.player, WORLD)
        and row.to in (None, state.player)
        and whom in (None, row.role)
    )
    if (last := next(said, None)) and last.role in stage.present():
        line = Event(kind="say", role=last.role, text=last.text, line_id=last.line_id)
        yield Spoken(
            source="repeat", claim=Claim.EARNED, chance=_AGAIN, parts=parts, stage=stage,
            wording=lambda: Proposal(line, _AGAIN),
        )  # fmt: skip


def speechless(stage: Stage, role: str) -> Candidate:
    """Return what is said when an answer is due and nothing else may be."""
    return Spoken(
        source="speechless", claim=Claim.STOCK, chance=0, parts=frozenset([0]), is_criticised=False,
        stage=stage, wording=lambda: Proposal.say(stage.who(role), SPEECHLESS),
    )  # fmt: skip

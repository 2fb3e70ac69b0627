"""The goals that see an errand through: decline it, take it up, or do its next step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from msgspec.structs import replace

from offbook.character.blackboard import Blackboard
from offbook.character.coherence import earliness
from offbook.character.decisions import Proposal
from offbook.character.goals import Pools
from offbook.character.ranked import outline, own_moves
from offbook.events import WORLD, Event
from offbook.facts.store import Draft, FactStore
from offbook.learned.errands import Errand
from offbook.moves.move import Move
from offbook.world.base import Refusal

CANNOT_DO, CANNOT_ID = "Sorry, I can't do that just now.", "cannot"

_RESPONSIBLE = 0.25  # the chance that a role answers a request
_HANDLED = 3  # things, the latest, that may be in a character's way


@dataclass(frozen=True)
class Excuses:
    """Each role's own ways to say that it cannot."""

    wordings: Mapping[str, Sequence[str]]

    def decline_errand(self, board: Blackboard) -> Pools:
        """Give up an errand that cannot be finished, before promising it if that can be seen."""
        for errand in board.ledger.open:
            is_asked = board.heard and errand.request.at == board.scene.thread.moves
            if is_asked or errand.steps[0].role == board.role:
                steps = errand.steps if errand.is_waiting else errand.steps[:1]
                # Custom gives way to a request, once the scene has got under way at all.
                is_first = all(each.status != "delivered" for each in board.ledger.errands)
                reason = earliness(errand.thing, board) if is_asked and is_first else None
                if board.need.kind != "act" and (reason := reason or _obstacle(steps, board)):
                    own = self.wordings.get(board.role) or [CANNOT_DO]
                    text = own[board.turn_seed % len(own)]
                    line = Event(kind="say", role=board.role, text=text, line_id=CANNOT_ID)
                    yield f"{errand}; {reason}", [Proposal(line, 1, gives_up=errand.request)]


def clear_the_way(board: Blackboard) -> Pools:
    """Undo whatever blocks the character's next step, as by putting down what it holds."""
    under_way = [each for each in board.ledger.open if each.status == "under way"]
    for errand in () if board.heard else (under_way or board.ledger.open)[:1]:
        step = errand.steps[0]
        if step.role == board.role and not errand.is_held and _refusal(step, board, board.facts):
            remedy = _remedy(step, board, board.facts)
            yield str(errand), [_doing(remedy[0], board)] if remedy else []


def take_up_errand(board: Blackboard) -> Pools:
    """Answer a request that was passed by, as if it had just been made."""
    thread, follower = board.scene.thread, board.policy.follower
    for errand in takewhile(lambda each: each.status == "asked", board.ledger.open):
        if (request := errand.request).role != board.role:
            forecast = follower.forecast(thread.recalling(request), board.facts)
            if follower.roles(forecast).get(board.role, 0) > _RESPONSIBLE:
                pool = (each for each in own_moves(board, forecast) if _serves(each, errand, board))
                yield str(errand), [replace(each, takes_up=request) for each in pool]


def further_errand(board: Blackboard) -> Pools:
    """Do an errand's next step. The player's need not have been answered first."""
    for errand in board.ledger.open:
        is_begun = errand.status != "asked" or errand.request.role == board.scene.player
        if is_begun and not errand.is_held and (step := errand.steps[0]).role == board.role:
            yield str(errand), [_doing(step, board)]


def _doing(act: Move, board: Blackboard) -> Proposal:
    """An act that nobody did to this very thing has no recording to draw on."""
    return Proposal(outline(act), 1, move=act if act in board.policy.outcomes.numbers else None)


def _serves(proposal: Proposal, errand: Errand, board: Blackboard) -> bool:
    move = proposal.move
    if not move or move.thing:
        return bool(move and move.thing == errand.thing)
    timing = board.policy.timing(move)
    return bool(timing and timing.waiting > 1 / 2)


def _obstacle(steps: Sequence[Move], board: Blackboard) -> str | None:
    """Try some steps out, and return why one would fail that its doer could not put right."""
    facts: FactStore = Draft.of(board.facts) if len(steps) > 1 else board.facts
    for number, step in enumerate(steps, 1):
        if step.role == board.scene.player:
            break
        if step.role == WORLD and step.verb not in board.world.verbs(WORLD):
            continue  # a declared world has done it already, as an effect
        if reason := _refusal(step, board, facts):
            if not (remedy := _remedy(step, board, facts)):
                return f"{step} is impossible: {reason}"
            facts = remedy[1]
        if number < len(steps):
            _try(step, board, facts)
    return None


def _refusal(step: Move, board: Blackboard, facts: FactStore) -> str | None:
    act = outline(step)
    if step.role == board.role and act.command in board.mind.failed:
        return "it has just failed"
    resolved = board.world.resolve(act, facts) if board.knows_state else None
    return resolved.reason if isinstance(resolved, Refusal) else None


def _remedy(step: Move, board: Blackboard, facts: FactStore) -> tuple[Move, FactStore] | None:
    """Return an act on something lately handled that makes a step possible, and what it leaves."""
    touched = board.scene.thread.touched
    handled = sorted(touched, key=lambda thing: -touched[thing][1])
    own = [thing for thing in handled if touched[thing][0].startswith(f"{step.role} ")]
    for thing in own[:_HANDLED]:
        for remedy in board.policy.outcomes.acts_upon(step.role, thing):
            draft = Draft.of(facts)
            if _try(remedy, board, draft) and not _refusal(step, board, draft):
                return remedy, draft
    return None


def _try(act: Move, board: Blackboard, facts: FactStore) -> bool:
    resolved = board.world.resolve(outline(act), facts)
    if not isinstance(resolved, Refusal):
        board.world.perform(resolved, facts)
    return not isinstance(resolved, Refusal)

"""The critics that the paper calls for (§9.3). They judge ranked moves by what players did."""

from collections.abc import Callable
from functools import wraps

from offbook.character.blackboard import Blackboard
from offbook.character.critics import Critic, required_role, unmet_precondition
from offbook.character.decisions import Proposal
from offbook.memory.thread.moves import Move

_FEW = 2  # times in a session
_SURE = 0.3
_UNSURE = 0.12


def unfilled_slot(proposal: Proposal, board: Blackboard) -> str | None:
    """No recorded line for the move can be said in this scene."""
    return proposal.lack or None


def wrong_thing(proposal: Proposal, board: Blackboard) -> str | None:
    """Players only do this for a thing that was asked for, and this one was not."""
    move, thread = proposal.move, board.scene.thread
    if not move or not _is_driven(move, board) or _is_owed(move, board):
        return None
    mention = thread.mention_for(move)
    if mention and mention.status == "refused":
        return f"{move.thing} was turned down"
    if asked := [
        each.thing for each in thread.open_requests() if each.thing in board.keeper.customs.served
    ]:
        return f"{asked[0]} was asked for, not {move.thing}"
    return None if mention else f"nobody asked for {move.thing}"


def _custom(judge: Callable[[Move, Proposal, Blackboard], str | None]) -> Critic:
    """Make a critic of mere custom, which gives way to a request, and when nothing else is left."""

    @wraps(judge)
    def critic(proposal: Proposal, board: Blackboard) -> str | None:
        move = proposal.move
        if not move or proposal.is_last_resort or _is_owed(move, board):
            return None
        return judge(move, proposal, board)

    return critic


@_custom
def already_done(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """The request has been served, or players do this once and it has been done."""
    thread = board.scene.thread
    mention = thread.mention_for(move) if move.thing else None
    if mention and move.general in mention.done and _is_driven(move, board):
        return f"that has been done since {move.thing} was asked for"
    most, count = (
        board.keeper.customs.most.get(move.name, _FEW + 1),
        thread.counts.get(move.name, 0),
    )
    if most <= min(count, _FEW) and not _is_answer(proposal, board):
        return f"it has been done {_times(count)}, and players do it {_times(most)} at most"
    return None


@_custom
def too_early(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """Most of what comes before this in nearly every session is still to come."""
    needs = board.keeper.customs.needs.get(move.name, [])
    missing = [name for name in needs if name not in board.scene.thread.counts]
    if len(missing) > len(needs) / 2 and (move.verb or not board.heard):
        return f"it comes after {missing[-1]}, which has not happened"
    return None


@_custom
def looping(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """The move has come round more often, lately, than it does with players."""
    recent = board.scene.thread.recent
    count = sum(each.name == move.name for each in recent)
    usual = max(board.keeper.customs.densest.get(move.name, _FEW), 1 if move.kind else _FEW)
    if count >= usual + _is_answer(proposal, board):
        return f"it has come {_times(count)} in the last {len(recent)} moves"
    return None


@_custom
def non_sequitur(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """No player ever said this kind of line after the last move, though many were there."""
    thread = board.scene.thread
    if move.verb or not thread.recent or proposal.confidence >= _SURE:
        return None
    last = thread.recent[-1].general
    follows = board.keeper.customs.follows.get(last)
    return (
        f'no player said this after "{last}"' if follows and move.general not in follows else None
    )


@_custom
def unsure(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """An act is hard to take back, so a character that is guessing asks or waits."""
    if move.verb and proposal.confidence < _UNSURE and board.need.kind != "act":
        return f"it is only {proposal.confidence:.0%} likely"
    return None


CRITICS = (
    unfilled_slot,
    required_role,
    wrong_thing,
    already_done,
    too_early,
    looping,
    non_sequitur,
    unmet_precondition,
    unsure,
)


def _is_driven(move: Move, board: Blackboard) -> bool:
    driven = board.keeper.customs.driven
    return bool(move.thing) and driven.get(move.name, driven.get(move.general, False))


def _is_owed(move: Move, board: Blackboard) -> bool:
    mention = board.scene.thread.mention_for(move) if _is_driven(move, board) else None
    return bool(mention and mention.status == "request" and move.general not in mention.done)


def _is_answer(proposal: Proposal, board: Blackboard) -> bool:
    """A player who asks twice gets an answer twice."""
    return bool(board.heard) and proposal.confidence >= _SURE


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")

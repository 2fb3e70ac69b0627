"""The critics that the paper calls for (§9.3). They judge ranked moves by what players did."""

import math
from collections.abc import Callable
from functools import wraps

from offbook.character.blackboard import Blackboard
from offbook.character.critics import Critic, required_role, unmet_precondition
from offbook.character.decisions import Proposal
from offbook.memory.thread.moves import Move
from offbook.memory.thread.state import Mention

_FEW = 2  # times in a session
_SURE = 0.3
_UNSURE = 0.12


def unfilled_slot(proposal: Proposal, board: Blackboard) -> str | None:
    """No recorded line for the move can be said in this scene."""
    return proposal.lack or None


def wrong_thing(proposal: Proposal, board: Blackboard) -> str | None:
    """Players only do this for a thing that was asked for, and this one was not."""
    move, thread, customs = proposal.move, board.scene.thread, board.policy.customs
    if not move:
        return None
    asked = [each.thing for each in thread.open_requests() if each.thing in customs.served]
    if move.verb and board.heard and len(thread.recent) > 1:
        needs_yes = move.name in customs.consents.get(thread.recent[-2].general, ())
        # "No, try Friday" gives something new to act on.
        is_news = any(at == thread.moves for _, at in thread.told.values())
        if needs_yes and not is_news and thread.verdict is False:
            return "players do this after a yes, and the answer was no"
    handled = thread.acts[-1].thing if thread.acts else "nothing"
    if move.thing not in ("", handled) and move.general in customs.handovers:
        return f"it names what was just handled, which is {handled}"
    if not move.thing and move.general in customs.promises and not asked:
        return "it answers a request, and none is open"
    if not _stage(move, board) or thread.request_for(move):
        return None
    mention = thread.mention_for(move)
    if mention and mention.status == "refused":
        return f"{move.thing} was turned down"
    if asked and move.thing not in asked:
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
    stage = _stage(move, board)
    mention = _errand(move, board) if stage else None
    if stage and mention and (mention.acts > stage[1] or move.general in mention.done):
        return f"that has been done since {move.thing} was asked for"
    most, count = (
        board.policy.customs.most.get(move.name, _FEW + 1),
        thread.counts.get(move.name, 0),
    )
    if most <= min(count, _FEW) and not _is_answer(proposal, board):
        return f"it has been done {_times(count)}, and players do it {_times(most)} at most"
    return None


@_custom
def too_early(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """Most of what comes before this in nearly every session is still to come."""
    customs, stage = board.policy.customs, _stage(move, board)
    if stage and (mention := _errand(move, board)) and mention.acts < stage[0]:
        return f"{move.thing} is not that far along"
    # Once things are under way, a player who plainly asks for the next step gets it.
    last = board.scene.thread.recent[-1:]
    is_asked = board.heard and board.scene.thread.acts and _is_wanted(move, proposal, board)
    is_begun = move.verb and move.thing in board.scene.thread.touched
    if is_asked or is_begun or (last and customs.announces.get(last[0].name) == move.name):
        return None
    # A line that announces an act is as early as the act.
    needs = customs.needs.get(
        customs.announces.get(move.name, move.thing if move.kind else move.name), ()
    )
    own = f"{board.scene.player} "  # a player may skip their own steps
    needs = [names for names in needs if not names[0].startswith(own)]
    missing = [names for names in needs if board.scene.thread.counts.keys().isdisjoint(names)]
    if len(missing) > len(needs) / 2:
        return f"it comes after {missing[-1][0]}, which has not happened"
    return None


@_custom
def looping(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """The move has come round more often, lately, than it does with players."""
    recent = board.scene.thread.recent
    count = sum(each.name == move.name for each in recent)
    usual = max(board.policy.customs.densest.get(move.name, _FEW), 1 if move.kind else _FEW)
    if count >= usual + 2 * (proposal.confidence >= _SURE and not _is_alone(board)):
        return f"it has come {_times(count)} in the last {len(recent)} moves"
    return None


@_custom
def non_sequitur(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """No player ever said this kind of line after the last move, though many were there."""
    thread, customs = board.scene.thread, board.policy.customs
    if move.verb or not thread.recent:
        return None
    just_asked = [each for each in thread.open_requests() if each.at == thread.moves]
    asked = [
        each.thing for each in just_asked if each.thing in (*customs.served, *customs.acknowledged)
    ]
    is_apt = move.thing in asked if move.thing else move.general in customs.meanwhile
    if asked and board.heard and not is_apt:
        return f"{asked[0]} has just been asked for, and this passes it by"
    if proposal.confidence >= _SURE:
        return None
    last = thread.recent[-1].general
    follows = customs.follows.get(last)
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


def _stage(move: Move, board: Blackboard) -> tuple[int, int] | None:
    """For a move that is only made on request, return how far along its errand it comes."""
    stages = board.policy.customs.stages
    return stages.get(move.name, stages.get(move.general)) if move.thing else None


def _errand(move: Move, board: Blackboard) -> Mention | None:
    """Return the mention that a move would serve: one at the right stage, if there is one."""
    thread = board.scene.thread
    least, most = _stage(move, board) or (0, math.inf)
    fitting = (
        each
        for each in thread.mentions
        if each.thing == move.thing
        and each.status == "request"
        and move.general not in each.done
        and least <= each.acts <= most
    )
    return next(fitting, None) or thread.mention_for(move)


def _is_owed(move: Move, board: Blackboard) -> bool:
    """Whether a move is the due next step for something that only comes when asked for."""
    mention = _errand(move, board) if move.thing in board.policy.customs.served else None
    if not mention or mention.status != "request" or move.general in mention.done:
        return False
    stage = _stage(move, board)
    return stage[0] <= mention.acts <= stage[1] if stage else bool(move.verb)


def _is_answer(proposal: Proposal, board: Blackboard) -> bool:
    """A player who asks twice gets an answer twice."""
    return bool(board.heard) and proposal.confidence >= _SURE


def _is_wanted(move: Move, proposal: Proposal, board: Blackboard) -> bool:
    asked = (each.thing for each in board.scene.thread.open_requests())
    return move.thing in asked if move.thing else proposal.confidence >= _SURE


def _is_alone(board: Blackboard) -> bool:
    """Whether the character made the last move itself, so that nothing prompts a repeat."""
    return board.scene.last is not None and board.scene.last.role == board.role


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")

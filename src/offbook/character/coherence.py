"""The critics that the paper calls for (§9.3). They judge ranked moves by what players did."""

from collections.abc import Callable
from functools import wraps

from offbook.character.blackboard import Blackboard
from offbook.character.critics import Critic, required_role, unmet_precondition
from offbook.character.decisions import Proposal
from offbook.learned.model import OWN_LINE, prompt_of
from offbook.moves.move import Move

_FEW = 2  # times in a session
_SURE = 0.3
_UNSURE, _FAINT = 0.12, 0.02
_ALWAYS, _NEVER = 0.88, 0.05  # of a move's uses


def unfilled_slot(proposal: Proposal, board: Blackboard) -> str | None:
    """No recorded line for the move can be said in this scene."""
    return proposal.lack or None


def out_of_step(proposal: Proposal, board: Blackboard) -> str | None:
    """Players only make this move at some stage of an errand, and no errand is there."""
    move = proposal.move
    if not move or not (timing := board.policy.timing(move)):
        return None
    ledger = board.ledger
    held = [each.is_held for each in ledger.open if each.steps[0].choice == move.choice]
    if held and all(held) and _is_alone(board) and board.scene.history.in_dialogue:
        return f"{move.thing} waits on whoever asked for it"
    is_waiting, is_open, is_delivered = ledger.stages(move)
    if (
        (timing.waiting >= _ALWAYS and not is_waiting and move.kind)
        or (timing.open >= _ALWAYS and not is_open)
        or (timing.delivered >= _ALWAYS and not is_delivered)
    ):
        if errand := ledger.latest(move.thing):
            return (
                f"it belongs to another stage of an errand, and {errand.thing} is {errand.status}"
            )
        return f"nobody asked for {move.thing or 'anything'}"
    return None


def passes_by(proposal: Proposal, board: Blackboard) -> str | None:
    """An errand is due to go on, and players do not say this meanwhile."""
    move, ledger = proposal.move, board.ledger
    if not move or move.verb or proposal.is_last_resort or not ledger.open:
        return None
    timing = None if move.thing else board.policy.timing(move)
    if any(ledger.stages(move)) if move.thing else not timing or timing.open >= _NEVER:
        return None
    if timing and timing.delivered >= _ALWAYS:
        return None
    thread, player = board.scene.thread, board.scene.player
    for errand in ledger.open:
        is_due = errand.request.at == thread.moves if board.heard else errand.status != "asked"
        if is_due and errand.request.role != board.role and errand.steps[0].role != player:
            return f"{errand.thing} is {errand.status}, and this passes it by"
    return None


def _custom(judge: Callable[[Move, Proposal, Blackboard], str | None]) -> Critic:
    """Make a critic of mere custom, which gives way to a request, and when nothing else is left."""

    @wraps(judge)
    def critic(proposal: Proposal, board: Blackboard) -> str | None:
        move = proposal.move
        if not move or proposal.is_last_resort or board.ledger.owes(move):
            return None
        return None if _is_under_way(move, board) else judge(move, proposal, board)

    return critic


@_custom
def too_early(move: Move, proposal: Proposal, board: Blackboard) -> str | None:
    """Most of what comes before this in nearly every session is still to come."""
    thread = board.scene.thread
    # Once things are under way, a player who plainly asks for the next step gets it.
    is_asked = board.heard and thread.acts and not move.thing and proposal.confidence >= _SURE
    if is_asked or (move.verb and move.thing in thread.touched):
        return None
    return earliness(move.thing if move.kind else move.name, board)


def earliness(name: str, board: Blackboard) -> str | None:
    """Return why it is too soon for an act, or for the errand that brings a thing."""
    own = f"{board.scene.player} "  # a player may skip their own steps
    needs = [x for x in board.policy.customs.needs.get(name, ()) if not x[0].startswith(own)]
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


def unprompted(proposal: Proposal, board: Blackboard) -> str | None:
    """Players do not go ahead after a no, and do not answer when nobody has spoken."""
    move, thread, customs = proposal.move, board.scene.thread, board.policy.customs
    usual = customs.prompts.get(move.general) if move and thread.recent else None
    if not move or not usual or board.need.kind or proposal.takes_up or board.ledger.owes(move):
        return None
    last, said = thread.recent[-1], thread.said.get(thread.recent[-1].role)
    if board.heard:
        if move.kind and customs.terms.get(move.general, True):
            return None  # of lines, only one that sets an errand going is hard to take back
    elif board.mind.waiting_since is None or not board.scene.player:
        return None  # no player is being waited for, and the forecast knows best what comes next
    is_own = _is_alone(board) and board.scene.history.in_dialogue
    prompt = OWN_LINE if is_own else prompt_of(move, last, said.manner if said else [])
    if prompt not in usual:
        return f"players do this after {' or '.join(usual)}, and not after {prompt}"
    return None


def unsure(proposal: Proposal, board: Blackboard) -> str | None:
    """A character that is guessing does not act, and says nothing that is far-fetched."""
    move = proposal.move
    if not move or board.need.kind or board.ledger.owes(move):
        return None
    if proposal.confidence < (_UNSURE if move.verb else _FAINT):
        return f"it is only {proposal.confidence:.0%} likely"
    return None


CRITICS = (
    unfilled_slot,
    required_role,
    out_of_step,
    passes_by,
    too_early,
    looping,
    unprompted,
    unmet_precondition,
    unsure,
)


def _is_under_way(move: Move, board: Blackboard) -> bool:
    """Whether an act goes on with what has just been begun again: writing, and then giving."""
    thread = board.scene.thread
    begun = (x for x in thread.recent[-1:] if x.verb and move.verb and x.thing == move.thing)
    return any(thread.counts[x.name] > thread.counts.get(move.name, 0) > 0 for x in begun)


def _is_alone(board: Blackboard) -> bool:
    """Whether the character made the last move itself, so that nothing prompts a repeat."""
    return board.scene.last is not None and board.scene.last.role == board.role


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")

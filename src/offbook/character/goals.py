"""The interaction goals (§7.1), highest priority first.

A goal that is relevant yields pools of candidates, from narrow contexts to wide ones.
"""

from collections.abc import Callable, Iterable, Iterator

from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Proposal
from offbook.character.voting import proposal_at, proposals_from
from offbook.collective.retrieval import Shortlist
from offbook.events import Kind

Pools = Iterator[tuple[str, list[Proposal]]]  # where the candidates were found, and they
Goal = Callable[[Blackboard], Pools]


def respond_to_utterance(board: Blackboard) -> Pools:
    """Answer the last line, or find a new way on from it if the plan is gone."""
    history = board.scene.history
    is_lost = board.step is None and (board.need.role or not _overheard(board))
    if history.in_dialogue and (board.heard or is_lost) and _may_move(board):
        yield from _pools(
            board.recall.retrieve.dialogues(history, board.need, board.turn_seed), board
        )


def wait_for_interaction(board: Blackboard) -> Pools:
    """See what comes of a line that was meant for somebody else."""
    if _overheard(board) and not board.need.role:
        yield "", [Proposal()]


def force_dialogue_conclusion(board: Blackboard) -> Pools:
    """Act, when an answer is due and none can be found."""
    history = board.scene.history
    if history.in_dialogue and board.need.role and (board.heard or board.step is None):
        yield from _pools(
            board.recall.retrieve.conclusions(history, board.role, board.turn_seed), board
        )


def initiate_physical_action(board: Blackboard) -> Pools:
    """Go on with the current plan, whose next step is an act or its end."""
    return _follow_plan(board, "act")


def initiate_dialogue(board: Blackboard) -> Pools:
    """Go on with the current plan, whose next step is a line."""
    return _follow_plan(board, "say")


def respond_to_physical_action(board: Blackboard) -> Pools:
    """Find a plan that goes on from the last act."""
    history = board.scene.history
    if history.since and _may_move(board):
        yield from _pools(
            board.recall.retrieve.traces_after(history, board.need, board.turn_seed), board
        )


def begin_interaction(board: Blackboard) -> Pools:
    """Open the scene as recorded sessions open; or, when all else fails, start a dialogue."""
    history, retrieve = board.scene.history, board.recall.retrieve
    if not board.scene.last and _may_move(board):
        yield from _pools(retrieve.traces_after(history, board.need, board.turn_seed), board)
    if board.need.role:
        yield from _pools(retrieve.openings(history, board.role, board.turn_seed), board)


GOALS: tuple[Goal, ...] = (
    respond_to_utterance,
    wait_for_interaction,
    force_dialogue_conclusion,
    initiate_physical_action,
    initiate_dialogue,
    respond_to_physical_action,
    begin_interaction,
)


def _overheard(board: Blackboard) -> bool:
    last = board.scene.last
    return bool(last and last.to and board.role not in (last.role, last.to))


def _may_move(board: Blackboard) -> bool:
    """Whether a search is worth its time: a role that never follows such an event will not now."""
    last = board.scene.last
    return bool(board.need.role) or board.role in board.recall.turns.followers(last)


def _follow_plan(board: Blackboard, kind: Kind) -> Pools:
    traces, step = board.recall.traces, board.step
    if step is not None and traces.is_say[step] == (kind == "say") and not board.is_reserved(step):
        yield "the current plan", [proposal_at(step, traces, score=1)]


def _pools(shortlists: Iterable[Shortlist], board: Blackboard) -> Pools:
    return ((each.where, proposals_from(each, board)) for each in shortlists)

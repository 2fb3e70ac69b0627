"""The goals of a character that keeps the thread. Its candidates come from the learned ranking."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from offbook.arrays import Floats
from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Proposal
from offbook.character.goals import Goal, Pools
from offbook.events import Event
from offbook.memory.chance import swayed
from offbook.memory.thread.moves import Move
from offbook.memory.thread.ranker import Turn, rerank
from offbook.memory.thread.state import Thread
from offbook.memory.thread.voice import Setting

_PATIENCE = 40  # moves after which a request that nobody served is let go
_RESPONSIBLE = 0.25
TURN_FIRST = 0.3


def serve_open_request(board: Blackboard) -> Pools:
    """Before waiting on someone, take up what they asked for and have not had."""
    thread, keeper = board.scene.thread, board.keeper
    for request in thread.open_requests():
        is_waiting = 0 < thread.moves - request.at < _PATIENCE and request.role != board.role
        is_owed = is_waiting and request.thing in keeper.customs.served
        if (
            is_owed
            and not board.heard
            and _next_role(board, _forecast(board)) in (request.role, "")
        ):
            recalled = thread.recalling(request)
            forecast = keeper.forecast(recalled, board.facts)
            if _roles(board, forecast).get(board.role, 0) > _RESPONSIBLE:
                yield from _own_moves(board, recalled, forecast, f"{request.thing} was asked for")
            return


def wait_for_interaction(board: Blackboard) -> Pools:
    """Leave the floor to whoever is likelier to take it."""
    if not board.need.role and (role := _next_role(board, _forecast(board))) != board.role:
        yield "", [Proposal(score=1, awaits=role)]


def respond_to_utterance(board: Blackboard) -> Pools:
    return _continue(board) if board.scene.history.in_dialogue else iter(())


def respond_to_physical_action(board: Blackboard) -> Pools:
    return _continue(board) if board.scene.history.since else iter(())


def begin_interaction(board: Blackboard) -> Pools:
    return iter(()) if board.scene.last else _continue(board)


def say_something(board: Blackboard) -> Pools:
    """When a move is due and every one breaks with custom, make the least odd that is possible."""
    if board.need.role:
        for where, proposals in _continue(board):
            yield where, [replace(each, is_last_resort=True) for each in proposals]


GOALS: tuple[Goal, ...] = (
    serve_open_request,
    wait_for_interaction,
    respond_to_utterance,
    respond_to_physical_action,
    begin_interaction,
    say_something,
)


def voiced(proposal: Proposal, board: Blackboard) -> Proposal:
    """Find a ranked move's line or act. This waits until critics reach it, since it takes time."""
    move, scene = proposal.move, board.scene
    if not move:
        return proposal
    retrieve, voice = board.recall.retrieve, board.keeper.voice
    luck = board.luck if scene.seed else 0
    setting = Setting(
        scene.thread,
        scene.facts,
        luck,
        board.is_reserved,
        lambda steps: retrieve.closest(steps, scene.history, luck),
    )
    found = voice.act(move, setting) if move.verb else voice.line(move, setting)
    if isinstance(found, str):
        return replace(proposal, lack=found)
    source = board.recall.traces.row(found.step)
    return replace(proposal, event=found.event, source=source, action=found.action)


def _forecast(board: Blackboard) -> Floats:
    """Return the scene's forecast, which all its characters share until the next row."""
    if "forecast" not in board.shared:
        board.shared["forecast"] = board.keeper.forecast(board.scene.thread, board.facts)
    forecast: Floats = board.shared["forecast"]
    return forecast


def _next_role(board: Blackboard, forecast: Floats) -> str:
    """Return who takes the floor, or "" for the end. Every character draws the same lot."""
    roles, last = _roles(board, forecast), board.scene.last
    if last and last.to in roles:
        return last.to
    shares = swayed(roles, board.scene.luck if board.scene.seed else 0, 2)
    return max(shares, key=shares.__getitem__)


def _roles(board: Blackboard, forecast: Floats) -> dict[str, float]:
    roles: dict[str, float] = defaultdict(float)
    for turn, probability in board.keeper.outcomes.turns(forecast).items():
        roles[turn.role] += probability
    return roles


def _continue(board: Blackboard) -> Pools:
    return _own_moves(board, board.scene.thread, _forecast(board), "")


def _own_moves(board: Blackboard, thread: Thread, forecast: Floats, where: str) -> Pools:
    kind, luck = board.need.kind, board.luck if board.scene.seed else 0
    own = {
        turn: probability
        for turn, probability in board.keeper.outcomes.turns(forecast).items()
        if turn.role == board.role and kind in (None, "act" if turn.acts else "say")
    }
    total = sum(own.values()) or 1
    shares = swayed(own, luck and luck + 1)
    # A less likely turn is ranked only if the likelier one leaves room for it, or fails.
    pool: list[Proposal] = []
    for turn in sorted(shares, key=shares.__getitem__, reverse=True):
        if pool and shares[turn] < pool[0].score:
            yield where, pool
            pool = []
        pool += _ranked(board, thread, forecast, turn, shares[turn], own[turn] / total)
        pool.sort(key=lambda each: -each.score)
    if pool:
        yield where, pool


def _ranked(
    board: Blackboard,
    thread: Thread,
    forecast: Floats,
    turn: Turn,
    share: float,
    probability: float,
) -> Iterator[Proposal]:
    keeper, luck = board.keeper, board.luck if board.scene.seed else 0
    candidates = keeper.outcomes.candidates(forecast, turn, thread)
    chances = rerank(keeper.reranker, candidates, thread, board.facts)
    # A kind of line is chosen before its thing, or ordering any of ten dishes would never win.
    groups: dict[Move, dict[Move, float]] = defaultdict(dict)
    for candidate, chance in zip(candidates, chances, strict=True):
        groups[candidate.move.outcome][candidate.move] = chance
    totals = {group: sum(moves.values()) for group, moves in groups.items()}
    top = share * max(totals.values()) ** (1 - TURN_FIRST)
    for group, standing in swayed(totals, luck and luck + 2).items():
        for move, within in swayed(groups[group], luck and luck + 3).items():
            score, confidence = top * standing * within, probability * totals[group]
            for each in keeper.outcomes.targeted(move, forecast)[:2] if turn.acts else [move]:
                yield Proposal(_outline(each), score, move=each, confidence=confidence)
                score /= 4


def _outline(move: Move) -> Event:
    if not move.verb:
        return Event(kind="say", role=move.role)
    thing, target = move.thing or None, move.target or None
    return Event(kind="act", role=move.role, verb=move.verb, object=thing, target=target)

"""The goals of a character that keeps the thread. Its candidates come from the learned ranking."""

from msgspec.structs import replace

from offbook.character import goals
from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Proposal
from offbook.character.goals import Goal, Pools
from offbook.character.preference import preferences
from offbook.events import Event
from offbook.memory.chance import swayed
from offbook.memory.thread.moves import Move
from offbook.memory.thread.policy import Forecast
from offbook.memory.thread.state import Mention
from offbook.memory.thread.voice import Setting

_PATIENCE = 40  # moves after which a request that nobody served is let go
_RESPONSIBLE = 0.25
_CANDIDATES = 10


def serve_open_request(board: Blackboard) -> Pools:
    """Before waiting on someone, take up what they asked for and have not had."""
    thread, policy = board.scene.thread, board.policy
    for request in thread.open_requests():
        is_waiting = 0 < thread.moves - request.at < _PATIENCE and request.role != board.role
        is_owed = is_waiting and request.thing in policy.customs.served
        if (
            is_owed
            and not board.heard
            and _next_role(board, _forecast(board)) in (request.role, "")
        ):
            recalled = thread.recalling(request)
            forecast = policy.forecast(recalled, board.facts)
            if forecast.roles.get(board.role, 0) > _RESPONSIBLE:
                for where, pool in _own_moves(board, forecast, f"{request.thing} was asked for"):
                    yield where, [each for each in pool if _serves(each.move, request, board)]
            return


def wait_for_interaction(board: Blackboard) -> Pools:
    """Leave the floor to whoever is likelier to take it."""
    if board.need.role:
        return
    last = board.scene.last
    usual = board.recall.turns.followers(last)
    # A role that all but never follows such an event needs no forecast to know that it waits.
    if last and usual and board.role not in (*usual, last.to) and board.scene.player:
        yield "", [Proposal(score=1, awaits=usual[0])]
    elif (role := _next_role(board, _forecast(board))) != board.role:
        yield "", [Proposal(score=1, awaits=role)]


def respond_to_utterance(board: Blackboard) -> Pools:
    return _continue(board) if board.scene.history.in_dialogue else iter(())


def respond_to_physical_action(board: Blackboard) -> Pools:
    return _continue(board) if board.scene.history.since else iter(())


def begin_interaction(board: Blackboard) -> Pools:
    return iter(()) if board.scene.last else _continue(board)


def say_something(board: Blackboard) -> Pools:
    """When a move is due and every one breaks with custom, make the least odd that is possible.

    After a failed act, silence is better than a line that takes it for done.
    """
    if board.need.role and not board.mind.failed:
        for where, proposals in _continue(board):
            yield where, [replace(each, is_last_resort=True) for each in proposals]


def start_over(board: Blackboard) -> Pools:
    """When all else fails, open a dialogue as the paper's characters do."""
    if board.need.role and board.need.kind != "act" and not board.mind.failed:
        yield from goals.begin_interaction(board)


GOALS: tuple[Goal, ...] = (
    serve_open_request,
    wait_for_interaction,
    respond_to_utterance,
    respond_to_physical_action,
    begin_interaction,
    say_something,
    start_over,
)


def voiced(proposal: Proposal, board: Blackboard) -> Proposal:
    """Find a ranked move's line or act. This waits until critics reach it, since it takes time."""
    move, scene = proposal.move, board.scene
    if not move:
        return proposal
    retrieve, voice = board.recall.retrieve, board.policy.voice
    turn_seed = board.whim
    setting = Setting(
        scene.thread,
        scene.facts,
        turn_seed,
        board.is_reserved,
        lambda steps: retrieve.closest(steps, scene.history, turn_seed),
    )
    found = voice.act(move, setting) if move.verb else voice.line(move, setting)
    if isinstance(found, str):
        return replace(proposal, lack=found)
    source = board.recall.traces.row(found.step)
    return replace(proposal, event=found.event, source=source, action=found.action)


def _forecast(board: Blackboard) -> Forecast:
    """Return the scene's forecast, which all its characters share until the next row."""
    if "forecast" not in board.shared:
        board.shared["forecast"] = board.policy.forecast(board.scene.thread, board.facts)
    forecast: Forecast = board.shared["forecast"]
    return forecast


def _next_role(board: Blackboard, forecast: Forecast) -> str:
    """Return who takes the floor, or "" for the end. Every character draws the same lot."""
    roles, last = forecast.roles, board.scene.last
    if last and last.to in roles:
        return last.to
    shares = swayed(roles, board.scene.turn_seed if board.scene.seed else 0, 2)
    return max(shares, key=shares.__getitem__)


def _continue(board: Blackboard) -> Pools:
    return _own_moves(board, _forecast(board), "")


def _own_moves(board: Blackboard, forecast: Forecast, where: str) -> Pools:
    targeted = board.policy.outcomes.targeted
    proposals = [
        Proposal(_outline(each), score / 4**rank, move=each, confidence=confidence)
        for score, confidence, move in preferences(board, forecast)[:_CANDIDATES]
        for rank, each in enumerate(targeted(move, forecast.odds)[:2] if move.verb else [move])
    ]
    if proposals:
        yield where, sorted(proposals, key=lambda each: -each.score)


def _serves(move: Move | None, request: Mention, board: Blackboard) -> bool:
    is_promise = move and not move.thing and move.general in board.policy.customs.promises
    return bool(is_promise or (move and move.thing == request.thing))


def _outline(move: Move) -> Event:
    if not move.verb:
        return Event(kind="say", role=move.role)
    thing, target = move.thing or None, move.target or None
    return Event(kind="act", role=move.role, verb=move.verb, object=thing, target=target)

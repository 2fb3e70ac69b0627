"""The goals of a character that keeps the thread. Its candidates come from the learned ranking."""

from msgspec.structs import replace

from offbook.chance import swayed
from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Proposal
from offbook.character.goals import Goal, Pools
from offbook.character.preference import preferences
from offbook.events import Event
from offbook.learned.voice import Setting
from offbook.moves.follower import Forecast
from offbook.moves.move import Move

_CANDIDATES = 10


def wait_for_interaction(board: Blackboard) -> Pools:
    """Leave the floor to whoever is likelier to take it."""
    if board.need.role:
        return
    last = board.scene.last
    usual = board.recall.turns.followers(last)
    # A role that all but never follows such an event needs no forecast to know that it waits.
    if last and usual and board.role not in (*usual, last.to) and board.scene.player:
        yield "", [Proposal(score=1, awaits=usual[0])]
    elif (role := _next_role(board, board.forecast)) != board.role:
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
            # An act is hard to take back, so it is never a mere way to fill a silence.
            safe = (x for x in proposals if board.need.kind or not (x.move and x.move.verb))
            yield where, [replace(each, is_last_resort=True) for each in safe]


GOALS: tuple[Goal, ...] = (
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


def _next_role(board: Blackboard, forecast: Forecast) -> str:
    """Return who takes the floor, or "" for the end. Every character draws the same lot."""
    roles, last = board.policy.follower.roles(forecast), board.scene.last
    if last and last.to in roles:
        return last.to
    shares = swayed(roles, board.scene.turn_seed if board.scene.seed else 0, 2)
    return max(shares, key=shares.__getitem__)


def _continue(board: Blackboard) -> Pools:
    if proposals := own_moves(board, board.forecast):
        yield "", proposals


def own_moves(board: Blackboard, forecast: Forecast) -> list[Proposal]:
    """Return the character's likeliest moves, the best first."""
    targeted = board.policy.outcomes.targeted
    proposals = [
        Proposal(outline(each), score / 4**rank, move=each, confidence=confidence)
        for score, confidence, move in preferences(board, forecast)[:_CANDIDATES]
        for rank, each in enumerate(targeted(move, forecast.odds)[:2] if move.verb else [move])
    ]
    return sorted(proposals, key=lambda each: -each.score)


def outline(move: Move) -> Event:
    if not move.verb:
        return Event(kind="say", role=move.role)
    thing, target = move.thing or None, move.target or None
    return Event(kind="act", role=move.role, verb=move.verb, object=thing, target=target)

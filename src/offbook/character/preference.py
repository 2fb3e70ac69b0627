"""From the learned ranking's probabilities to one character's order of moves."""

from collections import defaultdict
from collections.abc import Iterator

from offbook.chance import swayed
from offbook.character.blackboard import Blackboard
from offbook.learned.ranker import Candidate
from offbook.moves.follower import Forecast
from offbook.moves.move import Move

_TO_THE_POINT = 3  # for a line about what has just been asked for
_TURN_FIRST = 0.5  # how far many middling lines count against one likely act

Preference = tuple[float, float, Move]  # a score, the probability of the move's kind, the move


def preferences(board: Blackboard, forecast: Forecast) -> list[Preference]:
    """Order the character's moves. Chance settles the turn, then the move, then a line's thing."""
    turn_seed = board.whim
    # Lines of one kind stand together, or ordering any of ten dishes would never win.
    tree: dict[bool, dict[Move, dict[Move, float]]] = defaultdict(lambda: defaultdict(dict))
    turns: dict[bool, float] = {}  # by whether the move is an act, as are `tree` and `totals`
    lots: dict[Move, float] = {}
    for (move, _, _, turn, lot), chance in _chances(board, forecast):
        acts = bool(move.verb)
        tree[acts][move.outcome][move], turns[acts], lots[move.outcome] = chance, turn, lot
    totals = {
        acts: {group: sum(moves.values()) for group, moves in groups.items()}
        for acts, groups in tree.items()
    }
    # People speak far more often than they say any one thing.
    leads = {
        acts: max(each.values()) ** (1 - _TURN_FIRST) * turns[acts] ** _TURN_FIRST
        for acts, each in totals.items()
    }
    found = []
    for acts, lead in swayed(leads, turn_seed and turn_seed + 1, whim=5).items():
        # Kinds of line have drawn their lots already, among all kinds and not the likeliest few.
        drawn = {group: total * lots[group] for group, total in totals[acts].items()}
        for group, standing in swayed(drawn, turn_seed and turn_seed + 2, whim=acts).items():
            for move, within in swayed(tree[acts][group], turn_seed and turn_seed + 3).items():
                found.append((lead * standing * within, totals[acts][group], move))
    return sorted(found, reverse=True)


def _chances(board: Blackboard, forecast: Forecast) -> Iterator[tuple[Candidate, float]]:
    """Yield the moves that meet the need, favouring answers."""
    thread, turn_seed = forecast.thread, board.whim
    asked = {
        each.thing
        for each in thread.open_requests()
        if each.last == thread.moves and each.role != board.role and board.heard
    }
    customs = board.policy.customs
    follows = customs.follows.get(thread.prompt) if board.heard else None
    for candidate, chance in board.policy.rank(forecast, board.role, turn_seed).items():
        move = candidate.move
        if move.kind and move.thing in asked:
            chance *= _TO_THE_POINT
        if follows and move.kind and move.general not in follows:
            # The forecast goes much by the scene, but an answer must go with the line.
            chance *= customs.novelty.get(thread.prompt, 1)
        if board.need.kind in (None, "act" if move.verb else "say"):
            yield candidate, chance

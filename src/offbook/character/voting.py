"""From a shortlist of recorded steps to proposals, best first.

The paper picks any plan that its critics approve. Here, plans that would do the same thing
next pool their votes, so that one odd player is outvoted. The less the recorded players
agree, the more the seed decides.
"""

import math
from collections import defaultdict

import numpy as np

from offbook.chance import swayed
from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Proposal
from offbook.collective.retrieval import Shortlist
from offbook.collective.traces import Traces

CANDIDATES = 8
SHARPNESS = 3.0  # how fast a plan's vote falls with its score
CLOSENESS = 3.0  # how much a move loses if even its best plan is a poor match


def proposal_at(step: int, traces: Traces, score: float, aligned: int = 0) -> Proposal:
    return Proposal(traces.event(step), score, traces.source(step), traces.row(step), aligned)


def proposals_from(shortlist: Shortlist, board: Blackboard) -> list[Proposal]:
    """Settle whose turn it is and whether to speak or act, and then which line or act."""
    traces, turn_seed = board.recall.traces, board.turn_seed
    order = np.argsort(-shortlist.scores, kind="stable")
    steps, behind = shortlist.steps[order], shortlist.scores[order] - shortlist.scores.max()
    columns = (steps, behind, np.exp(SHARPNESS * behind), traces.turn[steps], traces.move[steps])
    votes: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    best: dict[int, tuple[int, float]] = {}
    for step, gap, vote, turn, move in zip(*(each.tolist() for each in columns), strict=True):
        votes[turn][move] += vote
        if move not in best and not board.is_reserved(step):
            best[move] = step, gap
    ranked = []
    turns = swayed({turn: sum(moves.values()) for turn, moves in votes.items()}, turn_seed + 1)
    for turn, moves in votes.items():
        close = {
            move: vote * math.exp(CLOSENESS * best[move][1])
            for move, vote in moves.items()
            if move in best
        }
        ranked += [
            (turns[turn] * each, best[move][0]) for move, each in swayed(close, turn_seed).items()
        ]
    ranked.sort(reverse=True)
    aligned = shortlist.aligned
    return [proposal_at(step, traces, score, aligned) for score, step in ranked[:CANDIDATES]]

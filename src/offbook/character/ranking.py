"""From a shortlist of recorded steps to proposals, best first.

The paper picks any plan that its critics approve. Here, plans that would do the same thing
next pool their votes, so that one odd player is outvoted, and the seed settles near ties.
"""

from collections import defaultdict
from zlib import crc32

import numpy as np

from offbook.character.blackboard import Blackboard
from offbook.character.decisions import Proposal
from offbook.memory.retrieval import Shortlist
from offbook.memory.traces import Traces

CANDIDATES = 8
SHARPNESS = 6.0
KINSHIP = 0.5  # the share of a vote that goes to the same role's other lines, or other acts
WHIM = 0.5  # the most that the seed adds to a candidate's votes, as a share of them


def proposal_at(step: int, traces: Traces, score: float, aligned: int = 0) -> Proposal:
    return Proposal(traces.event(step), score, traces.source(step), traces.row(step), aligned)


def proposals_from(shortlist: Shortlist, board: Blackboard) -> list[Proposal]:
    traces = board.recall.traces
    order = np.argsort(-shortlist.scores, kind="stable")
    steps, scores = shortlist.steps[order], shortlist.scores[order]
    weights = np.exp(SHARPNESS * (scores - scores[0]))
    weights /= weights.sum()
    columns = (steps, weights, traces.turn[steps], traces.move[steps])
    votes: dict[int, float] = defaultdict(float)
    turn_votes: dict[int, float] = defaultdict(float)
    best: dict[int, tuple[int, int]] = {}
    for step, weight, turn, move in zip(*(column.tolist() for column in columns), strict=True):
        votes[move] += weight
        turn_votes[turn] += weight
        if move not in best and not board.is_reserved(step):
            best[move] = step, turn
    luck = board.luck
    ranked = []
    for move, (step, turn) in best.items():
        score = (1 - KINSHIP) * votes[move] + KINSHIP * turn_votes[turn]
        whim = WHIM * votes[move] * crc32(b"%d" % move, luck) / 2**32
        ranked.append((score + whim, step))
    ranked.sort(reverse=True)
    aligned = shortlist.aligned
    return [proposal_at(step, traces, score, aligned) for score, step in ranked[:CANDIDATES]]

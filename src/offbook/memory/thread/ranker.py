"""The learned ranking: a forecast of the next move, and a second look at the likeliest few."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats, Numbering, ints
from offbook.facts.store import FactStore
from offbook.memory.thread.cues import CandidateCues
from offbook.memory.thread.moves import Move
from offbook.memory.thread.network import Net
from offbook.memory.thread.state import Thread

_ACTS, _KINDS, _FILLERS = 7, 5, 16
_SALIENT = 5
_SLIM = 0.01  # of the likeliest's probability: below it, a move gets no second look
MEASURES = 3
BLEND = 0.15  # the forecast's share in the last word
_FLOOR = 1e-6


class Turn(NamedTuple):
    """Who moves, and whether by an act. No role is the end."""

    role: str
    acts: bool

    @classmethod
    def of(cls, move: Move) -> "Turn":
        return cls(move.role, bool(move.verb))


class Candidate(NamedTuple):
    move: Move  # with no target yet
    likelihood: float  # given the turn
    general: float  # the same, of its verb or its kind with any thing

    @property
    def measures(self) -> tuple[float, float, float]:
        own, general = math.log(self.likelihood + _FLOOR), math.log(self.general + _FLOOR)
        return own / 3, general / 3, self.likelihood


class Outcomes:
    """The moves that the forecast tells apart, grouped in the ways that ranking needs."""

    def __init__(self, moves: Sequence[Move], about: Mapping[str, Mapping[str, int]]) -> None:
        self.moves = moves
        self.numbers = {move: number for number, move in enumerate(moves)}
        turns: Numbering[Turn] = Numbering()
        choices: Numbering[Move] = Numbering()
        generals: Numbering[str] = Numbering()
        self._turn = ints(turns[Turn.of(move)] for move in moves)
        self._choice = ints(choices[move._replace(target="")] for move in moves)
        self._general = ints(generals[move.general] for move in moves)
        self._turns, self._choices, self._generals = list(turns), dict(choices), dict(generals)
        self._choice_list = list(choices)
        self._in_turn = {
            turn: ints(n for move, n in choices.items() if Turn.of(move) == turn) for turn in turns
        }
        self._targets: dict[Move, list[int]] = defaultdict(list)
        self._by_target: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, move in enumerate(moves):
            self._targets[move._replace(target="")].append(number)
            self._by_target[move.general, move.target].append(number)
        self._about = {
            general: {thing: n / sum(seen.values()) for thing, n in seen.items()}
            for general, seen in about.items()
        }

    def turns(self, forecast: Floats) -> dict[Turn, float]:
        return dict(zip(self._turns, np.bincount(self._turn, forecast).tolist(), strict=True))

    def candidates(self, forecast: Floats, turn: Turn, thread: Thread) -> list[Candidate]:
        """Return a turn's likeliest moves, and the same moves for the things in play."""
        within = self._in_turn[turn]
        choices = np.bincount(self._choice, forecast)
        total = choices[within].sum() + 1e-300
        generals = np.bincount(self._general, forecast)
        best = within[np.argsort(-choices[within], kind="stable")[: _ACTS if turn.acts else _KINDS]]
        least = _SLIM * choices.item(best[0])
        moves = [self._choice_list[each] for each in best.tolist() if choices.item(each) >= least]
        things = _in_play(thread)

        def candidate(move: Move, share: float = 1) -> Candidate:
            own = choices.item(self._choices[move.outcome]) * share
            return Candidate(move, own / total, generals.item(self._generals[move.general]) / total)

        if turn.acts:
            verbs = list(dict.fromkeys(move.verb for move in moves))[:2]
            moves += [Move(turn.role, verb, thing=thing) for verb in verbs for thing in things]
            return [candidate(move) for move in dict.fromkeys(moves) if move in self._choices]
        found = []
        for rank, move in enumerate(moves):
            about = self._about.get(move.general, {"": 1})
            usual = list(about)[: _FILLERS if rank == 0 else 2]
            named = [thing for thing in things if thing in about]
            for thing in dict.fromkeys([*named, *usual]):
                found.append(candidate(move._replace(thing=thing), max(about[thing], _SLIM)))
        return found

    def targeted(self, move: Move, forecast: Floats) -> list[Move]:
        """Return an act with each target that it has had, the likeliest first."""
        numbers = self._targets[move]

        def likelihood(number: int) -> float:
            # Where other things go now says much about where a rare one does.
            alike = self._by_target[move.general, self.moves[number].target]
            return forecast.item(number) + 0.2 * float(forecast.take(alike).sum())

        if len(numbers) > 1:
            numbers = sorted(numbers, key=forecast.item, reverse=True)[:3]
            numbers.sort(key=likelihood, reverse=True)
        return [self.moves[number] for number in numbers]


def _in_play(thread: Thread) -> list[str]:
    mentions = sorted(thread.mentions, key=lambda each: -each.last)
    things = [each.thing for each in (*thread.open_requests()[-3:], *mentions)]
    handled = [move.thing for move in thread.acts[::-1] if move.thing]
    return list(dict.fromkeys([*handled[:1], *things]))[:_SALIENT]


def rerank(
    reranker: Net, candidates: Sequence[Candidate], thread: Thread, facts: FactStore
) -> list[float]:
    """Return each candidate's probability within its turn."""
    if len(candidates) == 1:
        return [candidates[0].likelihood]
    cues = CandidateCues(thread, facts)
    measures = [each.measures for each in candidates]
    odds = reranker.scores([cues.of(each.move) for each in candidates], measures).tolist()
    chances = [
        (each.likelihood + _FLOOR) ** BLEND / (1 + math.exp(min(-logit, 50))) ** (1 - BLEND)
        for each, logit in zip(candidates, odds, strict=True)
    ]
    scale = max(sum(chances), 0.5)
    return [chance / scale for chance in chances]

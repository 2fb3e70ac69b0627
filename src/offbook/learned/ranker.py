"""The learned ranking: a forecast of the next move, and a second look at the likeliest few."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from offbook.arrays import Floats, Ints, Numbering, ints
from offbook.chance import drawn_lots
from offbook.learned.standing import Standing
from offbook.moves.move import Move
from offbook.moves.network import Net
from offbook.moves.thread import Thread

_ACTS, _KINDS, _FILLERS = 9, 5, 16
_SALIENT = 5
_SLIM = 0.01  # of the likeliest's probability: below it, a move gets no second look
MEASURES = 4
BLEND = 0.15  # the forecast's share in the last word
_SETTLED = 0.9  # a forecast this sure gets no second look
_MAINLY = 0.4  # of a kind's lines
_WHIM = 2
_FLOOR = 1e-6


class Turn(NamedTuple):
    """Who moves, and whether by an act. No role is the end."""

    role: str
    acts: bool

    @classmethod
    def of(cls, move: Move) -> "Turn":
        return cls(move.role, bool(move.verb))


class Candidate(NamedTuple):
    """A move, with no target yet, and its probabilities given that its role moves."""

    move: Move
    likelihood: float
    general: float  # of its verb or its kind, with any thing
    turn: float  # of any act, or of any line
    lot: float  # what chance multiplies a line's probability by

    @property
    def measures(self) -> list[float]:
        _, likelihood, general, turn, _ = self
        return [_scaled(likelihood), _scaled(general), _scaled(turn), likelihood]


def _scaled(probability: float) -> float:
    return math.log(probability + _FLOOR) / 3


class Outcomes:
    """The moves that the forecast tells apart, grouped in the ways that ranking needs."""

    def __init__(
        self,
        moves: Sequence[Move],
        about: Mapping[str, Mapping[str, int]],
        wants: Mapping[str, Sequence[str]],
    ) -> None:
        self.wants = wants
        self.moves = moves
        self.numbers = {move: number for number, move in enumerate(moves)}
        turns = dict.fromkeys(map(Turn.of, moves))
        choices: Numbering[Move] = Numbering()
        generals: Numbering[str] = Numbering()
        self._choice = ints(choices[move.choice] for move in moves)
        self._general = ints(generals[move.general] for move in moves)
        self._choices, self._generals = dict(choices), dict(generals)
        self._in_turn: dict[str, dict[bool, tuple[Ints, list[Move]]]] = defaultdict(dict)
        for turn in sorted(turns, key=lambda each: not each.acts):
            within = [move for move in choices if Turn.of(move) == turn]
            self._in_turn[turn.role][turn.acts] = ints(choices[m] for m in within), within
        self._targets: dict[Move, list[int]] = defaultdict(list)
        self._by_target: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._upon: dict[str, dict[str, Move]] = defaultdict(dict)
        for number, move in enumerate(moves):
            self._upon[move.general][move.thing] = move.choice
            self._targets[move.choice].append(number)
            self._by_target[move.general, move.target].append(number)
        self._about = {
            general: {thing: n / sum(seen.values()) for thing, n in seen.items()}
            for general, seen in about.items()
        }
        self._kinds_about: dict[tuple[str, str], list[Move]] = defaultdict(list)
        for move in moves:
            for thing, share in self._about.get(move.general, {}).items():
                if share > _MAINLY:
                    self._kinds_about[move.role, thing].append(move)

    def candidates(
        self, forecast: Floats, role: str, thread: Thread, turn_seed: int = 0
    ) -> list[Candidate]:
        """Return a role's likeliest acts and lines, and the same for the things in play."""
        choices = np.bincount(self._choice, forecast).astype(np.float64, copy=False)
        generals = np.bincount(self._general, forecast)
        turns = self._in_turn.get(role, {})
        own = {acts: choices.take(numbers) for acts, (numbers, _) in turns.items()}
        sums = {acts: float(each.sum()) for acts, each in own.items()}
        total, things, found = sum(sums.values()) + 1e-300, _in_play(thread), []
        for acts, chances in own.items():
            is_likely = sums[acts] > _SLIM * total
            most = (_ACTS if acts else _KINDS) if is_likely else 1
            lots = drawn_lots(chances, turn_seed, _WHIM) if turn_seed and not acts else None
            best = _likeliest(chances if lots is None else chances * lots, most)
            moves = [turns[acts][1][each] for each in best]
            lot = {} if lots is None else dict(zip(moves, map(lots.item, best), strict=True))
            if not acts:  # the usual answer to a request is always in the running
                for asked in (each for each in thread.open_requests() if each.at == thread.moves):
                    usual = self._kinds_about.get((role, asked.thing), [])[:1]
                    moves += [each for each in usual if each not in moves]
            options = self._acts(moves, things) if acts else self._lines(moves, things, is_likely)
            turn = sums[acts] / total
            for move, share in options:
                likelihood = choices.item(self._choices[move.outcome]) * share / total
                general = generals.item(self._generals[move.general]) / total
                found.append(Candidate(move, likelihood, general, turn, lot.get(move.outcome, 1)))
        return found

    def _acts(self, moves: list[Move], things: list[str]) -> list[tuple[Move, float]]:
        verbs = [*dict.fromkeys([move.general for move in moves])][:2]
        others = [self._upon[each].get(thing) for each in verbs for thing in things]
        return [(move, 1) for move in dict.fromkeys([*moves, *others]) if move]

    def _lines(
        self, moves: list[Move], things: list[str], is_likely: bool
    ) -> Iterator[tuple[Move, float]]:
        for rank, move in enumerate(moves):
            about = self._about.get(move.general, {"": 1})
            usual = islice(about, _FILLERS if is_likely and not rank else 1)
            named = [each for each in things if each in about][: 2 if rank else _SALIENT]
            for thing in dict.fromkeys([*named, *usual]):
                if thing in named or about[thing] > 2 * _SLIM:
                    yield Move(move.role, "", move.kind, thing), max(about[thing], _SLIM)

    def acts_upon(self, role: str, thing: str) -> list[Move]:
        """Return a role's ways to act, all upon one thing, with any that involve a person last."""
        acts = [move for move in self.moves if move.role == role and move.verb and move.thing]
        acts.sort(key=lambda move: (move.target in self._in_turn, move.thing != thing))
        return [*dict.fromkeys(move._replace(thing=thing) for move in acts)]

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


def _likeliest(chances: Floats, most: int) -> list[int]:
    """Return where the best few chances are, the best first, less any that are slim."""
    top = int(chances.argmax())
    if most == 1:
        return [top]
    near: list[int] = (chances >= _SLIM * chances.item(top)).nonzero()[0].tolist()
    return sorted(near, key=chances.item, reverse=True)[:most]


def _in_play(thread: Thread) -> list[str]:
    mentions = sorted(thread.mentions, key=lambda each: -each.last)
    things = [each.thing for each in (*thread.open_requests()[-3:], *mentions)]
    handled = [move.thing for move in thread.acts[::-1] if move.thing]
    return list(dict.fromkeys([*handled[:1], *things]))[:_SALIENT]


def rerank(reranker: Net, candidates: Sequence[Candidate], standing: Standing) -> list[float]:
    """Return each candidate's probability, given that its role moves."""
    if max(each.likelihood for each in candidates) > _SETTLED:
        return [each.likelihood for each in candidates]
    measures = [each.measures for each in candidates]
    odds = reranker.scores([standing.cues(each.move) for each in candidates], measures).tolist()
    chances = [
        (each.likelihood + _FLOOR) ** BLEND / (1 + math.exp(min(-logit, 50))) ** (1 - BLEND)
        for each, logit in zip(candidates, odds, strict=True)
    ]
    scale = max(sum(chances), 0.5)
    return [chance / scale for chance in chances]

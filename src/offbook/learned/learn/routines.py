"""Learning which things only come when asked for, and by which acts."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import fmean, mode
from typing import NamedTuple

from offbook.events import WORLD
from offbook.learned.errands import Ledger, Routines, timed_as
from offbook.learned.model import Timing
from offbook.moves.learn.games import Game
from offbook.moves.learn.recordings import starters_of
from offbook.moves.move import END, Move

_SUPPORT = 3  # errands, or uses of a move
_OWN = 10  # times that a thing is brought, before it is judged apart from its sort
_ASKED = 0.85  # of the times that it was brought
_USUAL = 0.75  # of errands have a step
_SOMETIMES = 0.1


class _Run(NamedTuple):
    """The acts upon one thing, from the one that starts it until that comes again."""

    thing: str
    asker: str | None
    acts: list[Move]


def fit_routines(games: Sequence[Game], served: Container[str] = ()) -> dict[str, list[Move]]:
    """A thing that few asked for is brought like the others that start with the same act.

    The things in `served` are known to come only on request.
    """
    starters = starters_of([game.recording for game in games])
    runs: dict[str, list[_Run]] = defaultdict(list)
    for run in (run for game in games for run in _runs(game, starters)):
        runs[run.thing].append(run)
        runs[starters[run.thing]].append(run)
    routines = {}
    for thing, starter in sorted(starters.items()):
        like = runs[thing] if len(runs[thing]) >= _OWN else runs[starter]
        asked = [run for run in like if run.asker]
        if thing and len(asked) >= (1 if thing in served else max(_SUPPORT, _ASKED * len(like))):
            routines[thing] = _routine(thing, asked)
    return {thing: steps for thing, steps in routines.items() if steps}


def _runs(game: Game, starters: dict[str, str]) -> Iterator[_Run]:
    current: dict[str, _Run] = {}
    for walk, move in game.replay():
        thread = walk.thread
        if move.verb and move.general == starters[move.thing]:
            request = thread.request_for(move)
            # What the world does is some act's effect, and that act belongs to the errand.
            cause = thread.recent[-1:] if move.role == WORLD else []
            acts = [each for each in cause if each.verb]
            current[move.thing] = _Run(move.thing, request.role if request else None, acts)
            yield current[move.thing]
        if move.verb and move.thing in current:
            current[move.thing].acts.append(move)


def _routine(thing: str, runs: Sequence[_Run]) -> list[Move]:
    """A request may be passed on, so a routine runs until the last asker has the thing."""
    doer, askers = mode(run.acts[0].role for run in runs), Counter(run.asker for run in runs)
    takers = [role for role, n in askers.items() if role != doer and n >= _SOMETIMES * len(runs)]
    return max((_steps(thing, runs, taker) for taker in takers or [None]), key=len)


def _steps(thing: str, runs: Sequence[_Run], taker: str | None) -> list[Move]:
    """Return the steps that most runs share before some role acts."""
    places: dict[Move, list[int]] = defaultdict(list)
    for run in runs:
        firsts: dict[str, Move] = {}
        for act in takewhile(lambda each: each.role != taker, run.acts):
            firsts.setdefault(
                act.general, act._replace(thing=thing) if act.thing == run.thing else act
            )
        for place, step in enumerate(firsts.values()):
            places[step].append(place)
    usual = (step for step, seen in places.items() if len(seen) >= _USUAL * len(runs))
    return sorted(usual, key=lambda step: fmean(places[step]))


def fit_terms(games: Sequence[Game], routines: Routines) -> dict[str, bool]:
    """After terms, whoever asked mostly moved again. If players set none, the result is empty."""
    seen: dict[str, list[bool]] = defaultdict(list)
    for game in games if routines else ():
        moves = game.moves
        for walk, move in game.replay():
            request = walk.thread.request_for(move) if move.verb else None
            if request and not request.acts and move.thing in routines:
                for line, then in pairwise(moves[request.at : walk.thread.moves + 1]):
                    if line.kind and line.role != request.role:
                        seen[line.general].append(then.role == request.role)
    terms = {name: sum(waits) > len(waits) / 2 for name, waits in sorted(seen.items())}
    is_custom = sum(len(seen[name]) for name in terms if terms[name]) >= _OWN
    return terms if is_custom else {}


def fit_implies(games: Sequence[Game], routines: Routines) -> dict[str, str]:
    """A line that mostly answers one question, as "no thanks" does, asks for nothing itself."""
    starts = {steps[0].choice: thing for thing, steps in routines.items()}
    led_to: dict[str, list[str | None]] = defaultdict(list)
    came_after: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games if routines else ():
        moves = game.moves
        for at, line in enumerate(game.readings):
            if line and not line.things:
                acts = (
                    x.choice for x in moves[at + 1 : at + 3] if x.verb or x.role == line.move.role
                )
                led_to[line.move.general].append(starts.get(next(acts, END)))
                came_after[line.move.general][moves[at - 1].general] += 1
    return {
        kind: thing
        for kind, things in sorted(led_to.items())
        if (thing := mode(things))
        and things.count(thing) >= max(_OWN, _ASKED * len(things))
        and max(came_after[kind].values()) <= len(things) / 3
    }


def fit_timings(games: Sequence[Game], routines: Routines) -> dict[str, Timing]:
    """Return when each move comes: by its name, and by its general name for rarer things."""
    seen: dict[str, list[tuple[bool, bool, bool]]] = defaultdict(list)
    for game in games if routines else ():
        for walk, move in game.replay():
            if move.role and (move.thing in routines or not move.thing or move.verb):
                stages = Ledger(walk.thread, routines).stages(move)
                seen[move.name].append(stages)
                seen[timed_as(move)] += [stages] * (move.thing in routines)
    timings = {
        name: Timing(*(round(sum(each) / len(uses), 3) for each in zip(*uses, strict=True)))
        for name, uses in sorted(seen.items())
        if len(uses) >= (_SUPPORT if name.endswith("*") else _OWN)
    }
    # Where a recorded errand began unasked, its request was in words that were not understood.
    starts = (steps[0] for thing, steps in routines.items() if steps[0].thing == thing)
    return timings | {each.name: Timing(1, 1, 0) for each in starts}

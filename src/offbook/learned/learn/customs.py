"""Counting what nearly all players did, for the critics."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from offbook.learned.learn.routines import fit_implies, fit_routines, fit_terms, fit_timings
from offbook.learned.model import Customs, prompt_of
from offbook.moves.learn.games import Game
from offbook.moves.learn.values import fit_copies
from offbook.moves.move import END, Move
from offbook.norms.model import Norms

_SUPPORT = 10
_FEWEST = 3
_SELDOM, _OFTEN = 0.05, 0.15
_NEARLY_ALL = 0.98


def fit_customs(games: Sequence[Game], norms: Norms) -> Customs:
    tally = _Tally()
    for game in games:
        tally.count(game)
    common = {name: x for name, x in sorted(tally.densities.items()) if len(x) >= _SUPPORT}
    follows = {name: x for name, x in sorted(tally.follows.items()) if x.total() >= _FEWEST}
    routines = fit_routines(games)
    needs = _milestones_before(norms)
    # To take up a request is as early as the first act for it.
    needs |= {thing: needs.get(steps[0].name, []) for thing, steps in routines.items()}
    return Customs(
        routines=routines,
        terms=fit_terms(games, routines),
        implies=fit_implies(games, routines),
        timings=fit_timings(games, routines),
        addressees=_addressees(games),
        densest={name: _nearly_all(seen) for name, seen in common.items()},
        needs=needs,
        follows={name: sorted(seen) for name, seen in follows.items()},
        novelty={name: _novelty(seen) for name, seen in follows.items()},
        prompts=fit_prompts(games),
        copies=fit_copies([game.recording for game in games]),
    )


class _Tally:
    def __init__(self) -> None:
        self.densities: dict[str, list[int]] = defaultdict(list)
        self.follows: dict[str, Counter[str]] = defaultdict(Counter)

    def count(self, game: Game) -> None:
        densest: dict[str, int] = {}
        for walk, move in game.replay():
            thread = walk.thread
            if move == END:
                for name, density in densest.items():
                    self.densities[name].append(density)
                return
            recently = sum(each.name == move.name for each in thread.recent) + 1
            densest[move.name] = max(densest.get(move.name, 0), recently)
            if thread.recent:
                self.follows[thread.recent[-1].general][move.general] += 1


def _milestones_before(norms: Norms) -> dict[str, list[list[str]]]:
    """Return the norms' partial order over acts. Any one of a milestone's names reaches it."""
    repertoire = norms.repertoire
    names: dict[int, set[str]] = defaultdict(set)
    for number, step in enumerate(repertoire.steps):
        if step.verb:
            name = Move(step.role, step.verb, thing=step.object).name
            names[number].add(name)
            names[repertoire.general[number]].add(name)
    needs: dict[str, list[list[list[str]]]] = defaultdict(list)
    for number, step in enumerate(repertoire.steps):
        if step.verb:
            rules = norms.structure.needs[number]
            name = Move(step.role, step.verb, thing=step.object).name
            needs[name].append([sorted(names[rule.step]) for rule in rules if rule.step in names])
    # An act is early only if it would be so with each of its targets.
    return {name: fewest for name, ways in needs.items() if (fewest := min(ways, key=len))}


def fit_prompts(games: Sequence[Game]) -> dict[str, list[str]]:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        for last, line, move in zip(game.moves, game.readings, game.moves[1:], strict=False):
            seen[move.general][prompt_of(move, last, line.manner if line else [])] += 1
    # A prompt is usual for a move if it led to many of its uses, or often led to it.
    prompts = sum(seen.values(), Counter[str]())
    return {
        name: sorted(
            prompt
            for prompt, n in own.items()
            if n > _SELDOM * own.total() or n > max(_OFTEN * prompts[prompt], _SUPPORT)
        )
        for name, own in sorted(seen.items())
        if own.total() >= _FEWEST
    }


def _nearly_all(counts: list[int]) -> int:
    """Return the count that nearly all sessions stay within."""
    return sorted(counts)[int(_NEARLY_ALL * len(counts))]


def _novelty(seen: Counter[str]) -> float:
    """Return the chance that more logs would show something new, by Good-Turing."""
    return (sum(times == 1 for times in seen.values()) + 0.5) / (seen.total() + 1)


def _addressees(games: Sequence[Game]) -> dict[str, str]:
    told: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        for move, row in zip(game.moves, game.recording.rows, strict=True):
            if move.thing and row.event.to:
                told[f"{move.role} {move.thing}"][row.event.to] += 1
    return {key: seen.most_common(1)[0][0] for key, seen in sorted(told.items())}

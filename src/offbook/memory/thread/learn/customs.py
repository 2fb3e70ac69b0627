"""Counting what nearly all players did, for the critics."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from offbook.memory.thread.learn.ranking import Played
from offbook.memory.thread.learn.recordings import starters_of
from offbook.memory.thread.learn.values import fit_copies
from offbook.memory.thread.model import Customs
from offbook.memory.thread.moves import END, Move
from offbook.memory.thread.state import Thread
from offbook.norms.model import Norms

_TYPICAL = 0.5  # sessions of less weight set no custom
_SUPPORT = 10
_COMMON = 30
_DRIVEN = 0.9
_NEARLY_ALL = 0.98


def fit_customs(games: Sequence[Played], norms: Norms) -> Customs:
    tally = _Tally()
    for game in games:
        if game.recording.weight >= _TYPICAL:
            tally.count(game)
    common = {
        name: len(seen) for name, seen in sorted(tally.totals.items()) if len(seen) >= _SUPPORT
    }
    stages = {
        name: _span(tally.stages[name]) if len(tally.stages[name]) >= _DRIVEN * uses else None
        for name, uses in sorted(tally.uses.items())
        if uses >= _SUPPORT
    }
    acts = {move for game in games for move in game.moves if move.verb}
    served = {move.thing for move in acts if stages.get(move.name, stages.get(move.general))}
    acknowledged = {
        thing for thing, seen in tally.named.items() if sum(seen) >= max(len(seen) / 2, _COMMON)
    } - served
    needs = _milestones_before(norms)
    # Asking for a thing is as early as the first act upon it.
    starters = starters_of([game.recording for game in games])
    needs |= {
        thing: needs.get(f"{starters.get(thing)} {thing}", []) for thing in sorted(acknowledged)
    }
    return Customs(
        stages=stages,
        served=sorted(served),
        promises=sorted(tally.promises(served)),
        meanwhile=sorted(tally.meanwhile(served | acknowledged)),
        addressees=_addressees(games),
        most={name: _nearly_all(tally.totals[name]) for name in common},
        densest={name: _nearly_all(tally.densities[name]) for name in common},
        needs=needs,
        follows={
            name: sorted(seen)
            for name, seen in sorted(tally.follows.items())
            if _is_exhausted(seen)
        },
        acknowledged=sorted(acknowledged),
        handovers=_handovers(games),
        consents=_consents(games),
        announces=_announcements(games),
        copies=fit_copies([game.recording for game in games]),
    )


class _Tally:
    def __init__(self) -> None:
        self.uses: Counter[str] = Counter()
        self.stages: dict[str, list[int]] = defaultdict(list)
        self.open: dict[str, Counter[frozenset[str]]] = defaultdict(Counter)
        self.named: dict[str, list[bool]] = defaultdict(list)
        self.totals: dict[str, list[int]] = defaultdict(list)
        self.densities: dict[str, list[int]] = defaultdict(list)
        self.follows: dict[str, Counter[str]] = defaultdict(Counter)

    def count(self, game: Played) -> None:
        densest: dict[str, int] = {}
        for walk, move in game.replay():
            thread = walk.thread
            if move == END:
                for name, density in densest.items():
                    self.totals[name].append(thread.counts[name])
                    self.densities[name].append(density)
                return
            self._count_request(move, thread)
            recently = sum(each.name == move.name for each in thread.recent) + 1
            densest[move.name] = max(densest.get(move.name, 0), recently)
            if thread.recent:
                self.follows[thread.recent[-1].general][move.general] += 1

    def promises(self, served: set[str]) -> set[str]:
        return {
            name
            for name, seen in self.open.items()
            if sum(n for things, n in seen.items() if things & served)
            >= max(_DRIVEN * seen.total(), _SUPPORT)
        }

    def meanwhile(self, served: set[str]) -> set[str]:
        return {
            name
            for name, seen in self.open.items()
            if sum(n for things, n in seen.items() if things & served) > max(seen.total() / 20, 1)
        }

    def _count_request(self, move: Move, thread: Thread) -> None:
        for asked_for in thread.open_requests():
            if asked_for.at == thread.moves and asked_for.role != move.role:
                self.named[asked_for.thing].append(
                    bool(move.kind) and move.thing == asked_for.thing
                )
        if move.thing:
            self.uses.update((move.general, move.name))
            if request := thread.request_for(move):
                self.stages[move.general].append(request.acts)
                self.stages[move.name].append(request.acts)
        elif move.kind:
            asked = (each.thing for each in thread.open_requests() if each.role != move.role)
            self.open[move.general][frozenset(asked)] += 1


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


def _handovers(games: Sequence[Played]) -> list[str]:
    same: dict[str, list[bool]] = defaultdict(list)
    for before, line in (pair for game in games for pair in pairwise(game.moves)):
        if line.kind and line.thing:
            same[line.general].append(bool(before.verb) and before.thing == line.thing)
    return sorted(
        kind for kind, seen in same.items() if sum(seen) >= max(_DRIVEN * len(seen), _SUPPORT)
    )


def _consents(games: Sequence[Played]) -> dict[str, list[str]]:
    after: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for game in games:
        for question, answer, then in zip(
            game.moves, game.readings[1:], game.moves[2:], strict=False
        ):
            if question.kind and answer and (said := answer.verdict) is not None:
                after[question.general, said][then.name if then.verb else ""] += 1
    consents: dict[str, list[str]] = defaultdict(list)
    for (asked, said), seen in sorted(after.items()):
        refusals = after.get((asked, False), Counter())
        for act, times in seen.items() if said else ():
            if (
                act
                and times >= max(_SUPPORT, seen.total() / 3)
                and refusals[act] <= refusals.total() / 3
            ):
                consents[asked].append(act)
    return dict(consents)


def _announcements(games: Sequence[Played]) -> dict[str, str]:
    """Return the lines that their speaker nearly always follows with one act."""
    after: dict[str, Counter[str]] = defaultdict(Counter)
    for line, then in (pair for game in games for pair in pairwise(game.moves)):
        if line.kind:
            after[line.name][then.name if then.verb and then.role == line.role else ""] += 1
    return {
        name: act
        for name, seen in sorted(after.items())
        for act, times in seen.most_common(1)
        if act and times >= max(_DRIVEN * seen.total(), _SUPPORT)
    }


def _nearly_all(counts: list[int]) -> int:
    """Return the count that nearly all sessions stay within."""
    return sorted(counts)[int(_NEARLY_ALL * len(counts))]


def _is_exhausted(seen: Counter[str]) -> bool:
    """Whether more logs would seldom show anything new: by Good-Turing, few came only once."""
    once = sum(times == 1 for times in seen.values())
    return seen.total() >= _COMMON and once <= (1 - _NEARLY_ALL) * seen.total()


def _span(counts: list[int]) -> tuple[int, int]:
    return -_nearly_all([-each for each in counts]), _nearly_all(counts)


def _addressees(games: Sequence[Played]) -> dict[str, str]:
    told: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        for move, row in zip(game.moves, game.recording.rows, strict=True):
            if move.thing and row.event.to:
                told[f"{move.role} {move.thing}"][row.event.to] += 1
    return {key: seen.most_common(1)[0][0] for key, seen in sorted(told.items())}

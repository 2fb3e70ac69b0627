"""Counting what nearly all players did, for the critics."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from offbook.memory.thread.learn.ranking import Played
from offbook.memory.thread.learn.values import fit_copies
from offbook.memory.thread.model import Customs
from offbook.memory.thread.moves import END

_TYPICAL = 0.5  # sessions of less weight set no custom
_SUPPORT = 10
_COMMON = 30
_DRIVEN = 0.9
_NEARLY_ALL = 0.98


def fit_customs(games: Sequence[Played]) -> Customs:
    uses, asked_for = Counter[str](), Counter[str]()
    totals: dict[str, list[int]] = defaultdict(list)
    densities: dict[str, list[int]] = defaultdict(list)
    before: dict[str, Counter[str]] = defaultdict(Counter)
    follows: dict[str, Counter[str]] = defaultdict(Counter)
    for game in (each for each in games if each.recording.weight >= _TYPICAL):
        done: list[str] = []
        densest: dict[str, int] = {}
        for walk, move in game.replay():
            thread = walk.thread
            if move == END:
                for name in densest:
                    totals[name].append(thread.counts[name])
                    densities[name].append(densest[name])
                break
            if move.thing:
                mention = thread.mention_for(move)
                is_fresh = (
                    mention and mention.status == "request" and move.general not in mention.done
                )
                uses.update((move.general, move.name))
                asked_for.update((move.general, move.name) if is_fresh else ())
            if move.name not in densest:
                before[move.name].update(done)
            recently = sum(each.name == move.name for each in thread.recent) + 1
            densest[move.name] = max(densest.get(move.name, 0), recently)
            if thread.recent:
                follows[thread.recent[-1].general][move.general] += 1
            if move.verb:
                done += [
                    name for name in dict.fromkeys((move.general, move.name)) if name not in done
                ]
    common = {name: len(seen) for name, seen in sorted(totals.items()) if len(seen) >= _SUPPORT}
    driven = {
        name: asked_for[name] >= _DRIVEN * n for name, n in sorted(uses.items()) if n >= _SUPPORT
    }
    acts = {move for game in games for move in game.moves if move.verb}
    return Customs(
        driven=driven,
        served={move.thing for move in acts if driven.get(move.name, driven.get(move.general))},
        addressees=_addressees(games),
        most={name: _nearly_all(totals[name]) for name in common},
        densest={name: _nearly_all(densities[name]) for name in common},
        needs={
            name: needs
            for name, n in common.items()
            if (needs := [act for act, times in before[name].items() if times >= _NEARLY_ALL * n])
        },
        follows={
            name: set(seen) for name, seen in sorted(follows.items()) if seen.total() >= _COMMON
        },
        copies=fit_copies([game.recording for game in games]),
    )


def _nearly_all(counts: list[int]) -> int:
    """Return the count that nearly all sessions stay within."""
    return sorted(counts)[int(_NEARLY_ALL * len(counts))]


def _addressees(games: Sequence[Played]) -> dict[str, str]:
    told: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        for move, row in zip(game.moves, game.recording.rows, strict=True):
            if move.thing and row.event.to:
                told[f"{move.role} {move.thing}"][row.event.to] += 1
    return {key: seen.most_common(1)[0][0] for key, seen in sorted(told.items())}

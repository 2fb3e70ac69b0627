"""Fitting what characters need beyond the model of moves."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from offbook.arrays import ints
from offbook.censor.censor import Censor
from offbook.collective.traces import NONE
from offbook.learned.learn.customs import fit_customs
from offbook.learned.learn.exchanges import fit_exchanges, fit_usual
from offbook.learned.learn.ranking import fit_reranker
from offbook.learned.learn.templates import fit_templates
from offbook.learned.model import FEW_GAMES, Repertory
from offbook.learned.ranker import Outcomes
from offbook.moves.learn.forecast import HeldOut
from offbook.moves.learn.games import Game
from offbook.moves.learn.recordings import starters_of
from offbook.moves.learn.values import fit_valued, fit_wants
from offbook.moves.move import END
from offbook.norms.model import Norms

_TYPICAL = 0.5  # sessions of less weight set no custom


def fit_repertory(
    games: Sequence[Game], weights: Sequence[float], held_out: HeldOut, norms: Norms, censor: Censor
) -> Repertory:
    model, recordings = norms.moves, [game.recording for game in games]
    about, wants = _about(games), fit_wants(recordings, model.outcomes, model.language)
    outcomes = Outcomes(model.outcomes, about, wants)
    # Steps are numbered as in the action traces, with an end before the first and after each.
    steps = [END, *(move for game in games for move in (*game.moves, END))]
    said = [None, *(line for game in games for line in (*game.lines, None))]
    templates, step_template = fit_templates(steps, said, censor)
    typical = [game for game, weight in zip(games, weights, strict=True) if weight >= _TYPICAL]
    customs = fit_customs(typical, norms)
    return Repertory(
        about,
        wants,
        fit_reranker(games, weights, held_out, outcomes, censor.privacy),
        customs,
        templates,
        fit_valued(recordings),
        ints([NONE, *(outcomes.numbers.get(move.outcome, NONE) for move in steps[1:])]),
        step_template,
        fit_usual(typical, customs.routines, censor.privacy),
        fit_exchanges(said, step_template, censor, len(games) < FEW_GAMES),
    )


def _about(games: Sequence[Game]) -> dict[str, dict[str, int]]:
    about: dict[str, Counter[str]] = defaultdict(Counter)
    for move in (move for game in games for move in game.moves if move.kind):
        about[move.general][move.thing] += 1
    # A kind that is said about several things of one sort can be said about the rest of them.
    starters = starters_of([game.recording for game in games])
    for seen in about.values():
        sorts = Counter(starters.get(thing) for thing in seen if thing)
        seen.update({thing: 0 for thing, sort in starters.items() if thing and sorts[sort] > 1})
    return {kind: dict(seen.most_common()) for kind, seen in about.items() if any(seen)}

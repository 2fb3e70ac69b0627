"""Giving a story of format 2 its model of moves, from what it holds of recorded play.

Such a story has no logs. Its networks are kept, and what is counted is counted again from traces.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import Struct, convert
from msgspec.structs import replace

from offbook.arrays import Floats, Ints, ints
from offbook.collective.memory import CollectiveMemory
from offbook.collective.traces import NONE, Traces
from offbook.events import Session
from offbook.learned.learn.customs import fit_prompts
from offbook.learned.learn.exchanges import fit_usual
from offbook.learned.learn.routines import fit_implies, fit_routines, fit_terms, fit_timings
from offbook.learned.model import Customs, Repertory
from offbook.moves.binding import Binder
from offbook.moves.follower import Follower
from offbook.moves.learn.games import Game, game_of
from offbook.moves.learn.lines import LineMaker
from offbook.moves.learn.recordings import Recording
from offbook.moves.model import Binding, Language, MoveModel, RoleKinds, base_rates
from offbook.moves.move import END, Move
from offbook.moves.network import Network
from offbook.moves.reading import Reader
from offbook.norms import model
from offbook.norms.learn.folds import Folds
from offbook.norms.learn.repertoire import fit_repertoire
from offbook.norms.learn.scales import fit_scales
from offbook.norms.learn.structure import fit_structure
from offbook.norms.model import Check, Cluster, Norms, Scale, Step
from offbook.norms.steps import Steps, Taken
from offbook.story.formats.migrations import Document
from offbook.story.formats.validation.claims import indexes, verify
from offbook.story.formats.validation.memory import of_memory
from offbook.story.formats.validation.moves import of_moves
from offbook.words.privacy import Privacy

_REPLAYED = 100  # sessions, which bounds the time that opening takes
_MOST_STEPS = 4000  # format 2 had fewer
_UNSEEN = 0.5  # sessions' worth of moves that never followed another
_FORECAST: tuple[Check, ...] = ("step", "ending")
_WORDS: tuple[Check, ...] = ("talk", "loop")  # which read lines that were not kept


class _Kinds(Struct):
    first: int
    centroids: Floats


class _Repertoire(Struct):
    steps: list[Step]
    clusters: list[Cluster]
    terms: list[str]
    kinds: dict[str, _Kinds]


def refit(story: Document, hook: Any) -> None:
    """Turn the norms and the thread of a story into format 3's. `hook` reads an array."""

    def read(part: Any, shape: Any) -> Any:
        return convert(part, shape, dec_hook=hook, str_keys=True)

    thread, old = story["memory"].pop("thread", None), story.get("norms")
    if not old:
        return
    story["memory"] = memory = read(story["memory"], CollectiveMemory)
    verify(of_memory(memory))
    traces, repertoire = Traces(memory.traces, memory.lexicon), read(old["repertoire"], _Repertoire)
    recorded = read(old["traces"], model.Traces)
    if thread:
        language = read(thread["language"] | {"words": [*memory.vocabulary]}, Language)
        outcomes = read(thread["outcomes"], list[Move])
        made = thread["step_outcome"] = read(thread["step_outcome"], Ints)
    else:
        language, outcomes = _language(repertoire, memory), [END, *map(_move, repertoire.steps)]
        made = np.zeros(len(traces), np.int32)
        made[~traces.is_end] = np.where(recorded.steps < 0, NONE, recorded.steps + 1)
    is_sound = len(outcomes) < _MOST_STEPS and indexes(made, len(outcomes), len(traces), NONE)
    verify(iter([("moves", is_sound)]))
    forecaster = read(thread["forecaster"], Network) if thread else _bigrams(outcomes, made)
    moves = MoveModel(language, [], outcomes, forecaster, base_rates(made, len(outcomes)))
    verify(of_moves(moves))

    sessions = [range(*each) for each in pairwise([*memory.traces.starts, len(traces) + 1])]
    sessions = [each[:-1] if each.stop <= len(traces) else each[:-2] for each in sessions]
    played = [[*_moves(traces, each, outcomes, made)] for each in sessions]
    games = [*_games(traces, moves, sessions[:_REPLAYED], played)]
    steps = Steps(fit_repertoire(played, repertoire.clusters, outcomes), language, outcomes)
    taken = [[*_taken(steps, traces, *each)] for each in zip(sessions, played, strict=True)]
    talk = {key: old["structure"][key] for key in ("usual_rarity", "usual_strangeness")}
    rarity = dict(zip(repertoire.terms, old["structure"]["rarity"], strict=True))
    structure = fit_structure(taken, steps.repertoire, lambda _: False)
    path = ints(each.step for takings in taken for each in takings)
    old |= {
        "moves": moves,
        "repertoire": steps.repertoire,
        "structure": replace(structure, rarity=rarity, **talk),
        "traces": model.Traces(path, ints(map(len, taken)), recorded.typicality),
    }
    norms = read(old, Norms)
    folds, blind = Folds(steps, taken, lambda _: False), [forecaster]
    if not thread:
        fold_of = (np.cumsum(traces.is_end) - traces.is_end) % folds.count
        blind = [_bigrams(outcomes, np.where(fold_of == n, NONE, made)) for n in range(folds.count)]
    story["norms"] = replace(norms, scales=_scales(norms, steps, folds, games, blind))
    if thread:
        customs = _customs(thread["customs"], games)
        usual = fit_usual(games, customs.routines, Privacy(None))  # these lines passed it once
        story["repertory"] = read(thread | {"customs": customs, "usual": usual}, Repertory)


def _move(step: Step) -> Move:
    return Move(step.role, step.verb, step.line, step.object, step.target)


def _language(old: _Repertoire, memory: CollectiveMemory) -> Language:
    """Return the norms' own kinds of line, for a story that had no others."""
    terms, kinds = {term: number for number, term in enumerate(old.terms)}, {}
    for role, own in old.kinds.items():
        steps = old.steps[own.first : own.first + own.centroids.shape[1]]
        kinds[role] = RoleKinds(terms, own.centroids, [each.line for each in steps])
    return Language([*memory.vocabulary], Binding({}, [], [], [], []), kinds, {}, {})


def _bigrams(outcomes: Sequence[Move], made: Ints) -> Network:
    """Return a network that forecasts from the last move alone."""
    names = [*dict.fromkeys(each.name for each in outcomes[1:])]
    rows = {name: number for number, name in enumerate(names)}
    row_of = ints(rows.get(each.name, len(names)) for each in outcomes)  # the start is the bias
    pairs = np.array([made[:-1], made[1:]])
    last, following = pairs[:, (pairs >= 0).all(0)]
    counts = np.full((len(names) + 1, len(outcomes)), _UNSEEN / len(outcomes))
    np.add.at(counts, (row_of[last], following), 1)
    weights = np.log(counts / counts.min())
    weights[:-1] -= weights[-1]
    outputs = np.eye(len(outcomes) + 1, len(outcomes), dtype=np.float16)
    return Network({f"m0 {name}": n for name, n in rows.items()}, weights.astype("f2"), outputs)


def _moves(traces: Traces, steps: range, outcomes: Sequence[Move], made: Ints) -> Iterator[Move]:
    for step in steps:
        if (command := traces.command.item(step)) != NONE:
            yield Move.of_act(traces.lexicon.commands[command])
        elif (outcome := made.item(step)) > 0:
            yield outcomes[outcome]
        else:
            yield Move(traces.recorded.roles[traces.recorded.role.item(step)])


def _taken(steps: Steps, traces: Traces, rows: range, moves: Sequence[Move]) -> Iterator[Taken]:
    for row, move in zip(rows, moves, strict=True):
        is_own = move.verb or traces.recorded.source.item(row) == row
        yield Taken(steps.of_move(move), "", traces.move.item(row) if is_own else -row - 2**32)


def _games(
    traces: Traces, moves: MoveModel, sessions: Sequence[range], played: Sequence[Sequence[Move]]
) -> Iterator[Game]:
    """Yield sessions with the lines that were kept. Of the others, only the kind is known."""
    language, is_withheld = moves.language, traces.is_withheld
    reader, maker = Reader(language), LineMaker(Binder(language.binding), {*language.words})
    for steps, made in zip(sessions, played, strict=False):
        events = [
            replace(event, text="") if is_withheld[step] else event
            for step in steps
            if (event := traces.event(step))
        ]
        recording = Recording.of(Session("", events))
        game = game_of(reader, recording, maker.lines(recording))
        for at, (reading, move) in enumerate(zip(game.readings, made, strict=True)):
            if reading and move.kind:
                game.moves[at] = move._replace(thing=reading.move.thing)
                game.readings[at] = reading._replace(move=game.moves[at])
        yield game


def _scales(
    norms: Norms, steps: Steps, folds: Folds, games: Sequence[Game], forecasters: Sequence[Network]
) -> dict[Check, Scale]:
    """Fit the scales again, since the old ones were for other kinds of line."""
    followers = [Follower(replace(norms.moves, forecaster=each)) for each in forecasters]

    def forecasts(number: int) -> Iterator[Floats]:
        follower = followers[number % len(followers)]
        return (follower.forecast(x.thread, x.facts).odds for x, _ in games[number].replay())

    sessions = (
        [*map(steps.take, (row.event for row in game.recording.rows), game.readings)]
        for game in games
    )
    watches = folds.watches(sessions, norms.moves.base_rates, forecasts)
    old, new = norms.scales, fit_scales(watches)
    # A kept network has seen these games and finds them too ordinary, so the laxer scale is taken.
    laxer = {
        x: Scale(max(old[x].allowed, new[x].allowed), max(old[x].spread, new[x].spread))
        for x in _FORECAST
    }
    return new | laxer | {x: old[x] for x in _WORDS}


def _customs(old: Document, games: Sequence[Game]) -> Customs:
    routines = fit_routines(games, [*old["served"], *old["acknowledged"]])
    counted = {
        "routines": routines,
        "terms": fit_terms(games, routines),
        "implies": fit_implies(games, routines),
        "novelty": {},
        "timings": fit_timings(games, routines),
        "prompts": fit_prompts(games),
    }
    return convert(old | counted, Customs)

"""Fitting all that keeps the thread, to the same sample as collective memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from threadpoolctl import threadpool_limits

from offbook.arrays import ints
from offbook.events import Session
from offbook.memory.censor import Censor
from offbook.memory.thread.learn.customs import fit_customs
from offbook.memory.thread.learn.language import fit_language
from offbook.memory.thread.learn.lines import Evidence, Line
from offbook.memory.thread.learn.ranking import Played, fit_ranking
from offbook.memory.thread.learn.recordings import Recording, starters_of
from offbook.memory.thread.learn.slotting import slotting_of
from offbook.memory.thread.learn.templates import fit_templates
from offbook.memory.thread.learn.values import fit_valued, fit_wants
from offbook.memory.thread.model import ThreadModel
from offbook.memory.thread.moves import END, Move
from offbook.memory.thread.ranker import Outcomes
from offbook.memory.thread.reading import Reader, Reading
from offbook.memory.traces import NONE
from offbook.norms.model import Norms

_MOST_OUTCOMES = 1000


def fit_thread(
    sample: Sequence[Session],
    weights: Sequence[float],
    norms: Norms,
    vocabulary: Mapping[str, int],
    censor: Censor,
    labels: Mapping[str, Sequence[str]],
    evidence: Evidence,
    progress: Callable[[str], None],
) -> tuple[ThreadModel, Censor]:
    """Return the model, and the censor with what has been learned about slots."""
    recordings = [Recording.of(*each) for each in zip(sample, weights, strict=True)]
    # With one thread each, sums come in one order, and the same logs give the same story.
    with threadpool_limits(1):
        progress("Learning names, values and speech acts")
        language, lines = fit_language(recordings, vocabulary, censor.privacy, labels, evidence)
        reader = Reader(language, vocabulary)
        games = [_read(reader, *each) for each in zip(recordings, lines, strict=True)]
        made = Counter(move.outcome for game in games for move in game.moves)
        moves = [END, *(move for move, _ in made.most_common(_MOST_OUTCOMES))]
        moves += [Move(kind="spare")] * (3 - len(moves))  # two outcomes would be fitted as one
        about = _about(games)
        wants = fit_wants(recordings, moves, language)
        outcomes = Outcomes(moves, about, wants)
        progress("Learning what comes next")
        forecaster, reranker = fit_ranking(games, outcomes, censor.privacy, progress)
    # Steps are numbered as in the action traces, with an end before the first and after each.
    steps = [END, *(move for game in games for move in (*game.moves, END))]
    said = [None, *(line for found in lines for line in (*found, None))]
    if censor.decisions:
        censor = censor.knowing(slotting_of(recordings, language, lines))
    templates, step_template = fit_templates(steps, said, censor)
    model = ThreadModel(
        language,
        moves,
        about,
        wants,
        forecaster,
        reranker,
        fit_customs(games, norms),
        templates,
        fit_valued(recordings),
        step_outcome=ints(
            [NONE, *(outcomes.numbers.get(move.outcome, NONE) for move in steps[1:])]
        ),
        step_template=step_template,
    )
    return model, censor


def _read(reader: Reader, recording: Recording, lines: Sequence[Line | None]) -> Played:
    readings: list[Reading | None] = []
    moves: list[Move] = []
    for row, line in zip(recording.rows, lines, strict=True):
        prompt = moves[-1].general if moves else ""
        reading = reader.interpret(line.role, line.bound, prompt, line.acts) if line else None
        readings.append(reading)
        moves.append(reading.move if reading else Move.of_act(row.event))
    return Played(recording, readings, moves)


def _about(games: Sequence[Played]) -> dict[str, dict[str, int]]:
    about: dict[str, Counter[str]] = defaultdict(Counter)
    for move in (move for game in games for move in game.moves if move.kind):
        about[move.general][move.thing] += 1
    # A kind that is said about several things of one sort can be said about the rest of them.
    starters = starters_of([game.recording for game in games])
    for seen in about.values():
        sorts = Counter(starters.get(thing) for thing in seen if thing)
        seen.update({thing: 0 for thing, sort in starters.items() if thing and sorts[sort] > 1})
    return {kind: dict(seen.most_common()) for kind, seen in about.items() if any(seen)}

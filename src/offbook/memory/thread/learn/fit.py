"""Fitting all that keeps the thread, to the same sample as collective memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from threadpoolctl import threadpool_limits

from offbook.arrays import Ints, ints
from offbook.events import WORLD, Session
from offbook.memory.censor import Censor, line_id
from offbook.memory.thread.learn.customs import fit_customs
from offbook.memory.thread.learn.language import Evidence, Line, Lines, fit_language
from offbook.memory.thread.learn.lines import Recording, starters_of
from offbook.memory.thread.learn.ranking import Played, fit_ranking
from offbook.memory.thread.model import Language, Template, ThreadModel
from offbook.memory.thread.moves import END, Move
from offbook.memory.thread.ranker import Outcomes
from offbook.memory.thread.reading import Reader, Reading
from offbook.memory.thread.slots import escape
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
) -> tuple[ThreadModel, set[str]]:
    """Return the model, and the recorded lines whose templates the author banned."""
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
        wants = fit_wants(games, language)
        outcomes = Outcomes(moves, about, wants)
        progress("Learning what comes next")
        forecaster, reranker = fit_ranking(games, outcomes, censor.privacy)
    templates, step_template = _templates(games, lines, censor)
    steps = [move for game in games for move in (*game.moves, END)]
    step_outcome = ints([NONE, *(outcomes.numbers.get(move.outcome, NONE) for move in steps)])
    customs = fit_customs(games, norms)
    return ThreadModel(
        language,
        moves,
        about,
        wants,
        forecaster,
        reranker,
        customs,
        templates,
        _valued(recordings),
        step_outcome,
        step_template,
    ), _banned(lines, censor)


def _read(reader: Reader, recording: Recording, lines: Sequence[Line | None]) -> Played:
    readings: list[Reading | None] = []
    moves: list[Move] = []
    for row, line in zip(recording.rows, lines, strict=True):
        prompt = moves[-1].general if moves else ""
        reading = (
            reader.interpret(line.role, line.text, line.bound, prompt, line.acts) if line else None
        )
        readings.append(reading)
        moves.append(reading.move if reading else Move.of_act(row.event))
    return Played(recording, readings, moves)


def fit_wants(games: Sequence[Played], language: Language) -> dict[str, list[str]]:
    """Return the spoken variables that each question draws out, and that each act mostly sets."""
    uses: Counter[str] = Counter()
    sets: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        for move, row in zip(game.moves, game.recording.rows, strict=True):
            if move.verb and move.role != WORLD:
                uses[move.name] += 1
                sets[move.name].update(
                    {each.variable or "" for each in row.changes}.intersection(
                        language.binding.spoken
                    )
                )
    wants = {
        name: sorted(each for each, n in seen.items() if n > 0.7 * uses[name])
        for name, seen in sets.items()
    }
    for kind in sorted({move.general for game in games for move in game.moves if move.kind}):
        wants[kind] = [each for each, share in language.cues.get(kind, {}).items() if share > 0.3]
    return {name: variables for name, variables in wants.items() if variables}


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


def _templates(
    games: Sequence[Played], lines: Lines, censor: Censor
) -> tuple[list[Template], Ints]:
    """Return the lines that may be said, the most used first, and each step's among them."""
    keys: list[tuple[str, str] | None] = [None]
    kinds: dict[tuple[str, str], str] = {}
    also: dict[tuple[str, str], list[str]] = {}
    things: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for game, found in zip(games, lines, strict=True):
        for move, line in zip(game.moves, found, strict=True):
            key = (line.role, line.template[0]) if line and line.template else None
            keys.append(key)
            if key and line and line.template:
                kinds[key] = move.kind
                also[key] = sorted({each.thing for each in line.bound.things} - {move.thing})
                if move.thing:
                    things[key].setdefault(
                        move.thing,
                        line.template[1] if censor.privacy.allows_line(line.template[1]) else "",
                    )
        keys.append(None)
    templates: list[Template] = []
    numbers = {}
    for key, uses in Counter(filter(None, keys)).most_common():
        if text := censor.wording(*key):
            numbers[key] = len(templates)
            templates.append(
                Template(line_id(*key), key[0], kinds[key], text, uses, things[key], also[key])
            )
    return templates, ints(numbers.get(key, NONE) if key else NONE for key in keys)


def _valued(recordings: Sequence[Recording]) -> list[str]:
    """Return the variables that one command sets to many values, such as a search's result."""
    values: dict[tuple[Move, str | None, str], set[str | None]] = defaultdict(set)
    for event, changes, _ in (row for each in recordings for row in each.rows if row.event.verb):
        for row in changes:
            values[Move.of_act(event), row.id, row.variable or ""].add(row.value)
    return sorted({variable for (_, _, variable), seen in values.items() if len(seen) > 3})


def _banned(lines: Lines, censor: Censor) -> set[str]:
    found = (line for each in lines for line in each if line) if censor.decisions else ()
    slotted = (line for line in found if line.template and line.template[0] != escape(line.text))
    return {
        line.text for line in slotted if line.template and censor.bans(line.role, line.template[0])
    }

"""Learning where values stand in lines, and where acts get theirs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, pairwise

from offbook.events import WORLD
from offbook.moves.binding import held_values
from offbook.moves.learn.recordings import Recording, Walk
from offbook.moves.model import Binding, Language, Value
from offbook.moves.move import Move
from offbook.moves.names import Names
from offbook.moves.reading import value_cues
from offbook.moves.slots import frames
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.markers import END, START
from offbook.words.phrases import Phrases, key_of
from offbook.words.privacy import Privacy

_SUPPORT = 3
_FRAME_PRECISION = 0.7
_SPOKEN = 0.6
_NEEDED, _DRAWN = 0.7, 0.3
_COPIED = 0.85


def fit_binding(
    recordings: Sequence[Recording], names: dict[str, str], fixtures: list[str], privacy: Privacy
) -> Binding:
    held: dict[str, Counter[str]] = defaultdict(Counter)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    things = set(names.values())
    for recording in recordings:
        for row in chain(recording.opening, *(each.changes for each in recording.rows)):
            if (
                row.value
                and row.variable
                and row.value not in things
                and (key := key_of(row.value))
            ):
                held[key][row.variable] += 1
                spellings[key][row.value] += 1
    known = [
        Value(text, [variable for variable, _ in held[key].most_common()])
        for key in sorted(held)
        if privacy.allows_value(text := spellings[key].most_common(1)[0][0])
        and key not in FUNCTION_WORDS
    ]
    found = _frames(recordings, Names(names), known, things, privacy)
    spoken = _spoken(recordings, things)
    useful = spoken | {frame.partition("{")[2].rpartition("}")[0] for frame in found}
    values = [
        Value(each.text, [name for name in each.variables if name in useful]) for each in known
    ]
    return Binding(
        names, fixtures, [each for each in values if each.variables], sorted(found), sorted(spoken)
    )


def _frames(
    recordings: Sequence[Recording],
    names: Names,
    known: list[Value],
    things: set[str],
    privacy: Privacy,
) -> set[str]:
    """Return the places whose value changes with a variable, and is seldom any other."""
    values = Phrases(((each.text, each.variables) for each in known), exact=True)
    matched: dict[str, Counter[str]] = defaultdict(Counter)
    missed: Counter[str] = Counter()
    neighbours = {}
    for recording in recordings:
        walk = Walk(recording)
        for _, (event, _, words) in walk:
            if not words:
                continue
            role, thing = event.role or "", next(names.phrases.find(words), (0, 0, ""))[2]
            current = {
                name: value
                for name, value in walk.values(str(thing)).items()
                if value not in things
            }
            taken: set[int] = set()
            for start, end, variables in held_values(words, current):
                taken.update(range(start, end))
                for variable in variables:
                    around = [START, *words, END]
                    for frame, word in zip(
                        frames(role, variable, words, start, end),
                        (around[start], around[end + 1]),
                        strict=True,
                    ):
                        matched[frame]["".join(words[start:end])] += 1
                        neighbours[frame] = word
            for start, end, variables in values.find(words):
                if start not in taken:
                    missed.update(
                        frame
                        for each in variables
                        for frame in frames(role, each, words, start, end)
                    )
    return {
        frame
        for frame, seen in matched.items()
        if len(seen) > 1
        and seen.total() >= max(_SUPPORT, _FRAME_PRECISION * (seen.total() + missed[frame]))
        and (neighbours[frame] in (START, END) or privacy.allows_tokens([neighbours[frame]]))
    }


def _spoken(recordings: Sequence[Recording], things: set[str]) -> set[str]:
    """Return the variables whose value had mostly been said before an act first set it."""
    said, total = Counter[str](), Counter[str]()
    kinds: dict[str, set[str]] = defaultdict(set)
    for recording in recordings:
        talk, seen = "", set()
        for event, changes, words in recording.rows:
            talk += "".join(words)
            for row in changes if event.verb and event.role != WORLD else ():
                variable, key = row.variable or "", key_of(row.value or "")
                if key and (variable, key) not in seen:
                    seen.add((variable, key))
                    total[variable] += 1
                    if key in talk and row.value not in things:
                        said[variable] += 1
                        kinds[variable].add(key)
    return {each for each, n in said.items() if n >= _SPOKEN * total[each] and len(kinds[each]) > 2}


def fit_value_cues(
    recordings: Sequence[Recording],
    moves: Sequence[Sequence[Move]],
    spoken: Collection[str],
    privacy: Privacy,
) -> dict[str, dict[str, float]]:
    """Return, for each question and each lead-in, how often a variable's value comes next."""
    gave: dict[str, Counter[str]] = defaultdict(Counter)
    for recording, made in zip(recordings, moves, strict=True):
        upcoming: dict[str, str] = {}
        for index in reversed(range(len(made))):
            event, changes, words = recording.rows[index]
            if event.role != WORLD:
                upcoming |= {
                    row.variable: row.value
                    for row in changes
                    if row.variable and row.variable in spoken and row.value
                }
            prompt = made[index - 1].general if index else ""
            for start, _, variables in held_values(words, upcoming):
                lead = words[max(start - 2, 0) : start]
                cues = value_cues(prompt, words, start) if privacy.allows_tokens(lead) else [prompt]
                for cue in filter(None, cues):
                    gave[cue].update(variables)
                    gave[cue][""] += 1
    asked = Counter(move.general for made in moves for move in made)
    asked.update(_lead_ins(recordings, gave))
    return {
        cue: {
            name: round(n / asked[cue], 3)
            for name, n in sorted(seen.items())
            if name and n >= _SUPPORT
        }
        for cue, seen in sorted(gave.items())
        if seen[""] >= _SUPPORT
    }


def _lead_ins(recordings: Sequence[Recording], cues: Mapping[str, object]) -> Iterable[str]:
    for recording in recordings:
        for row in recording.rows:
            pairs = map(" ".join, pairwise(row.words))
            yield from (each for each in (*row.words, *pairs) if each in cues)


def fit_copies(recordings: Sequence[Recording]) -> dict[str, dict[str, str]]:
    """Return the effects that repeat a value already in the scene, as a result does a query's."""
    same: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    values: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for recording in recordings:
        walk = Walk(recording)
        for _, (event, changes, _) in walk:
            if event.role != WORLD:
                continue
            name = Move.of_act(event).name
            holders = defaultdict(list)
            for variable, (value, _, _) in walk.thread.values.items():
                holders[value].append(variable)
            for row in changes:
                if row.value and row.variable:
                    values[name, row.variable][row.value] += 1
                    same[name, row.variable].update(holders[row.value])
    copies: dict[str, dict[str, str]] = defaultdict(dict)
    for (name, variable), sources in sorted(same.items()):
        seen = values[name, variable]
        for source, times in sources.most_common(1):
            if len(seen) > 2 and times >= max(_SUPPORT, _COPIED * seen.total()):
                copies[name][variable] = source
    return dict(copies)


def fit_valued(recordings: Sequence[Recording]) -> list[str]:
    """Return the variables that one command sets to many values, such as a search's result."""
    values: dict[tuple[Move, str | None, str], set[str | None]] = defaultdict(set)
    for event, changes, _ in (row for each in recordings for row in each.rows if row.event.verb):
        for row in changes:
            values[Move.of_act(event), row.id, row.variable or ""].add(row.value)
    return sorted({variable for (_, _, variable), seen in values.items() if len(seen) > 3})


def fit_wants(
    recordings: Sequence[Recording], moves: Iterable[Move], language: Language
) -> dict[str, list[str]]:
    """Return the spoken variables that each question draws out, and that each act mostly sets."""
    uses: Counter[str] = Counter()
    sets: dict[str, Counter[str]] = defaultdict(Counter)
    spoken = set(language.binding.spoken)
    for event, changes, _ in (row for each in recordings for row in each.rows):
        if event.verb and event.role != WORLD:
            uses[name := Move.of_act(event).name] += 1
            sets[name].update(spoken & {each.variable for each in changes})
    wants = {
        name: sorted(each for each, n in seen.items() if n > _NEEDED * uses[name])
        for name, seen in sets.items()
    }
    for kind in (move.general for move in moves if move.kind):
        wants[kind] = [
            each for each, share in language.cues.get(kind, {}).items() if share > _DRAWN
        ]
    return {name: variables for name, variables in wants.items() if variables}

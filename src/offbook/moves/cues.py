"""What the forecast looks at: cues from the thread and from the state of things.

After `|` come words, in a cue that starts with `~`, or a value, in one that starts with `=`.
Privacy judges those.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from offbook.facts.store import TYPE, Atom, FactStore
from offbook.moves.amounts import Cut, amount_cues
from offbook.moves.move import Move
from offbook.moves.reading import terms_of
from offbook.moves.thread import Mention, Thread

_NEWEST_THINGS = 150
_MOST_VARIABLES = 5  # a thing with more is a record, whose values are cues as they are set
_SWITCHED = frozenset(["True", "true", "TRUE", "yes", "on", "open", "1"])
_LATELY = 5  # moves

States = dict[str, dict[tuple[str, Atom], int]]  # by type, how many instances have each value


def age(moves: int) -> int:
    """Return a count in steps of half an octave."""
    return min((moves * moves).bit_length(), 12)


def progress(mention: Mention) -> str:
    return f"{mention.status} {mention.done[-1] if mention.done else mention.role}"


def variables_of(state: dict[str, Atom]) -> list[tuple[str, Atom]]:
    return (
        [each for each in state.items() if each[0] != TYPE] if len(state) <= _MOST_VARIABLES else []
    )


def states_of(facts: FactStore) -> States:
    """Sum up the scene's things by type. The variable `type` counts the instances."""
    states: States = {}
    for state in islice(reversed(facts.things.values()), _NEWEST_THINGS):
        if TYPE in state and len(state) <= _MOST_VARIABLES:
            counts = states.setdefault(str(state[TYPE]), {})
            for each in state.items():
                counts[each] = counts.get(each, 0) + 1
    return states


def in_mind(thread: Thread) -> dict[str, int]:
    """Return the things that were lately spoken of or acted on, and how many moves ago."""
    times = [(each.last, each.thing) for each in thread.mentions[-5:]]
    times += [(thread.touched[each.thing][1], each.thing) for each in thread.acts if each.thing]
    return {thing: thread.moves - at for at, thing in sorted(times)}


def scene_cues(thread: Thread, facts: FactStore, states: States, cuts: Sequence[Cut]) -> list[str]:
    return [
        *_move_cues(thread),
        *_word_cues(thread),
        *_value_cues(thread),
        *_state_cues(thread, facts, states),
        *_mention_cues(thread),
        *(amount_cues(thread.amounts, cuts) if thread.amount_at == thread.moves else ()),
    ]


def _move_cues(thread: Thread) -> list[str]:
    recent = thread.recent[:-5:-1]
    names, generals = [move.name for move in recent], [move.general for move in recent]
    cues = [
        f"age {age(thread.moves)}",
        "mm " + " < ".join(names[:2]),
        "mom " + " < ".join(names[1::2]),
        "mmm " + " < ".join(generals[:3]),
    ]
    cues += [f"m{back} {name}" for each in (names, generals) for back, name in enumerate(each)]
    cues += _act_cues(*thread.acts)
    for moves in thread.by_role.values():
        cues += _role_cues(*moves)
    cues += [f"done {name}" for name in thread.counts]
    cues += [f"twice {name}" for name, count in thread.counts.items() if count > 1]
    if generals and generals[0] in thread.then:
        cues.append(f"then {thread.then[generals[0]][1]}")
    return cues + [f"segment {name}" for name in thread.segment]


# These two are cached because most moves leave them as they were.
@lru_cache(256)
def _act_cues(*acts: Move) -> tuple[str, ...]:
    forms = ((move.general, move.name, f"> {move.target}") for move in reversed(acts))
    return tuple(f"a{back} {form}" for back, each in enumerate(forms) for form in each)


@lru_cache(256)
def _role_cues(*moves: Move) -> tuple[str, ...]:
    return f"r {moves[-1].general}", *(f"r{n} {move}" for n, move in enumerate(reversed(moves)))


def _word_cues(thread: Thread) -> list[str]:
    cues = [f"~topic|{word}" for word in thread.topic]
    for role, said in thread.said.items():
        if said.at == thread.moves:
            cues += [f"~new {role}|{term}" for term in (*terms_of(said.wording), *said.words)]
            cues += [f"manner {role} {each}" for each in said.manner]
        else:
            cues += [f"~old {role}|{word}" for word in (*said.wording, *said.words)]
    return cues


def _value_cues(thread: Thread) -> list[str]:
    now, cues = thread.moves, []
    before, acted = [0, 0, *(thread.last_at[move.general] for move in thread.acts[-2:])][-2:]
    for variable, (value, _, at) in thread.values.items():
        when = "set" if at == now else "got" if at >= before else "has"
        cues += [f"{when} {variable}", f"={when} {variable}|{value}"]
    for variable, (value, at) in thread.told.items():
        cues.append(f"told {variable} {(at > acted) + (at == now)}")
        held = thread.values.get(variable, ("",))[0]
        if acted and held != value:
            cues += [f"differs {variable} {bool(held)}", f"differs {bool(held)} {at > acted}"]
    return cues


def _state_cues(thread: Thread, facts: FactStore, states: States) -> list[str]:
    cues = []
    for holder in (*thread.by_role, *thread.handled):
        state = facts.things.get(holder, {})
        name = state.get(TYPE, holder)
        cues += [f"= {name}.{variable}|{value}" for variable, value in variables_of(state)]
    # Of the rest of the scene, only switches count: where each thing lies is too much to learn.
    for thing, counts in states.items():
        cues += [f"=any {thing}.{name}|{value}" for name, value in counts if value in _SWITCHED]
    for thing, ago in in_mind(thread).items():
        if ago < _LATELY:
            cues += [
                f"=minded {name}|{value}" for name, value in states.get(thing, ()) if name != TYPE
            ]
    return cues


def _mention_cues(thread: Thread) -> Iterator[str]:
    if not thread.mentions:
        return
    focus = max(reversed(thread.mentions), key=lambda each: (each.last, each.status == "request"))
    yield f"focus {progress(focus)}"
    yield f"focus {focus.thing}"
    yield f"focus age {age(thread.moves - focus.last)}"
    yield f"focus acts {min(focus.acts, 6)}"
    for mention in thread.mentions[-6:]:
        yield f"mention {mention.thing} {mention.status} {bool(mention.acts)}"
    yield f"open {bool(thread.open_requests())}"

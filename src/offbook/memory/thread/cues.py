"""What the ranking looks at: cues from the thread, and from each candidate's place in it.

After `|` come words, in a cue that starts with `~`, or a value, in one that starts with `=`.
Privacy judges those.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from offbook.facts.store import TYPE, Atom, FactStore
from offbook.memory.thread.moves import Move
from offbook.memory.thread.names import own_name
from offbook.memory.thread.reading import terms_of
from offbook.memory.thread.state import Mention, Thread

_NEWEST_THINGS = 200


def _age(moves: int) -> int:
    """Steps of half an octave."""
    return min((moves * moves).bit_length(), 12)


@lru_cache(4096)
def _name_words(thing: str) -> frozenset[str]:
    return frozenset(own_name(thing).split())


def scene_cues(thread: Thread, facts: FactStore) -> list[str]:
    now, recent = thread.moves, thread.recent[::-1]
    cues = [f"age {_age(now)}"]
    for back, move in enumerate(recent[:4]):
        cues += (f"m{back} {move.general}", f"m{back} {move.name}")
    cues.append("mm " + " < ".join(move.name for move in recent[:2]))
    cues.append("mom " + " < ".join(move.name for move in recent[1:4:2]))
    cues.append("mmm " + " < ".join(move.general for move in recent[:3]))
    for back, move in enumerate(thread.acts[::-1]):
        cues += (
            f"a{back} {move.general}",
            f"a{back} {move.name}",
            f"a{back} {move.verb} > {move.target}",
        )
    cues += [
        f"r{back} {move}"
        for moves in thread.by_role.values()
        for back, move in enumerate(moves[::-1])
    ]
    cues += [f"r {moves[-1].general}" for moves in thread.by_role.values()]
    cues += [f"done {name}" for name in thread.counts]
    cues += [f"twice {name}" for name, count in thread.counts.items() if count > 1]
    if recent and recent[0].general in thread.then:
        cues.append(f"then {thread.then[recent[0].general][1]}")
    cues += [f"segment {name}" for name in thread.segment]
    for role, said in thread.said.items():
        if said.at == now:
            cues += [f"~new {role}|{term}" for term in (*terms_of(said.wording), *said.words)]
        else:
            cues += [f"~old {role}|{word}" for word in (*said.wording, *said.words)]
    cues += [f"~topic|{word}" for word in thread.topic]
    acted = thread.last_at[thread.acts[-1].general] if thread.acts else 0
    before = thread.last_at[thread.acts[-2].general] if len(thread.acts) > 1 else 0
    for variable, (value, _, at) in thread.values.items():
        when = "set" if at == now else "got" if at >= before else "has"
        cues += (f"{when} {variable}", f"={when} {variable}|{value}")
    for variable, (value, at) in thread.told.items():
        cues.append(f"told {variable} {(at > acted) + (at == now)}")
        held = thread.values.get(variable, ("",))[0]
        if thread.acts and held != value:
            cues += (f"differs {variable} {bool(held)}", f"differs {bool(held)} {at > acted}")
    for holder in (*thread.by_role, *thread.handled):
        state = facts.things.get(holder, {})
        if len(state) <= 5:  # more is a record, whose values were cues above
            name = state.get(TYPE, holder)
            cues += [f"= {name}.{variable}|{value}" for variable, value in state.items()]
    return cues + list(_mention_cues(thread))


def _mention_cues(thread: Thread) -> Iterator[str]:
    if not thread.mentions:
        return
    focus = max(reversed(thread.mentions), key=lambda each: (each.last, each.status == "request"))
    yield f"focus {_progress(focus)}"
    yield f"focus {focus.thing}"
    yield f"focus age {_age(thread.moves - focus.last)}"
    yield f"focus acts {min(focus.acts, 6)}"
    for mention in thread.mentions[-6:]:
        yield f"mention {mention.thing} {mention.status} {bool(mention.acts)}"
    yield f"open {bool(thread.open_requests())}"


def _progress(mention: Mention) -> str:
    return f"{mention.status} {mention.done[-1] if mention.done else mention.role}"


class CandidateCues:
    """Cues that say how a move stands to the scene, and mostly not which thing it is about."""

    def __init__(
        self, thread: Thread, facts: FactStore, wants: Mapping[str, Sequence[str]]
    ) -> None:
        self._wants = wants
        self._thread = thread
        self._facts = facts
        self._last = thread.recent[-1] if thread.recent else Move()
        self._act = thread.acts[-1] if thread.acts else Move()
        # What came next the last time that the scene was here: players repeat themselves.
        contexts = {
            "again": self._last.name,
            "again in kind": self._last.general,
            "act again": f"act {self._act.name}",
        }
        self._habits = {
            habit: thread.then[key] for habit, key in contexts.items() if key in thread.then
        }
        self._topic = set(thread.topic[:12])
        self._mentioned: dict[Atom, int] = {
            each.thing: _age(thread.moves - each.last) // 2 for each in thread.mentions
        }
        self._things: dict[str, list[str]] = {}
        self._instances: dict[Atom, list[str]] = {}
        for name, state in islice(reversed(facts.things.items()), _NEWEST_THINGS):
            self._instances.setdefault(state.get(TYPE, ""), []).append(name)

    def of(self, move: Move) -> list[str]:
        thread, general, name = self._thread, move.general, move.name
        cues = [
            general,
            f"verb {move.verb} {bool(move.thing)}",
            f"after {self._last.general if self._last.verb else self._last.role}",
            f"count {min(thread.counts.get(name, 0), 4)}",
            f"last {_age(thread.moves - thread.last_at[name]) if name in thread.last_at else None}",
        ]
        for habit, (then, then_general) in self._habits.items():
            cues.append(f"{habit} {then == name} {then_general == general}")
        if wanted := self._wants.get(name if move.verb else general):
            cues += self._wanted_cues(
                wanted, "needs" if move.verb else "asks", thread.last_at.get(name, 0)
            )
        if not move.thing:
            return cues
        if move.thing not in self._things:
            self._things[move.thing] = list(self._thing_cues(move.thing))
        if mention := thread.mention_for(move):
            is_fresh = general not in mention.done
            earlier = [each for each in thread.open_requests() if each.at >= mention.at]
            cues += (
                f"mention {mention.status} {is_fresh} {bool(mention.acts)}",
                f"progress {_progress(mention)}",
                f"brought up {_age(thread.moves - mention.at)}",
                f"came up {_age(thread.moves - mention.last)}",
                f"first in line {bool(earlier) and earlier[0] is mention}",
            )
        return cues + self._things[move.thing]

    def _wanted_cues(self, variables: Sequence[str], how: str, made: int) -> list[str]:
        """What has been asked and answered: has talk given the values that a move is about?"""
        told, values = self._thread.told, self._thread.values
        times = [told[each][1] for each in variables if each in told]
        missing = sum(each not in told and each not in values for each in variables)
        news = sum(at > made for at in times) if made else None
        return [
            f"{how} {min(missing, 3)} more",
            f"{how} all but {min(len(variables) - len(times), 3)}",
            f"{how} just told {min(times.count(self._thread.moves), 2)}",
            f"{how} news {news and min(news, 2)}",
        ]

    def _thing_cues(self, thing: str) -> Iterator[str]:
        thread, facts, act = self._thread, self._facts, self._act
        yield f"thing {thing}"
        yield f"same {self._last.thing == thing} {act.thing == thing} {act.target == thing}"
        if thing in thread.touched:
            general, at = thread.touched[thing]
            yield f"touched {general}"
            yield f"touched {_age(thread.moves - at)}"
        # Things that share a word of their name go together, as a loaf does with its slices.
        words = _name_words(thing)
        said = (thread.moves - each.at for each in thread.said.values() if words & {*each.words})
        yield f"word said {_age(min(said, default=99))} {bool(words & self._topic)}"
        for back, earlier in enumerate(thread.acts[::-1]):
            if earlier.thing != thing and words & _name_words(earlier.thing):
                yield f"akin {back} {earlier.verb}"
        instances = self._instances.get(thing, [])
        handled = [each for each in thread.handled if each in instances]
        yield f"instances {min(len(instances), 3)} {min(len(handled), 2)}"
        for instance in handled[-1:] or instances[:3]:
            state = facts.things[instance]
            for variable, value in state.items() if len(state) <= 5 else ():
                if variable != TYPE:
                    yield f"=its {bool(handled)} {variable}|{value}"
                    if value in (act.thing, act.target):
                        yield f"its {variable} is that of {act.verb}"
                    if value in self._mentioned:
                        yield f"its {variable} came up {self._mentioned[value]}"
                    if value in thread.touched:
                        yield f"its {variable} had {thread.touched[str(value)][0]}"

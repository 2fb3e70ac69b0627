"""What the reranker looks at: how a move stands to the scene, and mostly not what it is about."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from offbook.facts.store import TYPE, Atom, FactStore
from offbook.moves.cues import States, age, in_mind, progress, variables_of
from offbook.moves.move import Move
from offbook.moves.names import own_name
from offbook.moves.thread import Thread

_FRESH_WORDS = 12


@lru_cache(4096)
def _name_words(thing: str) -> frozenset[str]:
    return frozenset(own_name(thing).split())


class Standing:
    """Gives the cues for each candidate of one decision."""

    def __init__(
        self, thread: Thread, facts: FactStore, states: States, wants: Mapping[str, Sequence[str]]
    ) -> None:
        self._thread = thread
        self._facts = facts
        self._states = states
        self._wants = wants
        self._last = last = thread.recent[-1] if thread.recent else Move()
        self._act = thread.acts[-1] if thread.acts else Move()
        self._after = f"after {last.general if last.verb else last.role}"
        # What came next the last time that the scene was here: players repeat themselves.
        keys = {
            "again": last.name,
            "again alike": last.general,
            "act again": f"act {self._act.name}",
        }
        self._habits = [
            (habit, *thread.then[key]) for habit, key in keys.items() if key in thread.then
        ]
        self._open = thread.open_requests()
        self._in_mind: dict[Atom, int] = dict(in_mind(thread).items())
        self._things: dict[str, list[str]] = {}

    def cues(self, move: Move) -> list[str]:
        thread, general, name = self._thread, move.general, move.name
        made = thread.last_at.get(name, 0)
        cues = [
            general,
            self._after,
            f"verb {move.verb} {bool(move.thing)}",
            f"count {min(thread.counts.get(name, 0), 4)}",
            f"last {age(thread.moves - made) if made else None}",
        ]
        cues += [f"{habit} {then == name} {like == general}" for habit, then, like in self._habits]
        if wanted := self._wants.get(name if move.verb else general):
            cues += self._answered(wanted, "needs" if move.verb else "asks", made)
        if not move.thing:
            return cues
        if mention := thread.mention_for(move):
            rivals = [each for each in self._open if each.at >= mention.at]
            cues += [
                f"mention {mention.status} {general not in mention.done} {bool(mention.acts)}",
                f"progress {progress(mention)}",
                f"brought up {age(thread.moves - mention.at)}",
                f"came up {age(thread.moves - mention.last)}",
                f"first in line {bool(rivals) and rivals[0] is mention}",
            ]
        if move.thing not in self._things:
            self._things[move.thing] = [*self._history(move.thing), *self._state(move.thing)]
        return cues + self._things[move.thing]

    def _answered(self, variables: Sequence[str], how: str, made: int) -> list[str]:
        """What has been asked and answered: has talk given the values that a move is about?"""
        told, values = self._thread.told, self._thread.values
        times = [told[each][1] for each in variables if each in told]
        missing = sum(each not in told and each not in values for each in variables)
        return [
            f"{how} {min(missing, 3)} more",
            f"{how} all but {min(len(variables) - len(times), 3)}",
            f"{how} just told {min(times.count(self._thread.moves), 2)}",
            f"{how} news {min(sum(at > made for at in times), 2) if made else None}",
        ]

    def _history(self, thing: str) -> Iterator[str]:
        thread, act = self._thread, self._act
        yield f"thing {thing}"
        yield f"same {self._last.thing == thing} {act.thing == thing} {act.target == thing}"
        if thing in thread.touched:
            general, at = thread.touched[thing]
            yield f"touched {general}"
            yield f"touched {age(thread.moves - at)}"
        # Things that share a word of their name go together, as a loaf does with its slices.
        words = _name_words(thing)
        said = (thread.moves - each.at for each in thread.said.values() if words & {*each.words})
        is_topic = not words.isdisjoint(thread.topic[:_FRESH_WORDS])
        yield f"word {age(min(said, default=99))} {is_topic}"
        for back, earlier in enumerate(thread.acts[::-1]):
            if earlier.thing != thing and words & _name_words(earlier.thing):
                yield f"akin {back} {earlier.verb}"

    def _state(self, thing: str) -> Iterator[str]:
        thread, things = self._thread, self._facts.things
        counts = self._states.get(thing, {})
        handled = [each for each in thread.handled if things.get(each, {}).get(TYPE) == thing]
        instances = counts.get((TYPE, thing), 0)
        yield f"instances {min(instances, 4)} {min(len(handled), 2)} {instances > len(handled)}"
        own = variables_of(things[handled[-1]]) if handled else []
        for variable, value in counts:
            if variable == TYPE:
                continue
            whose = "its" if (variable, value) in own else "some"
            yield f"={whose} {variable}|{value}"
            if value == self._act.target:
                yield f"{whose} {variable} is the target"
            if value in self._in_mind:
                yield f"{whose} {variable} in mind {age(self._in_mind[value]) // 2}"
            # Whatever holds the thing may itself be open or shut.
            for name, state in self._states.get(str(value), ()) if instances < 3 else ():
                if name not in (TYPE, variable):
                    yield f"=within {name}|{state}"
        for other, ago in self._in_mind.items():
            if other != thing and any(
                value == thing for _, value in self._states.get(str(other), ())
            ):
                yield f"holds one in mind {age(ago) // 2}"

"""Carrying a saved scene's progress over to a story in which things have other names."""

from collections.abc import Iterator
from itertools import chain, product
from typing import TypeVar

from msgspec.structs import replace

from offbook.character.blackboard import SceneState
from offbook.drama import memory
from offbook.drama.progress import Progress
from offbook.drama.script import OFF_SCRIPT, Beat, Step
from offbook.facts.language import LUCK, VISITS, Lookup, Pattern
from offbook.facts.names import parts_of
from offbook.facts.store import TYPE, FactStore
from offbook.lore.testimony import BROKEN, CLAIMED, CONFRONTED, EXPOSED, HEARD_FROM
from offbook.story.built import BuiltStory
from offbook.world.base import ENDED, PLACE

T = TypeVar("T")
Name = tuple[str, str]  # a kind of thing, and what one is called

# The relations that name each kind of thing, and in which argument. The first is its progress.
_RELATIONS = {
    "beat": [("done", 0), ("playing", 0), ("paused", 0)],
    "token": [("has", 0)],
    "secret": [(memory.KNOWS, 1)],
    "topic": [("told", 0), ("topic", 0), (memory.KNOWS, 1)],
    "place": [("visited", 0)],
    "event": [("happened", 0)],
    "character": [(memory.KNOWS, 0), ("overheard", 0)],
}
# The same for testimony. An author may have facts of these names, so they are not built in.
_OF_CLAIMS = {
    "claim": [
        (CLAIMED, 1),
        (HEARD_FROM, 1),
        (CONFRONTED, 1),
        (EXPOSED, 0),
        (EXPOSED, 1),
        (BROKEN, 0),
    ],
    "token": [(CONFRONTED, 1), (EXPOSED, 0), (EXPOSED, 1)],
    "character": [(CLAIMED, 0), (HEARD_FROM, 0), (HEARD_FROM, 2), (CONFRONTED, 0)],
}
_LOST = {
    "beat": 'the beat or step "{}", which had been played, is gone',
    "token": 'the token "{}", which the player held, is gone',
    "secret": 'the secret "{}", which somebody knew, is gone',
    "topic": 'the topic "{}", which had been told, is gone',
    "place": 'the place "{}", which the player had visited, is gone',
    "event": 'the event "{}", which had happened, is gone',
    "variable": 'the variable "{}", which had a value, is gone',
    "fact": 'the fact "{}", which held, is gone',
}
_BUILT_IN = {
    *(("variable", each) for each in (memory.TURN, memory.CAME_UP, memory.FEELING, memory.AWAY)),
    *(("variable", each) for each in (memory.ENDING, OFF_SCRIPT, ENDED, PLACE, TYPE)),
    *(("fact", relation) for own in _RELATIONS.values() for relation, _ in own),
    *(("variable", each) for each in (LUCK, VISITS, memory.ELSEWHERE, memory.THINGS_LEFT)),
    ("fact", "raised"),
}


class Names:
    """What one story calls things. A save lists them, since a game may add facts of its own."""

    def __init__(self, built: BuiltStory) -> None:
        self._known = {*_declared(built)} - _BUILT_IN
        self._setup, self._former = built.script.setup, built.settings.former_names
        self.by_kind: dict[str, list[str]] = {}
        for kind, name in sorted(self._known):
            self.by_kind.setdefault(kind, []).append(name)

    def kinds(self, name: str) -> list[str]:
        """Return each kind of thing that has this name."""
        return [kind for kind in self.by_kind if (kind, name) in self._known]

    def carry_over(self, state: SceneState) -> list[str]:
        """Rename what the author says has been renamed. Return a sentence for each other loss."""
        if state.names == self.by_kind:
            return []
        if state.names is None:
            saved, reported = _unlisted(state)
        else:
            saved = reported = {(kind, n) for kind, names in state.names.items() for n in names}
        in_any_case = {(kind, name.casefold()): name for kind, name in sorted(saved)}
        for new, earlier in self._former.items():
            for kind, name in product(self.kinds(new), earlier):
                old = name if (kind, name) in saved else in_any_case.get((kind, name.casefold()))
                if old and (kind, old) not in self._known:
                    _rename(state, kind, old, new)
                    self._keep_value(state.progress, (kind, new))
        state.names = self.by_kind
        lost = {*_progress(state.facts)} & reported - self._known
        return [_LOST[kind].format(name) for kind, name in sorted(lost) if kind in _LOST]

    def _keep_value(self, progress: Progress, name: Name) -> None:
        """It had its first value under its old name, and must not be given that again."""
        own = (each.id for each in self._setup if name == next(_mentioned(each.effect), None))
        progress.set_up += [id_ for id_ in own if id_ not in progress.set_up]


def _declared(built: BuiltStory) -> Iterator[Name]:
    script, lore = built.script, built.lore
    yield from _mentioned((script, built.declared_world))
    for rule in built.rules.rules:
        # The facts that rules make are forgotten after each line, unless they are lasting.
        for kind, name in _mentioned((rule.condition, rule.effects)):
            if kind != "fact" or name in built.rules.lasting:
                yield kind, name
    yield from (("character", who) for who in built.roles)
    yield from (("beat", node.id) for node in script.nodes() if isinstance(node, Beat | Step))
    yield from (("secret", each.id) for each in script.secrets)
    if lore:
        yield from _mentioned((lore.topics, lore.tokens, lore.places, lore.events, lore.endings))
        yield from _mentioned((lore.manners, lore.setup))
        yield from (("topic", each.name) for each in lore.topics)
        yield from (("claim", name) for x in lore.sentences if (name := x.testimony.claim))
        for kind, names in (("token", lore.tokens), ("place", lore.places), ("event", lore.events)):
            yield from ((kind, name) for name in names)


def _mentioned(value: object) -> Iterator[Name]:
    for part in parts_of(value):
        match part:
            case Lookup(_, name):
                yield "variable", name
            case Pattern("has", (str(token),)):
                yield "token", token
            case Pattern(name) if name.isidentifier():  # which leaves out what a reaction is `on`
                yield "fact", name


def _progress(facts: FactStore) -> Iterator[Name]:
    for kind, ((relation, at), *_) in _RELATIONS.items():
        yield from ((kind, name) for name in _arguments(facts, relation, at))
    yield from (("variable", name) for variables in facts.things.values() for name in variables)
    yield from (("fact", name) for name, rows in facts.relations.items() if rows)


def _unlisted(state: SceneState) -> tuple[set[Name], set[Name]]:
    """Return the names in a save that lists none, and those of them that surely were a story's."""
    facts = state.facts
    held = {*_progress(facts), *(("character", who) for who in (state.player or "", *state.minds))}
    for kind, relations in _RELATIONS.items():
        held |= {(kind, name) for each in relations for name in _arguments(facts, *each)}
    by_game = {("variable", row.variable) for row in state.log if row.kind == "state"}
    sure = {(kind, name) for kind, name in held if kind not in ("fact", "secret")}
    return held - _BUILT_IN, sure - by_game - _BUILT_IN


def _arguments(facts: FactStore, relation: str, at: int) -> list[str]:
    return [str(args[at]) for args in facts.relations.get(relation, ()) if len(args) > at]


def _rename(state: SceneState, kind: str, old: str, new: str) -> None:
    facts = state.facts
    for relation, at in (*_RELATIONS.get(kind, ()), *_OF_CLAIMS.get(kind, ())):
        for number, args in enumerate(rows := facts.relations.get(relation, [])):
            if args[at : at + 1] == (old,):
                rows[number] = (*args[:at], new, *args[at + 1 :])
    match kind:
        case "variable":
            for variables in facts.things.values():
                _move(variables, old, new)
        case "fact":
            _move(facts.relations, old, new)
        case "place":
            for thing in [thing for thing, at in facts.named(PLACE) if at == old]:
                facts.set(str(thing), PLACE, new)
        case "beat":
            _move(facts.things, old, new)
            _rename_beat(state.progress, old, new)
        case "character":
            _move(facts.things, old, new)
            _move(state.minds, old, new)
            state.player = new if state.player == old else state.player
            state.talk.claims = [
                replace(
                    x,
                    speaker=new if x.speaker == old else x.speaker,
                    source=new if x.source == old else x.source,
                )
                for x in state.talk.claims
            ]


def _rename_beat(progress: Progress, old: str, new: str) -> None:
    def now(name: str) -> str:
        return new if name == old else name

    _move(progress.uses, old, new)
    _move(progress.left, old, new)
    progress.scene = now(progress.scene)
    for frame in chain(progress.stack, *progress.left.values()):
        frame.routine, frame.at = now(frame.routine), now(frame.at)
        frame.outline = tuple(replace(mark, id=now(mark.id)) for mark in frame.outline)


def _move(named: dict[str, T], old: str, new: str) -> None:
    if old in named:
        named[new] = named.pop(old)

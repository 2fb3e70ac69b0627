"""The menu of questions that lore offers."""

from collections.abc import Collection
from contextlib import suppress
from itertools import chain, zip_longest

from offbook.character.blackboard import SceneState
from offbook.errors import OffbookError
from offbook.facts.names import names_read
from offbook.lore.runtime import MENU_SIZE, LoreRuntime
from offbook.lore.talk import Answer, MenuItem
from offbook.lore.testimony import CLAIM_FACTS
from offbook.world.base import PLACE

EVENT = "event:"  # starts the id of a menu item that is something to do, not to ask
FACTS = ("has", "knows", "told", "visited", "happened", "overheard", "topic")  # that lore keeps


class Questions:
    """What scenes need to know of a story's lore, worked out once."""

    def __init__(self, runtime: LoreRuntime) -> None:
        lore = runtime.lore
        self.reads = names_read((lore.topics, lore.tokens, lore.places, lore.events, lore.endings))
        self.reads |= {*CLAIM_FACTS} if lore.has_testimony else set()
        self.ids = frozenset(line.id for line in lore.lines)


def menu(runtime: LoreRuntime, state: SceneState) -> list[MenuItem]:
    """Return the questions for whoever is addressed, or the best of each here; then the actions."""
    facts, talk = state.facts, state.talk
    asked = hearers(runtime, state) if runtime.lore.has_menu else []
    menus = [runtime.menu(facts, talk, role) for role in asked]
    items: dict[str, MenuItem] = {}
    for item in filter(None, chain.from_iterable(zip_longest(*menus))):
        items.setdefault(item.id, item)
    # Everyone's first three stay in view, since those are what `check` proves enough.
    questions = sorted(list(items.values())[: max(MENU_SIZE, 3 * len(menus))], key=_order)
    actions = runtime.look(facts, talk).actions if runtime.lore.events else ()
    return [
        *questions,
        *(MenuItem(EVENT + each.id, each.text, "", "action", 0) for each in actions),
    ]


class Menus:
    """One scene's menu. It is asked for at every frame, and seldom changes."""

    def __init__(self, runtime: LoreRuntime, reads: Collection[str]) -> None:
        """`reads` are the facts and variables in the lore's conditions."""
        self._runtime = runtime
        self._names = [*reads, *([PLACE] if runtime.lore.places else [])]
        self._basis: list[object] = []
        self._items: list[MenuItem] = []

    def current(self, state: SceneState) -> list[MenuItem]:
        facts, talk = state.facts, state.talk
        basis: list[object] = [state.addressed, len(talk.asked), talk.recent[:]]
        basis += [facts.relations.get(name, [])[:] for name in FACTS]
        basis += [[*facts.named(name)] for name in self._names]
        if basis != self._basis:
            self._basis, self._items = basis, menu(self._runtime, state)
        return self._items

    def answer(self, state: SceneState, id_: str, to: str | None) -> Answer | None:
        """Return the answer to a chosen question, from `to` or from whoever the menu puts it to."""
        offered = [to] if to else [item.to for item in self.current(state) if item.id == id_]
        for role in offered or self._runtime.present(state.facts, state.talk):
            with suppress(OffbookError):
                return self._runtime.answer(state.facts, state.talk, role, id_)
        return None


def hearers(runtime: LoreRuntime, state: SceneState) -> list[str]:
    present = runtime.present(state.facts, state.talk)
    return [state.addressed] if state.addressed in present else present


def _order(item: MenuItem) -> int:
    return ("goal", "new", "repeated").index(item.bin)

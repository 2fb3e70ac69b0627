"""Lore in the loop: the menu that characters offer, and their answers as proposals."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, product, zip_longest
from operator import itemgetter

from offbook.character.blackboard import Blackboard, SceneState
from offbook.character.decisions import Proposal
from offbook.errors import OffbookError
from offbook.events import Event
from offbook.facts.names import names_read
from offbook.lore.deixis import SLOT, asked
from offbook.lore.play import MENU_SIZE, Answer, MenuItem, Village
from offbook.words.function_words import FUNCTION_WORDS
from offbook.words.tokens import tokenize
from offbook.world.base import PLACE

EVENT = "event:"  # starts the id of a menu item that is something to do, not to ask
FACTS = ("has", "knows", "told", "visited", "happened", "overheard", "topic")  # that lore keeps

_AUXILIARIES = frozenset(["is", "are", "was", "were", "do", "does", "did", "has", "have", "will"])
# Leaving one of these out asks another question.
_FRAME = frozenset("? what who whom where when why how which whose not i you my your".split())  # noqa: SIM905
_MAX_TRIED = 30


def answer_from_lore(board: Blackboard) -> Iterator[Proposal]:
    """Propose the answer to the question that the player has just put to this character."""
    answer = board.scene.answer
    if answer and board.need.role and board.heard:
        yield Proposal(Event(kind="say", role=board.role, text=answer.text, line_id=answer.id), 1)


class Questions:
    """Finds the questions of the lore that a typed line asks, in their own words or fewer."""

    def __init__(self, village: Village) -> None:
        self._village = village
        self._lines = {line.id: line for line in village.lore.lines}
        lore = village.lore
        self.reads = names_read((lore.topics, lore.tokens, lore.places, lore.events, lore.endings))
        self.ids = self._lines.keys()

    @cached_property
    def _by_word(self) -> dict[str, set[str]]:
        index = defaultdict(set)
        for line in self._lines.values():
            for word in _gist(SLOT.sub(r"\2 \3 \4", line.question)) if line.shown else ():
                index[word].add(line.id)
        return index

    def answers(self, text: str, hearers: Sequence[str], state: SceneState) -> Iterator[Answer]:
        """Yield what the hearers can answer now, the nearest first. A locked question has none."""
        typed = _gist(text)
        if typed <= _FRAME:
            return
        found = set.intersection(*(self._by_word.get(word, set()) for word in typed))
        fits = []
        for id_, who in product(sorted(found)[:_MAX_TRIED], hearers):
            gist = _gist(asked(self._lines[id_].question, who, state.talk.player))
            if typed <= gist and gist & _FRAME <= typed and len(gist - typed) <= len(typed) / 2:
                fits.append((len(gist), id_, who))
        for _, id_, who in sorted(fits, key=itemgetter(0)):
            with suppress(OffbookError):
                yield self._village.answer(state.facts, state.talk, who, id_)


def _gist(text: str) -> set[str]:
    """Return the words that say what is asked. A question for yes or no has `?` among them."""
    words = tokenize(text)
    gist = {w.removesuffix("s") for w in words if w in _FRAME or w not in FUNCTION_WORDS}
    return gist | {"?"} if words and words[0] in _AUXILIARIES else gist - {"please"}


def menu(village: Village, state: SceneState) -> list[MenuItem]:
    """Return the questions for whoever is addressed, or the best of each here; then the actions."""
    facts, talk = state.facts, state.talk
    menus = [village.menu(facts, talk, role) for role in _hearers(village, state)]
    items: dict[str, MenuItem] = {}
    for item in filter(None, chain.from_iterable(zip_longest(*menus))):
        items.setdefault(item.id, item)
    # Everyone's first three stay in view, since those are what `check` proves enough.
    questions = sorted(list(items.values())[: max(MENU_SIZE, 3 * len(menus))], key=_order)
    actions = village.look(facts, talk).actions if village.lore.events else ()
    return [
        *questions,
        *(MenuItem(EVENT + each.id, each.text, "", "action", 0) for each in actions),
    ]


class Menus:
    """One scene's menu. It is asked for at every frame, and seldom changes."""

    def __init__(self, village: Village, reads: Collection[str]) -> None:
        """`reads` are the facts and variables in the lore's conditions."""
        self._village = village
        self._names = [*reads, *([PLACE] if village.lore.places else [])]
        self._basis: list[object] = []
        self._items: list[MenuItem] = []

    def current(self, state: SceneState) -> list[MenuItem]:
        facts, talk = state.facts, state.talk
        basis: list[object] = [state.addressed, len(talk.asked), talk.recent[:]]
        basis += [facts.relations.get(name, [])[:] for name in FACTS]
        basis += [[*facts.named(name)] for name in self._names]
        if basis != self._basis:
            self._basis, self._items = basis, menu(self._village, state)
        return self._items


def answer_for(village: Village, state: SceneState, id_: str, to: str | None) -> Answer | None:
    """Return the answer to a chosen question, from `to` or from whoever the menu puts it to."""
    offered = [] if to else [item.to for item in menu(village, state) if item.id == id_]
    for role in [to] if to else offered or village.present(state.facts, state.talk):
        with suppress(OffbookError):
            return village.answer(state.facts, state.talk, role, id_)
    return None


def _hearers(village: Village, state: SceneState) -> list[str]:
    present = village.present(state.facts, state.talk)
    return [state.addressed] if state.addressed in present else present


def _order(item: MenuItem) -> int:
    return ("goal", "new", "repeated").index(item.bin)

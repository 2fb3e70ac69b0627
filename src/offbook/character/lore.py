"""Lore in the loop: the menu that characters offer, and their answers as proposals."""

from collections.abc import Iterator
from itertools import chain, zip_longest

from offbook.character.blackboard import Blackboard, SceneState
from offbook.character.decisions import Proposal
from offbook.errors import OffbookError
from offbook.events import Event
from offbook.lore.play import MENU_SIZE, Answer, MenuItem, Village

EVENT = "event:"  # starts the id of a menu item that is something to do, not to ask


def answer_from_lore(board: Blackboard) -> Iterator[Proposal]:
    """Propose the answer to the question that the player has just put to this character."""
    answer = board.scene.answer
    if answer and answer.speaker == board.role and board.heard:
        yield Proposal(Event(kind="say", role=board.role, text=answer.text, line_id=answer.id), 1)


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


def answer_for(village: Village, state: SceneState, id_: str, to: str | None) -> Answer:
    """Return the answer to a chosen question, from `to` or from whoever the menu puts it to."""
    offered = [item.to for item in menu(village, state) if item.id == id_]
    refusal = OffbookError("not-on-offer", "that question is not on offer", "Choose from the menu.")
    for role in [to] if to else offered or village.present(state.facts, state.talk):
        try:
            return village.answer(state.facts, state.talk, role, id_)
        except OffbookError as error:
            refusal = error
    raise refusal


def _hearers(village: Village, state: SceneState) -> list[str]:
    present = village.present(state.facts, state.talk)
    return [state.addressed] if state.addressed in present else present


def _order(item: MenuItem) -> int:
    return ("goal", "new", "repeated").index(item.bin)

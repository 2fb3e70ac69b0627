"""The menu: a script's choices and then lore's questions, less any that would tell a secret."""

from collections.abc import Mapping
from typing import NamedTuple

from offbook.character import lore
from offbook.character.stage import Stage
from offbook.drama.director import Director
from offbook.drama.reactions import Offer
from offbook.errors import OffbookError
from offbook.lore.talk import Answer, MenuItem
from offbook.words.tokens import tokenize

WRITTEN = "written"  # the bin of a script's choices


class Choice(NamedTuple):
    offer: Offer
    text: str
    tags: tuple[str, ...]


def choices(stage: Stage, director: Director) -> dict[str, Choice]:
    """Return the written choices on offer, by id."""
    state, found = stage.state, {}
    for offer in director.choices():
        if variant := offer.reaction.text:
            text = director.wording(variant, offer.bindings)
            if not stage.company.discretion.objection(text, "", state.facts, state.talk):
                found[variant.id] = Choice(offer, text, variant.tags)
    return found


def menu(stage: Stage, written: Mapping[str, Choice], asked: lore.Menus | None) -> list[MenuItem]:
    """While a script waits for a choice, lore's questions can be typed but are not listed."""
    if written or not asked:
        return [MenuItem(id_, choice.text, "", WRITTEN, 0) for id_, choice in written.items()]
    present = stage.present()
    return [
        item
        for item in asked.current(stage.state)
        if not item.to or (item.to in present and _may_tell(stage, item.id, item.to))
    ]


def typed_choice(stage: Stage, director: Director, text: str) -> Offer | None:
    """Return the written choice whose very words were typed."""
    offered = choices(stage, director).values()
    words = tokenize(text) if offered else []
    return next((each.offer for each in offered if words and tokenize(each.text) == words), None)


def chosen_question(stage: Stage, id_: str, to: str | None) -> Answer:
    """Return the answer to a question of the menu. All that are not on offer get one refusal."""
    runtime = stage.company.lore
    answer = lore.answer_for(runtime, stage.state, id_, to) if runtime else None
    if answer and answer.speaker in stage.present() and _may_tell(stage, id_, answer.speaker):
        return answer
    raise OffbookError("not-on-offer", "that is not on offer", "Choose from the menu.")


def _may_tell(stage: Stage, id_: str, who: str) -> bool:
    state = stage.state
    return not stage.company.discretion.objection_to_lore(id_, who, state.facts, state.talk)

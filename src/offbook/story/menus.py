"""The menu: a script's choices and then lore's questions, less any that would tell a secret."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from offbook.character import lore_menu
from offbook.character.sources.choices import Choice
from offbook.character.stage import Stage
from offbook.errors import OffbookError
from offbook.lore.ask.reply import Reply
from offbook.lore.talk import Answer, MenuItem

WRITTEN = "written"  # the bin of a script's choices
NEAR = "near"  # and of a question that is offered in place of an answer


def menu(
    stage: Stage, written: Mapping[str, Choice], asked: lore_menu.Menus | None
) -> list[MenuItem]:
    """While a script waits for a choice, lore's questions can be typed but are not listed."""
    if written or not asked:
        return [MenuItem(id_, choice.text, "", WRITTEN, 0) for id_, choice in written.items()]
    present, state, secrets = stage.present(), stage.state, stage.company.discretion.secrets
    return [
        item
        for item in asked.current(stage.state)
        if (item.to in present and _may_tell(stage, item.id, item.to))
        or (not item.to and not secrets.objection(item.text, "", state.talk.player, state.facts))
    ]


def with_offers(menu: Sequence[MenuItem], replies: Sequence[Reply]) -> list[MenuItem]:
    """Put the questions nearest to an unanswered one first, unless a script waits for a choice."""
    if any(item.bin == WRITTEN for item in menu):
        return list(menu)
    near = {offer.id: replace(offer, bin=NEAR) for reply in replies for offer in reply.offers}
    return [*near.values(), *(item for item in menu if item.id not in near)]


def chosen_question(stage: Stage, id_: str, to: str | None) -> Answer:
    """Return the answer to a question of the menu. All that are not on offer get one refusal."""
    runtime = stage.company.lore
    answer = lore_menu.answer_for(runtime, stage.state, id_, to) if runtime else None
    if answer and answer.speaker in stage.present() and _may_tell(stage, id_, answer.speaker):
        return answer
    raise OffbookError("not-on-offer", "that is not on offer", "Choose from the menu.")


def _may_tell(stage: Stage, id_: str, who: str) -> bool:
    state = stage.state
    return not stage.company.discretion.objection_to_lore(id_, who, state.facts, state.talk)

"""The menu: a script's choices and then lore's questions, less any that would tell a secret."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from offbook.character import lore_menu
from offbook.character.sources.choices import Choice
from offbook.character.sources.confronting import Put, prompt
from offbook.character.stage import Stage
from offbook.errors import OffbookError
from offbook.lore.ask.reply import Reply
from offbook.lore.talk import Answer, MenuItem
from offbook.lore.testimony import BACK, CONFRONT, CONFRONTED, PUT

WRITTEN = "written"  # the bin of a script's choices
NEAR = "near"  # and of a question that is offered in place of an answer
CHALLENGE = "challenge"  # and of claims and evidence, and the items that open and close their list


def menu(
    stage: Stage, written: Mapping[str, Choice], asked: lore_menu.Menus | None
) -> list[MenuItem]:
    """While a script waits for a choice, lore's questions can be typed but are not listed."""
    if written or not asked:
        return [MenuItem(id_, choice.text, "", WRITTEN, 0) for id_, choice in written.items()]
    present, state, secrets = stage.present(), stage.state, stage.company.discretion.secrets
    if items := _at_hand(stage, state.talk.confronting):
        assert stage.company.lore
        back = stage.company.lore.lore.prompt(BACK)
        return [*items, MenuItem(CONFRONT + BACK, back, "", CHALLENGE, 0)]
    items = [
        item
        for item in asked.current(stage.state)
        if (item.to in present and _may_tell(stage, item.id, item.to))
        or (not item.to and not secrets.objection(item.text, "", state.talk.player, state.facts))
    ]
    questions = [item for item in items if item.to]
    return [*questions, *_confrontations(stage), *items[len(questions) :]]


def chosen_put(stage: Stage, id_: str, to: str | None) -> tuple[Put, str]:
    """Return what an item puts to whom, and its words. It need not be in the menu just now."""
    state, lore = stage.state, stage.company.lore
    to = to or state.talk.confronting or state.addressed
    for item in _at_hand(stage, to):
        if lore and item.id == id_:
            at_hand = lore.at_hand(state.facts, state.talk, to)
            return Put(to, next(x for x in at_hand if PUT + lore.id_of(x) == id_)), item.text
    raise _not_on_offer()


def confronted(stage: Stage, id_: str) -> str:
    """Return whose list of claims and evidence an item opens. The one that closes it has nobody."""
    who = id_.removeprefix(CONFRONT)
    if who != BACK and not _at_hand(stage, who):
        raise _not_on_offer()
    return "" if who == BACK else who


def _confrontations(stage: Stage) -> Iterator[MenuItem]:
    lore = stage.company.lore
    if lore and lore.has_testimony and lore.lore.has_menu:
        for who in (x for x in lore_menu.hearers(lore, stage.state) if _at_hand(stage, x)):
            text = lore.lore.prompt("confront", name=stage.book.cast.name(who))
            yield MenuItem(CONFRONT + who, text, "", CHALLENGE, 0)


def _at_hand(stage: Stage, to: str) -> list[MenuItem]:
    """All are listed alike, since to pick out those that would tell is to name the lies."""
    lore, state = stage.company.lore, stage.state
    if not lore or not to or to not in stage.present():
        return []
    done = state.facts.relations.get(CONFRONTED, ())
    items = [
        MenuItem(
            PUT + lore.id_of(what),
            prompt(stage, what, said),
            to,
            "repeated" if (to, what) in done else CHALLENGE,
            0,
        )
        for what, said in lore.at_hand(state.facts, state.talk, to).items()
    ]
    objection = stage.company.discretion.secrets.objection
    return [x for x in items if not objection(x.text, "", state.talk.player, state.facts)]


def with_offers(menu: Sequence[MenuItem], replies: Sequence[Reply]) -> list[MenuItem]:
    """Put the questions nearest to an unanswered one first, unless a script waits for a choice."""
    if any(item.bin == WRITTEN for item in menu):
        return list(menu)
    near = {offer.id: replace(offer, bin=NEAR) for reply in replies for offer in reply.offers}
    return [*near.values(), *(item for item in menu if item.id not in near)]


def chosen_question(
    stage: Stage, asked: lore_menu.Menus | None, id_: str, to: str | None
) -> Answer:
    """Return the answer to a question of the menu. All that are not on offer get one refusal."""
    answer = asked.answer(stage.state, id_, to) if asked else None
    if answer and answer.speaker in stage.present() and _may_tell(stage, id_, answer.speaker):
        return answer
    raise _not_on_offer()


def _not_on_offer() -> OffbookError:
    return OffbookError("not-on-offer", "that is not on offer", "Choose from the menu.")


def _may_tell(stage: Stage, id_: str, who: str) -> bool:
    state = stage.state
    return not stage.company.discretion.objection_to_lore(id_, who, state.facts, state.talk)

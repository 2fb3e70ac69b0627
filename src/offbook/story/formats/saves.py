"""A scene's state as JSON text, and back, into the same story or a later edition of it."""

from codecs import BOM_UTF8, BOM_UTF16_LE
from pathlib import Path

import msgspec

from offbook.character.blackboard import SceneState
from offbook.character.stage import Stage
from offbook.drama import edits
from offbook.errors import OffbookError
from offbook.story.formats.migrations import SAVE_STEPS, Document, migrate
from offbook.story.formats.validation.claims import verify
from offbook.story.formats.validation.scene import of_scene

VERSION = 3  # schemas/save-3.json
MAX_BYTES = 2**26


class _Save(msgspec.Struct):
    offbook_save: int
    scene: msgspec.Raw = msgspec.Raw()


def dump(state: SceneState) -> str:
    return msgspec.json.encode({"offbook_save": VERSION, "scene": state}).decode()


def is_save(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"offbook_save"' in file.read(32)


def restore(text: str | bytes) -> SceneState:
    if len(text) > MAX_BYTES:
        cause = f"the save is over {MAX_BYTES >> 20} MB"
        raise OffbookError("too-large", cause, "Load another save.")
    if text[:2] == BOM_UTF16_LE:
        raise OffbookError("not-utf8", "the save is in UTF-16", "Save it as UTF-8.")
    try:
        save = msgspec.json.decode(_unmarked(text), type=_Save)
        if save.offbook_save > VERSION:
            cause = f"the save is in format {save.offbook_save}; this Offbook reads up to {VERSION}"
            raise OffbookError("newer-save", cause, "Upgrade Offbook.")
        scene = bytes(save.scene)
        if save.offbook_save < VERSION:
            older = msgspec.json.decode(scene, type=Document)
            scene = msgspec.json.encode(migrate(older, save.offbook_save, SAVE_STEPS))
        state = msgspec.json.decode(scene, type=SceneState)
        verify(of_scene(state))
        return state
    except (ValueError, RecursionError) as error:
        cause = f"this is not a save, or it is damaged ({error})"
        raise OffbookError("damaged-save", cause, "Load another save.") from None


def carry_over(stage: Stage) -> list[str]:
    """Fit a restored scene to its story as that now stands. Return a sentence for each loss."""
    state, company = stage.state, stage.company
    gone = edits.carry_over(state.progress, state.facts, stage.book)
    for role in [role for role in state.minds if role not in stage.boards]:
        gone.append(f'the character "{role}" is gone')
        del state.minds[role]
    if state.rules.beat not in (None, *company.hearer.understander.book.beats):
        gone.append(f'the rules of the beat "{state.rules.beat}" are gone')
        state.rules.beat = None
    if state.talk.asked:
        known = company.questions.ids if company.questions else ()
        gone += [f'the question "{id_}" is gone' for id_ in state.talk.asked if id_ not in known]
        state.talk.asked = [id_ for id_ in state.talk.asked if id_ in known]
    return gone


def _unmarked(text: str | bytes) -> str | bytes:
    """An editor may have put a byte-order mark before a save."""
    return text.removeprefix("\ufeff") if isinstance(text, str) else text.removeprefix(BOM_UTF8)

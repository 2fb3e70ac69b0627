"""A scene's state as JSON text, and back."""

from pathlib import Path

import msgspec

from offbook.character.blackboard import SceneState
from offbook.errors import OffbookError

VERSION = 1


class _Save(msgspec.Struct):
    offbook_save: int
    scene: msgspec.Raw = msgspec.Raw()


def dump(state: SceneState) -> str:
    return msgspec.json.encode({"offbook_save": VERSION, "scene": state}).decode()


def is_save(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"offbook_save"' in file.read(32)


def restore(text: str | bytes) -> SceneState:
    try:
        save = msgspec.json.decode(text, type=_Save)
        if save.offbook_save > VERSION:
            cause = f"the save is in format {save.offbook_save}; this Offbook reads up to {VERSION}"
            raise OffbookError("newer-save", cause, "Upgrade Offbook.")
        return msgspec.json.decode(save.scene, type=SceneState)
    except (ValueError, RecursionError) as error:
        cause = f"this is not a save, or it is damaged ({error})"
        raise OffbookError("damaged-save", cause, "Load another save.") from None

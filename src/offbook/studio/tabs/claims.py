"""Who has told the player what, beside the scene."""

from itertools import groupby

from offbook.authoring.notebook import notebook
from offbook.story.scene import Scene
from offbook.studio import widgets as w


def draw(scene: Scene) -> None:
    entries = [*notebook(scene)]
    if not entries:
        w.text("Nobody has told the player anything from lore yet.", "muted")
    for speaker, own in groupby(entries, lambda entry: entry.speaker):
        w.text(speaker, "heading")
        for entry in own:
            with w.box("bar wrap"):
                w.text(entry.text)
                for note in entry.notes:
                    w.text(note, "chip blue")

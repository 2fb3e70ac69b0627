"""What is worked out on first use must not fall in a player's turn."""

from contextlib import suppress
from itertools import islice

from offbook.errors import OffbookError
from offbook.hearing.cue import PARSED, cue_text
from offbook.story.meaning import written_cues
from offbook.story.story import Story


def warm_up(story: Story) -> None:
    if story.built.lore and story.built.lore.has_testimony:
        for text in islice(written_cues(story.built), PARSED):  # each witness has their own
            cue_text(text)
    with suppress(OffbookError):
        story.ask("who was there?")
    with suppress(OffbookError):
        story.start().say("so I mend 2 of thsoe")

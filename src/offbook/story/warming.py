"""What is worked out on first use must not fall in a player's turn."""

from contextlib import suppress

from offbook.errors import OffbookError
from offbook.story.story import Story


def warm_up(story: Story) -> None:
    with suppress(OffbookError):
        story.ask("who was there?")
    with suppress(OffbookError):
        story.start().say("so I mend 2 of those")

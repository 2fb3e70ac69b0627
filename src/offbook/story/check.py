"""Every check of a story, from each of its parts."""

from offbook.errors import Diagnostic
from offbook.rules.check import check_rules
from offbook.story.story import Story


def check_story(story: Story) -> list[Diagnostic]:
    return check_rules(story.built.rules)

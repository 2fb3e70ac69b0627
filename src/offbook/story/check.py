"""Every check of a story, from each of its parts."""

from offbook.errors import Diagnostic
from offbook.facts.names import names_read
from offbook.lore.check import check_lore
from offbook.rules.check import check_rules
from offbook.story.check_drama import check_drama
from offbook.story.story import Story


def check_story(story: Story) -> list[Diagnostic]:
    lore = story.built.lore
    return [
        *check_rules(story.built.rules, names_read(story.built.script)),
        *check_drama(story),
        *(check_lore(lore, story.default_role) if lore else ()),
    ]

"""Every check of a story, from each of its parts."""

from offbook.authoring.check_drama import PLAYS, check_drama
from offbook.authoring.check_examples import check_examples
from offbook.authoring.check_secrets import check_secrets
from offbook.authoring.check_testimony import check_claims, scripted
from offbook.authoring.check_things import check_things
from offbook.errors import Diagnostic
from offbook.facts.names import names_read
from offbook.lore.check import check_lore
from offbook.lore.model import Lore
from offbook.rules.check import check_rules
from offbook.story.story import Story


def check_story(story: Story, plays: int = PLAYS) -> list[Diagnostic]:
    """Return a story's mistakes. Its script is tried in so many random `plays`."""
    lore = story.built.lore
    return [
        *check_rules(story.built.rules, names_read(story.built.script)),
        # Random plays try thousands of lines, and the judge would take an hour over them.
        *check_drama(Story(story.built) if story.settings.judge else story, plays),
        *check_things(story),
        *check_examples(story),
        *check_secrets(story),
        *check_claims(story),
        *(check_lore(lore, story.default_role, scripted(story)) if lore else ()),
        *(finding for locale in story.built.locales.values() for finding in locale.findings),
    ]


def lore_summary(lore: Lore) -> str:
    """Return how much dialogue the author has for what they wrote."""
    shown = sum(line.shown for line in lore.lines)
    doubtful = sum(line.doubtful and line.decision != "banned" for line in lore.lines)
    written = len(lore.sentences)
    return (
        f"{written} {'sentence gives' if written == 1 else 'sentences give'} "
        f"{shown} pair{'s' * (shown != 1)}, {lore.pairs_per_sentence:.1f} for each; "
        f"{doubtful} more {'is' if doubtful == 1 else 'are'} held back as doubtful."
    )

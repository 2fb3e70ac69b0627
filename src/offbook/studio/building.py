"""Jobs that build a story: as it is on disk, and as it would be with its unsaved edits."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from offbook.authoring.check import check_story
from offbook.authoring.marking import Played, play_talk
from offbook.authoring.mirror import built_at, built_with, in_place, mirrored
from offbook.authoring.source import Source
from offbook.authoring.talks import Talk, moves_of
from offbook.authoring.worker import Progress
from offbook.build.folder import learned_of, lesson_of
from offbook.errors import Diagnostic, OffbookError
from offbook.loading import load, opened, uncollected
from offbook.lore.listing import Listed, list_lines
from offbook.story.built import BuiltStory
from offbook.story.story import Story


class Findings(Struct, frozen=True):
    diagnostics: list[Diagnostic]
    questions: list[Listed] = []
    builds: bool = False


def lesson(progress: Progress, source: Source) -> object:
    """Return all that bears on learning, to tell whether an edit has changed any of it."""
    with in_place(source) as root:
        return lesson_of(root)


def learn(progress: Progress, source: Source) -> tuple[object, BuiltStory]:
    """Return the `lesson`, and what a folder's logs teach."""
    progress("Reading the logs")
    with in_place(source) as root:
        return lesson_of(root), learned_of(root, progress)


@uncollected()
def build(progress: Progress, source: Source, learned: BuiltStory | None) -> BuiltStory:
    """Return the story as it is on disk. `learned` stands for its logs."""
    progress("Building")
    if source.built:
        return load(source.built).built
    # A build writes lines.lock, so a read-only story is built elsewhere.
    with in_place(source) if source.is_editable else mirrored(source, {}) as root:
        return built_at(source, root, learned, progress)


def rehearse(progress: Progress, built: BuiltStory) -> list[Diagnostic]:
    """Return all that `check` would."""
    progress("Playing the story at random")
    return check_story(Story(built))


def replies(
    progress: Progress, built: BuiltStory, talks: Sequence[Talk]
) -> dict[str, list[Played]]:
    """Return what comes of each talk, by its moves."""
    progress("Playing the talks")
    story = opened(built)
    return {moves_of(talk): play_talk(story, talk) for talk in talks}


@uncollected()
def examine(
    progress: Progress, source: Source, texts: Mapping[str, str], learned: BuiltStory | None
) -> Findings:
    """Check the story with some files replaced. It is built elsewhere, so nothing is written."""
    try:
        built = built_with(source, texts, learned)
    except OffbookError as error:
        return Findings(error.diagnostics)
    return findings_of(progress, built) if built else Findings([])


def findings_of(progress: Progress, built: BuiltStory) -> Findings:
    return Findings(check_story(Story(built), plays=0), questions_of(progress, built), builds=True)


def questions_of(progress: Progress, built: BuiltStory) -> list[Listed]:
    return list_lines(built.lore, Story(built).default_role) if built.lore else []

"""Finding and opening a story. What builds is imported only when there is building to do."""

from collections.abc import Callable, Iterable
from pathlib import Path

from offbook.errors import OffbookError, Place, suggest
from offbook.story.archive import damaged, read_story
from offbook.story.settings import Method, Settings
from offbook.story.story import Story

EXAMPLES = Path(__file__).parents[1] / "examples"


def _quietly(doing: str) -> None:
    """Show no progress."""


def load(
    story: str | Path,
    *,
    trust_logs: bool = False,
    method: Method | None = None,
    progress: Callable[[str], None] = _quietly,
) -> Story:
    """Open a story folder, a built file, one .rules, .beats or .md file, or a bundled example.

    `method="paper"` makes learned characters choose as the paper's do, as a baseline.
    """
    path = locate(story)
    if path.is_dir():
        from offbook.story.build import build_folder

        return Story(build_folder(path, trust_logs, progress), method)
    if path.suffix.lower() in (".rules", ".beats", ".md"):
        from offbook.story.build import build_file

        return Story(build_file(path, progress))
    built = read_story(path)
    try:
        return Story(built, method)
    except (IndexError, KeyError, TypeError, ValueError) as error:  # parts that do not agree
        raise damaged(path, error) from None


def learn(
    logs: str | Path | Iterable[str | Path],
    *,
    trust_logs: bool = False,
    method: Method = "thread",
    progress: Callable[[str], None] = _quietly,
) -> Story:
    """Make a playable story from log files, or folders of them, alone."""
    from offbook.story.build import build_from_logs

    paths = [logs] if isinstance(logs, str | Path) else logs
    return Story(build_from_logs(paths, Settings(trust_logs=trust_logs, method=method), progress))


def locate(story: str | Path) -> Path:
    """Return a story's path. A file or folder of that name comes before a bundled example."""
    path = Path(story)
    if path.exists():
        return path
    examples = {each.stem: each for each in EXAMPLES.glob("*/*.offbook")}
    if str(story) in examples:
        return examples[str(story)]
    nearby = [str(each) for each in path.parent.glob("*.offbook")]
    cause = "there is no such file, folder or bundled example"
    repair = suggest(str(story), [*examples, *nearby])
    raise OffbookError("unknown-story", cause, repair, Place(str(story)))

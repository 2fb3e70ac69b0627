"""What a story has of recorded play."""

from pathlib import Path

from offbook.errors import OffbookError
from offbook.loading import EXAMPLES, locate
from offbook.norms.model import Norms
from offbook.story.story import Story


def norms_of(story: Story) -> Norms:
    if not story.built.norms:
        cause = "the story has learned from no logs, so it has no norms"
        raise OffbookError("no-norms", cause, "Put logs in the story's logs folder.")
    return story.built.norms


def own_logs(story: str | Path) -> list[Path]:
    """Return the folder of logs that a story folder or a bundled example has, if any."""
    path = locate(story)
    logs = (path.parent if path.is_file() and EXAMPLES in path.parents else path) / "logs"
    return [logs] if logs.is_dir() else []

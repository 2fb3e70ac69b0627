"""Learning goes on: adding logs to a story folder, and forgetting a player."""

import shutil
from collections.abc import Iterable
from filecmp import cmp
from pathlib import Path

from offbook.errors import OffbookError, Place, unknown
from offbook.files import replacing
from offbook.logs.read import log_files, read_sessions
from offbook.logs.remove import remove_sessions
from offbook.story import cache
from offbook.story.build import logs_of


def story_folder(story: str | Path, may_be_new: bool = False) -> Path:
    """Return a story that can be changed, which a built file or a bundled example cannot."""
    folder = Path(story)
    if folder.is_dir() or (may_be_new and not folder.exists() and not folder.suffix):
        return folder
    cause = "only a story folder keeps its logs and its author's decisions"
    repair = "Make one with `offbook add FOLDER LOG...`, and `offbook build` it when it is ready."
    raise OffbookError("not-a-folder", cause, repair, Place(str(story)))


def add_logs(folder: Path, logs: Iterable[Path]) -> dict[Path, int]:
    """Copy the logs that a story lacks into it, and return how many sessions each has."""
    sizes = {path: sum(1 for _ in read_sessions([path])) for path in log_files(logs)}
    added = {}
    for path, sessions in sizes.items():
        if any(cmp(path, own, shallow=False) for own in logs_of(folder)):
            continue
        target, number = folder / "logs" / path.name, 1
        while target.exists():
            number += 1
            target = target.with_name(f"{number}-{path.name}")
        with replacing(target) as scratch:
            shutil.copyfile(path, scratch)
        added[target] = sessions
    return added


def forget_player(folder: Path, player: str) -> int:
    """Remove each session that a player took part in, and return how many there were."""
    players: set[str] = set()
    theirs: dict[Path, list[str]] = {}
    for path in logs_of(folder):
        for session in read_sessions([path]):
            present = {row.player for row in session.events if row.player}
            players |= present
            if player in present:
                theirs.setdefault(path, []).append(session.id)
    if not theirs:
        raise unknown("player", player, players)
    for path, sessions in theirs.items():
        remove_sessions(path, set(sessions))
    cache.forget(folder)
    return sum(map(len, theirs.values()))

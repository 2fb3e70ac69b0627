"""Learning goes on: adding logs to a story folder, and forgetting a player."""

import shutil
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

import msgspec

from offbook.errors import OffbookError, Place, unknown
from offbook.events import Session
from offbook.files import read_text, replacing
from offbook.logs.read import log_files, read_sessions
from offbook.logs.remove import remove_sessions
from offbook.story import cache
from offbook.story.build import logs_of
from offbook.story.listing import lines_in_logs
from offbook.story.review import read_decisions, record_decision

FORGOTTEN = "forgotten.txt"  # a hash of each forgotten player's id


def story_folder(story: str | Path, may_be_new: bool = False) -> Path:
    """Return a story that can be changed, which a built file or a bundled example cannot."""
    folder = Path(story)
    if folder.is_dir() or (may_be_new and not folder.exists() and not folder.suffix):
        return folder
    cause = "only a story folder keeps its logs and its author's decisions"
    repair = "Make one with `offbook add FOLDER LOG...`, and `offbook build` it when it is ready."
    raise OffbookError("not-a-folder", cause, repair, Place(str(story)))


def add_logs(folder: Path, logs: Iterable[Path]) -> dict[Path, int]:
    """Copy logs into a story, and return how many sessions each copy has.

    Sessions that the story has already are left out, as are those of forgotten players.
    """
    incoming = {path: list(read_sessions([path])) for path in log_files(logs)}
    held = {_digest(each) for path in logs_of(folder) for each in read_sessions([path])}
    forgotten = set(read_text(path).split()) if (path := folder / FORGOTTEN).exists() else set()
    added = {}
    for path, sessions in incoming.items():
        unwanted = {
            each.id
            for each in sessions
            if _digest(each) in held or not forgotten.isdisjoint(map(_digest, _players(each)))
        }
        held.update(map(_digest, sessions))
        if len(unwanted) == len(sessions):
            continue
        target, number = folder / "logs" / path.name, 1
        while target.exists():
            number += 1
            target = target.with_name(f"{number}-{path.name}")
        with replacing(target) as scratch:
            shutil.copyfile(path, scratch)
            if unwanted:
                remove_sessions(scratch, unwanted)
        added[target] = len(sessions) - len(unwanted)
    return added


def forget_player(folder: Path, player: str) -> int:
    """Remove each session that a player took part in, and return how many there were."""
    players: set[str] = set()
    theirs: dict[Path, list[str]] = {}
    for path in logs_of(folder):
        for session in read_sessions([path]):
            present = _players(session)
            players |= present
            if player in present:
                theirs.setdefault(path, []).append(session.id)
    if not theirs:
        raise unknown("player", player, players)
    quoted = _quoted_lines(folder)
    earlier = read_text(path) if (path := folder / FORGOTTEN).exists() else ""
    with replacing(path) as scratch:
        scratch.write_text(f"{earlier}{_digest(player)}\n", encoding="utf-8")
    for path, sessions in theirs.items():
        remove_sessions(path, set(sessions))
    for id_ in sorted(quoted - _quoted_lines(folder)):
        record_decision(folder, id_, None)
    cache.forget(folder)
    return sum(map(len, theirs.values()))


def _quoted_lines(folder: Path) -> set[str]:
    """Return the lines of the logs that lines.lock repeats."""
    quoted = {id_ for id_, each in read_decisions(folder).items() if each.was or each.say}
    has_any = quoted and logs_of(folder)
    return (
        quoted.intersection(line.id for line in lines_in_logs(folder, lambda _: None))
        if has_any
        else set()
    )


def _players(session: Session) -> set[str]:
    return {row.player for row in session.events if row.player}


def _digest(value: object) -> str:
    return blake2b(msgspec.json.encode(value), digest_size=16).hexdigest()

"""Learning goes on: adding logs to a story folder, and forgetting a player."""

import shutil
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from hashlib import blake2b
from pathlib import Path

import msgspec

from offbook.authoring.listing import lines_in_logs
from offbook.build import cache
from offbook.build.decisions import read_decisions, record_decision
from offbook.build.sources import logs_of, read_settings
from offbook.errors import OffbookError, Place, unknown
from offbook.events import Session
from offbook.files import is_litter, read_text, replacing, write_files
from offbook.logs.formats import READABLE, is_log_name, log_format, stem
from offbook.logs.mapping import Columns, checked, sources
from offbook.logs.messages import is_chat
from offbook.logs.read import log_files, read_rows, read_sessions
from offbook.logs.remove import copy_without
from offbook.logs.write import write_log

FORGOTTEN = "forgotten.txt"  # a hash of the id of each forgotten player or recorded game
UNFINISHED = ".forgetting"  # the lines that lines.lock quoted when a `forget` began


def story_folder(story: str | Path, may_be_new: bool = False) -> Path:
    """Return a story that can be changed, which a built file or a bundled example cannot."""
    folder = Path(story)
    if folder.is_dir() or (may_be_new and not folder.exists() and not folder.suffix):
        return folder
    cause = "only a story folder keeps its logs and its author's decisions"
    repair = "Make one with `offbook add FOLDER LOG...`, and `offbook build` it when it is ready."
    raise OffbookError("not-a-folder", cause, repair, Place(str(story)))


def add_logs(folder: Path, logs: Iterable[Path], columns: Columns | None = None) -> dict[Path, int]:
    """Copy logs into a story, and return how many sessions each copy has.

    Sessions that the story has already are left out, as are those of forgotten players. A
    transcript, or a log that needs `columns`, is stored in Offbook's own form.
    """
    own = checked(read_settings(folder).columns)
    mapping = checked({**own, **(columns or {})})
    held, talks = set[str](), Counter[str]()
    for each in (each for path in logs_of(folder) for each in read_sessions([path], own)):
        held.add(_digest(each))
        talks[_talk(each)] += 1
    is_forgotten = forgotten_in(folder)
    plans = []
    for path in log_files(logs):  # all are read first, so that a bad one adds nothing
        is_transcript = _is_transcript(path, mapping)
        fresh, unwanted, seen = 0, set(), Counter[str]()
        for each in read_sessions([path], mapping):
            digest, talk = _digest(each), _talk(each)
            seen[talk] += 1
            # A transcript's ids may come from its file's name, so only its rows can tell a copy.
            is_held = seen[talk] <= talks[talk] if is_transcript else digest in held
            if is_held or is_forgotten(each):
                unwanted.add(each.id)
            else:
                fresh += 1
                held.add(digest)
                talks[talk] += 1
        as_is = mapping == own and is_log_name(path) and not is_transcript
        plans += [(path, fresh, unwanted, as_is)] if fresh else []
    return {
        _store(path, folder, unwanted, mapping, as_is=as_is): fresh
        for path, fresh, unwanted, as_is in plans
    }


def forgotten_in(folder: Path) -> Callable[[Session], bool]:
    """Return a test of whether a session must stay out of a story's logs."""
    forgotten = _listed(folder / FORGOTTEN)
    return lambda each: not forgotten.isdisjoint([_game(each), *map(_digest, _players(each))])


def forget_games(folder: Path, games: Iterable[Session]) -> None:
    """Keep some recorded games out of a story's logs for good, whatever export holds them."""
    ids = _listed(folder / FORGOTTEN).union(map(_game, games))
    write_files({folder / FORGOTTEN: _listing(ids)})


def _is_transcript(path: Path, columns: Columns) -> bool:
    if log_format(path, READABLE) == "transcript":
        return True
    first = next(read_rows(path, columns), None)
    return bool(first and is_chat(sources(first.headings, columns)))


def _store(
    path: Path, folder: Path, unwanted: Collection[str], columns: Columns, *, as_is: bool
) -> Path:
    name = path.name if as_is else f"{stem(path)}.jsonl"
    name = f"log{name}" if is_litter(name) else name  # a folder's hidden files are not read
    target, number = folder / "logs" / name, 1
    while target.exists():
        number += 1
        target = target.with_name(f"{number}-{name}")
    if not as_is:
        wanted = (each for each in read_sessions([path], columns) if each.id not in unwanted)
        write_log(target, (event for each in wanted for event in each.events))
        return target
    with replacing(target) as scratch:
        if unwanted:
            copy_without(path, unwanted, columns, scratch)
        else:
            shutil.copyfile(path, scratch)
    return target


def forget_player(folder: Path, player: str) -> int:
    """Remove each session that a player took part in, and return how many there were.

    If it is stopped midway, every log is whole, and running it again finishes the work.
    """
    columns = checked(read_settings(folder).columns)
    players: set[str] = set()
    plans = []
    for path in logs_of(folder):
        theirs, others, version = set(), 0, _version(path)
        for session in read_sessions([path], columns):
            players |= (present := _players(session))
            if player in present:
                theirs.add(session.id)
            else:
                others += 1
        plans += [(path, version, theirs, others)] if theirs else []
    forgotten = _listed(folder / FORGOTTEN)
    if not plans and _digest(player) not in forgotten:
        raise unknown("player", player, players)
    quoted = _quoted_lines(folder) | _listed(folder / UNFINISHED)
    lists = {FORGOTTEN: forgotten | {_digest(player)}, UNFINISHED: quoted}
    write_files({folder / name: _listing(ids) for name, ids in lists.items()})
    cache.forget(folder)
    for leftover in [*folder.glob("logs/**/.offbook-*")]:  # of a killed command, with their rows
        shutil.rmtree(leftover, ignore_errors=True)
    for path, version, theirs, others in plans:
        _remove(path, version, theirs, columns, is_all=not others)
    for id_ in sorted(quoted - _quoted_lines(folder)):
        record_decision(folder, id_, None)
    (folder / UNFINISHED).unlink()
    return sum(len(theirs) for _, _, theirs, _ in plans)


def _remove(
    path: Path, version: tuple[int, int], sessions: set[str], columns: Columns, *, is_all: bool
) -> None:
    def check_unchanged() -> None:
        if _version(path) != version:
            cause = "the log was written to meanwhile, so it is left as it is"
            repair = "Stop whatever writes to it, and run this again."
            raise OffbookError("log-changed", cause, repair, Place(str(path)))

    if is_all:
        check_unchanged()
        for each in (path.resolve(), path):  # they differ if the log is a link
            each.unlink(missing_ok=True)
        return
    with replacing(path) as scratch:
        copy_without(path, sessions, columns, scratch)
        check_unchanged()


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _listed(path: Path) -> set[str]:
    return set(read_text(path).split()) if path.exists() else set()


def _listing(ids: Iterable[str]) -> bytes:
    return "\n".join([*sorted(ids), ""]).encode()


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


def _game(session: Session) -> str:
    return _digest(["game", session.id])  # unlike the hash of a player with the same id


def _talk(session: Session) -> str:
    return _digest([(row.time, str(row), row.player) for row in session.events])


def _digest(value: object) -> str:
    return blake2b(msgspec.json.encode(value), digest_size=16).hexdigest()

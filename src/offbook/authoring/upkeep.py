"""Learning goes on: adding logs to a story folder, so that it has each session once."""

import re
import shutil
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from offbook.authoring.forgotten import digest, forgotten_in
from offbook.authoring.story_logs import Log, as_written, log_paths, named
from offbook.build.sources import read_settings
from offbook.errors import OffbookError, Place
from offbook.events import Session
from offbook.files import is_litter, replacing
from offbook.locks import locking
from offbook.logs.folders import Names
from offbook.logs.formats import is_log_name, stem
from offbook.logs.kept_names import Named, keep_contents, keep_names, read_names
from offbook.logs.mapping import Columns, checked
from offbook.logs.read import log_files, manner_of
from offbook.logs.remove import copy_without
from offbook.logs.write import write_log
from offbook.logs.xes import XES
from offbook.scratch import all_or_nothing

_RECORDED = re.compile("[0-9a-f]{12}")  # the server's name for a game


def story_folder(story: str | Path, may_be_new: bool = False) -> Path:
    """Return a story that can be changed, which a built file or a bundled example cannot."""
    folder = Path(story)
    if folder.is_dir() or (may_be_new and not folder.exists() and not folder.suffix):
        return folder
    cause = "only a story folder keeps its logs and its author's decisions"
    repair = "Make one with `offbook add FOLDER LOG...`, and `offbook build` it when it is ready."
    raise OffbookError("not-a-folder", cause, repair, Place(str(story)))


@locking(may_be_new=True)
@all_or_nothing()
def add_logs(folder: Path, logs: Iterable[Path], columns: Columns | None = None) -> dict[Path, int]:
    """Copy logs into a story, and return how many sessions each copy has.

    Sessions that the story has already are left out, as are those of forgotten players. One that
    has gone on since takes the place of its earlier copy. A transcript, or a log that needs
    `columns`, is stored in Offbook's own form.
    """
    held = _Holdings(folder)
    mapping, is_forgotten = checked({**held.columns, **(columns or {})}), forgotten_in(folder)
    plans: dict[Path, tuple[Path, set[str], bool]] = {}
    for path in log_files(logs):  # all are read first, so that a bad one adds nothing
        is_transcript = _is_transcript(path, mapping)
        as_is = mapping == held.columns and is_log_name(path) and not is_transcript
        target, ids, seen = _free_name(folder, path, as_is, plans), set(), Counter[str]()
        for each in as_written(path, mapping):
            ids.add(each.id)
            seen[talk := _talk(each)] += 1
            # A transcript's ids may come from its file's name, so only its rows can tell a copy.
            is_copy = seen[talk] <= held.talks[talk] if is_transcript else held.has(each)
            if not is_copy and not is_forgotten(each):
                held.add(target, each)
        if target in held.added:
            plans[target] = path, ids, as_is
    held.name_the_added()
    for target, (path, ids, as_is) in plans.items():
        if wanted := held.added[target]:
            _store(path, target, ids - wanted.keys(), mapping, as_is=as_is)
    held.drop_the_outgrown()
    keep_contents(folder)
    return {target: len(wanted) for target, wanted in held.added.items() if wanted}


@locking()
@all_or_nothing()
def export_into_logs(folder: Path, path: Path, games: Collection[Session]) -> None:
    """Write one of a story's logs, and take earlier copies of its games out of the others."""
    held = _Holdings(folder, but=path)
    for game in games:
        held.add(path, game)
    held.name_the_added()
    write_log(path, (row for game in games for row in game.events))
    held.drop_the_outgrown()
    keep_contents(folder)


class _Holdings:
    """The sessions in a story's logs, and those that are about to join them."""

    def __init__(self, folder: Path, but: Path | None = None) -> None:
        self.columns = checked(read_settings(folder).columns)
        self.talks = Counter[str]()
        self.added: dict[Path, Named] = defaultdict(dict)  # "" for a name that is yet to be given
        self._folder, self._digests = folder, set[str]()
        self._courses: dict[str, dict[Path, bytes]] = defaultdict(dict)  # by id
        self._outgrown: dict[Path, set[str]] = defaultdict(set)
        self._logs = {x: Log(folder, x, self.columns) for x in log_paths(folder) if x != but}
        ids = {path: [*self._noted(path, log)] for path, log in self._logs.items()}
        self._names = named(Names([*ids]), ids)
        self._recorded = read_names(folder)

    def has(self, session: Session) -> bool:
        """Whether the story has this session, or as much of the same game."""
        course = _course(session)
        others = self._courses.get(session.id, {}).values() if course is not None else ()
        return digest(session) in self._digests or any(x.startswith(course or b"") for x in others)

    def add(self, target: Path, session: Session) -> None:
        id_, course = session.id, _course(session)
        name = self._recorded.get(target, {}).get(id_, "")
        for path, earlier in [*self._courses[id_].items()] if course is not None else ():
            log = self._logs.get(path)
            if (course or b"").startswith(earlier) and (not log or log.is_own):
                del self._courses[id_][path]
                given = (self._names if log else self.added)[path].pop(id_)
                name = name or given
                if log:
                    self._outgrown[path].add(id_)
        self.added[target][id_] = name
        self._note(target, session)

    def name_the_added(self) -> None:
        """Record every name. None is given out again, since a rating may still go by it."""
        every = (*self._recorded.values(), *self._names.values(), *self.added.values())
        names = Names([*self._logs, *self.added], (x for each in every for x in each.values()))
        new = {path: [x for x in own if not own[x]] for path, own in self.added.items()}
        for path, given in named(names, new).items():
            self.added[path] |= given
        keep_names(self._folder, self._names | self.added)

    def drop_the_outgrown(self) -> None:
        for path, ids in self._outgrown.items():
            self._logs[path].remove(ids, is_all=not self._names[path])

    def _noted(self, path: Path, sessions: Iterable[Session]) -> Iterator[str]:
        for session in sessions:
            self._note(path, session)
            yield session.id

    def _note(self, path: Path, session: Session) -> None:
        self._digests.add(digest(session))
        self.talks[_talk(session)] += 1
        if (course := _course(session)) is not None:
            self._courses[session.id][path] = course


def _course(session: Session) -> bytes | None:
    """Return a mark for each row, so that a game's start is the start of the whole game's marks.

    With no player and an id such as `1`, two that open alike may be different games, and get none.
    Characters' lines are passed over, since `forget` takes some out.
    """
    rows = session.events
    if not _RECORDED.fullmatch(session.id) and not any(row.player for row in rows):
        return None
    return array("q", [hash(x) for x in rows if not (x.generated and x.kind == "say")]).tobytes()


def _is_transcript(path: Path, columns: Columns) -> bool:
    """Whether a log may leave its sessions for Offbook to name."""
    layout, is_split = manner_of(path, columns)
    return is_split or layout not in ("", XES)


def _free_name(folder: Path, path: Path, as_is: bool, planned: Iterable[Path]) -> Path:
    name = path.name if as_is else f"{stem(path)}.jsonl"
    name = f"log{name}" if is_litter(name) else name  # a folder's hidden files are not read
    taken = {each.name.casefold() for each in planned}  # some systems ignore case
    target, number = folder / "logs" / name, 1
    while target.exists() or target.name.casefold() in taken:
        number += 1
        target = target.with_name(f"{number}-{name}")
    return target


def _store(
    path: Path, target: Path, unwanted: Collection[str], columns: Columns, *, as_is: bool
) -> None:
    if not as_is:
        wanted = (each for each in as_written(path, columns) if each.id not in unwanted)
        write_log(target, (event for each in wanted for event in each.events))
        return
    with replacing(target) as scratch:
        if unwanted:
            copy_without(path, unwanted, columns, scratch)
        else:
            shutil.copyfile(path, scratch)


def _talk(session: Session) -> str:
    return digest([(row.time, str(row), row.player) for row in session.events])

"""Removing all that a story folder holds of one player.

A file that cannot be read or written holds up no other. What is left is named at the end.
"""

import shutil
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from offbook.authoring import quotations
from offbook.authoring.forgotten import note_forgotten, was_forgotten
from offbook.authoring.own_words import OwnWords
from offbook.authoring.ratings import drop_ratings
from offbook.authoring.story_logs import Log, is_within, log_paths, named
from offbook.authoring.teaching import withdraw_examples
from offbook.build import cache
from offbook.build.sources import read_settings
from offbook.errors import Diagnostic, OffbookError, Place, unknown
from offbook.events import Event, Session
from offbook.files import unwritable
from offbook.hearing.teach.examples import EXAMPLES
from offbook.locks import locking
from offbook.logs.folders import Names
from offbook.logs.formats import READABLE, chunks, log_format
from offbook.logs.kept_names import keep_contents, keep_names
from offbook.logs.mapping import MAPPABLE, Columns, checked
from offbook.logs.remove import Said

# If no log shows what the story learned, a line must share this many words to be a near copy.
UNLEARNED_LEAST = 5


@dataclass
class Forgotten:
    """What came of forgetting a player."""

    words: OwnWords = field(default_factory=lambda: OwnWords([]))
    sessions: int = 0
    left: list[Diagnostic] = field(default_factory=list)  # what could not be removed
    notes: list[Diagnostic] = field(default_factory=list)  # what is the author's to remove

    @contextmanager
    def trying(self, matters: Callable[[], object] = lambda: True) -> Iterator[None]:
        """Note the block's failure, if it `matters`, and go on."""
        try:
            yield
        except (OffbookError, OSError) as error:
            if isinstance(error, OffbookError):
                found = error.diagnostic
            else:
                found = unwritable(Path(error.filename or ""), error).diagnostic
            self.left += [found] if matters() else []

    def check(self) -> None:
        """Raise `not-all-deleted` if anything is left."""
        if self.left:
            cause = "some of the player's data could not be deleted"
            repair = "Put that right, and forget them again."
            raise OffbookError("not-all-deleted", cause, "\n".join([*map(str, self.left), repair]))


@dataclass
class _Plan:
    log: Log
    ids: list[str] = field(default_factory=list)
    theirs: dict[str, Session] = field(default_factory=dict)

    def others(self) -> Iterator[Event]:
        return (row for each in self.log if each.id not in self.theirs for row in each.events)


@locking()
def forget_everywhere(
    folder: Path, player: str, recorded: Sequence[Session] = (), others: Iterable[Event] = ()
) -> Forgotten:
    """Remove a player's sessions from a story, and their words from wherever those have gone.

    `recorded` are games of theirs, and `others` the rows of other games, that the logs may lack.
    If it is stopped midway, every file is whole, and running it again finishes the work.
    """
    done = Forgotten()
    plans, players = _read(folder, player, {game.id for game in recorded}, done)
    logged = [session for plan in plans for session in plan.theirs.values()]
    if not (logged or recorded):
        if not done.left and not was_forgotten(folder, player):
            raise unknown("player", player, players)
        return done
    words = done.words = OwnWords([*recorded, *logged], 1 if logged else UNLEARNED_LEAST)
    for rows in (others, *(plan.others() for plan in plans)):
        with done.trying():
            words.discount(rows)
    troubles = len(done.left)
    with done.trying():
        note_forgotten(folder, player, recorded, is_barred=bool(logged))
    with done.trying():
        _drop_names(folder, plans, recorded)
    if words:
        _unquote(folder, done)
        done.notes += quotations.in_copies(folder, words, {plan.log.path for plan in plans})
    # The logs go last, since a second try needs them to know the words.
    if not any(each.code == "unwritable" for each in done.left[troubles:]):
        for plan in plans:
            with done.trying():
                _remove(plan, done)
        with done.trying():
            keep_contents(folder)
        done.sessions = len(logged)
    elif logged:
        cause, place = "their sessions stay until then", Place(str(folder / "logs"))
        done.left.append(Diagnostic("not-all-deleted", cause, place=place))
    with done.trying():
        _clear_leftovers(folder, bool(logged))
    return done


def _read(
    folder: Path, player: str, games: set[str], done: Forgotten
) -> tuple[list[_Plan], set[str]]:
    """Return a plan for each log that can be read, and the id of everyone in them."""
    files, plans, everyone = list[Path](), [], set[str]()
    with done.trying():
        files = log_paths(folder)
    columns, fault = _columns(folder)
    for path in files:
        with done.trying(partial(_may_name, path, player)):
            plan, has_players = _Plan(Log(folder, path, columns)), False
            for session in plan.log:
                present = {row.player for row in session.events if row.player}
                everyone |= present
                has_players |= bool(present)
                plan.ids.append(session.id)
                if session.id in games or player.casefold() in map(str.casefold, present):
                    plan.theirs[session.id] = session
            plans.append(plan)
            if fault and not has_players:  # the mistake may be in the very line that finds them
                raise fault
    return plans, everyone


def _columns(folder: Path) -> tuple[Columns, OffbookError | None]:
    """Return the story's `[columns]`; of broken settings, what can be read, and the fault."""
    try:
        return checked(read_settings(folder).columns), None
    except OffbookError as error:
        fault = error
    found, table, text = {}, "", ""
    with suppress(OSError):
        text = (folder / "offbook.toml").read_text("utf-8-sig", "replace")
    for line in text.splitlines():
        if line.lstrip().startswith("["):
            table = line
        with suppress(ValueError, TypeError, RecursionError):
            found.update(tomllib.loads(f"{table}\n{line}").get("columns", {}))
    usable = {k: v for k, v in found.items() if k.casefold() in MAPPABLE and isinstance(v, str)}
    return checked(usable), fault


def _may_name(path: Path, player: str) -> bool:
    """Whether a log that cannot be read might hold a player's id."""
    if log_format(path, READABLE) == "parquet" or not player.isascii():
        return True
    wanted, tail = player.lower().encode(), b""
    with suppress(OffbookError):
        for chunk in chunks(path):
            if wanted in (text := tail + chunk.replace(b"\0", b"").lower()):
                return True
            tail = text[-len(wanted) :]
        return False
    return True


def _drop_names(folder: Path, plans: Sequence[_Plan], recorded: Sequence[Session]) -> None:
    """Remove the ratings of their sessions, and see that the others keep their names."""
    ids = {plan.log.path: plan.ids for plan in plans}
    names = named(Names([*ids]), ids)
    gone = {names[plan.log.path].pop(id_) for plan in plans for id_ in plan.theirs}
    try:
        drop_ratings(folder, gone.union(game.id for game in recorded))
    finally:
        if gone:
            keep_names(folder, names)


def _unquote(folder: Path, done: Forgotten) -> None:
    words, examples = done.words, folder / EXAMPLES
    steps = {p: partial(quotations.unquote, p, words) for p in quotations.quoting_files(folder)}
    steps[examples] = partial(withdraw_examples, folder, words.texts, ())
    for path, step in steps.items():
        try:
            step()
        except OffbookError as error:
            lines = quotations.lines_with(path, words)
            if lines or error.code == "unwritable":
                done.left.append(error.diagnostic)
            if lines:
                cause = f"their words are on these lines: {', '.join(map(str, lines))}"
                place = Place(str(path))
                done.left.append(Diagnostic("not-all-deleted", cause, "Delete them.", place))
    done.notes += quotations.in_transcripts(folder, words)


def _remove(plan: _Plan, done: Forgotten) -> None:
    log, words = plan.log, done.words
    echoes, keeps_any = set(), False
    for row in plan.others():
        if words.is_echo(row):
            echoes.add(Said(row.line_id or "", row.text or ""))
        else:
            keeps_any = True
    if not (plan.theirs or echoes):
        return
    original = log.path.resolve()
    log.remove(plan.theirs, echoes, is_all=not keeps_any)
    if not log.is_own:
        cause = "this still has the player's words: it is outside the story, which had a link to it"
        repair = "The link is gone, and the story has its own copy of any other sessions."
        place = Place(str(original))
        done.notes.append(Diagnostic("not-all-deleted", cause, repair, place, "warning"))
    if echoes and keeps_any and any(map(words.is_echo, plan.others())):
        cause = "a character repeats the player's words inside another's list of messages"
        raise OffbookError("not-all-deleted", cause, "Delete that message.", Place(str(log.path)))


def _clear_leftovers(folder: Path, was_learned: bool) -> None:
    """A killed command leaves its scratch files, with whatever rows they had."""
    if was_learned:
        cache.forget(folder)
    for leftover in [*folder.glob("logs/**/.offbook-*"), *folder.glob("locales/.offbook-*")]:
        if is_within(folder, leftover):
            shutil.rmtree(leftover, ignore_errors=True)

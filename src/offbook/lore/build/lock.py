"""lines.lock: the author's decisions, and the record that keeps each line's id across edits.

The file is TOML. All above the rule is the author's, and is kept byte for byte. Below it, in
comments, is the record, which each build writes again.
"""

import re
import warnings
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from difflib import SequenceMatcher
from hashlib import blake2b
from pathlib import Path

import msgspec
from msgspec import Struct

from offbook.errors import OffbookError, Place
from offbook.files import find, parse_toml, read_text, replacing

FORMAT = 1
RULE = "# ---- Generated below this rule. Write decisions above it. ----"
_HEAD = f"""format = {FORMAT}

# To have the last word on a line, give its id a table with any of these keys:
#   [lines.ID]
#   question = "…"
#   answer = "…"
#   approve = true
#   ban = true
"""
_ALIKE = 0.7  # the share of words that an edited sentence or line keeps, if it keeps its id
_RULE_LINE = re.compile(rf"^[ \t]*{re.escape(RULE)}[ \t]*$", re.M)
_RECORD = re.compile(r"^# (\[.*\])[ \t]*$", re.M)


class Decision(Struct, frozen=True, forbid_unknown_fields=True):
    question: str = ""
    answer: str = ""
    approve: bool = False
    ban: bool = False
    note: str = ""
    full: str = ""  # the answer as a whole sentence

    @property
    def is_rewording(self) -> bool:
        return bool(self.question or self.answer or self.full)


class Entry(Struct, frozen=True, array_like=True, gc=False, forbid_unknown_fields=True):
    """A sentence or a line, as the last build saw it."""

    id: str
    group: str  # a sentence's file, or a line's sentence and pattern
    text: str


class Lock(Struct, frozen=True):
    head: str = _HEAD
    decisions: dict[str, Decision] = {}
    entries: list[Entry] = []
    text: str = ""


class _Head(Struct):
    """Other tables, such as decisions on learned lines, pass through untouched."""

    format: int
    lines: dict[str, Decision] = {}


def read_lock(path: Path) -> Lock:
    """Read a lock, which need not exist. A damaged one is refused, so that none is overwritten."""
    text = read_text(path) if path.exists() else ""
    if not text.strip():
        return Lock()
    head, *below = _RULE_LINE.split(text)
    tail = "".join(below)
    # A decision added at the end of the file is moved up, not lost.
    if strays := _RECORD.sub("", tail).strip():
        head = f"{head.rstrip()}\n\n{strays}\n"
    version = re.search(r"^format\s*=\s*(\d{1,9})", head, re.M)
    if version and int(version[1]) > FORMAT:
        cause = f"the lock has format {version[1]}, and this Offbook reads up to {FORMAT}"
        raise OffbookError("newer-format", cause, "Upgrade Offbook.", find(path, text, "format"))
    try:
        decisions = parse_toml(head, _Head, path).lines
    except OffbookError:
        parse_toml(text, _Head, path)  # slower, but its line numbers are the file's
        raise
    records = _RECORD.findall(tail)
    try:
        entries = msgspec.json.decode(f"[{','.join(records)}]", type=list[Entry])
    except msgspec.DecodeError:
        line = next(record for record in records if not _is_entry(record))
        place = Place(str(path), text.count("\n", 0, text.index(line)) + 1)
        repair = "Restore the line from version control, or delete it."
        raise OffbookError("bad-lock", "a generated record is damaged", repair, place) from None
    return Lock(head, decisions, entries, text)


def write_lock(path: Path, lock: Lock, entries: Iterable[Entry]) -> None:
    """Replace the record, if it has changed."""
    records = msgspec.json.Encoder().encode_lines(entries).decode()
    tail = "".join(f"# {record}\n" for record in records.split("\n")[:-1])
    text = f"{lock.head.rstrip()}\n\n{RULE}\n{tail}"
    if text != lock.text:
        with replacing(path) as scratch:
            old = path.read_bytes() if path.exists() else b""
            encoding = "utf-8-sig" if old.startswith(BOM_UTF8) else "utf-8"
            scratch.write_text(text, encoding, newline="\r\n" if b"\r\n" in old else "\n")


def refresh_lock(path: Path, lock: Lock, entries: Iterable[Entry]) -> None:
    """The same for a build, which can go on without. The next gives these lines the same ids."""
    try:
        write_lock(path, lock, entries)
    except OffbookError as error:
        found = error.diagnostic
        said = f"{path}: {found.cause}, so the ids of new lines are not recorded. {found.repair}"
        warnings.warn(said, stacklevel=2)


def lasting_ids(
    wanted: Sequence[tuple[str, str]],
    old: Iterable[Entry],
    taken: Container[str],
    coin: Callable[[str, str], str],
) -> list[str]:
    """Return an id for each (group, text): its old one, that of the most alike, or a new one."""
    exact: dict[tuple[str, str], list[str]] = defaultdict(list)
    for entry in old:
        exact[entry.group, entry.text].append(entry.id)
    ids = [same.pop(0) if (same := exact.get(key)) else "" for key in wanted]
    unclaimed: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for (group, text), left in exact.items():
        if left:
            unclaimed[group] += [(id_, text) for id_ in left]
    likenesses = [
        (-likeness, number, id_)
        for number, (group, text) in enumerate(wanted)
        if not ids[number] and group in unclaimed
        for id_, likeness in _alike(text, unclaimed[group])
    ]
    used = set(ids)
    for _, number, id_ in sorted(likenesses):
        if not ids[number] and id_ not in used:
            ids[number] = id_
            used.add(id_)
    for number, (group, text) in enumerate(wanted):
        while not ids[number]:
            id_, text = coin(group, text), text + "'"
            if id_ not in used and id_ not in taken:
                ids[number] = id_
                used.add(id_)
    return ids


def digest(text: str, size: int = 4) -> str:
    return blake2b(text.encode(), digest_size=size).hexdigest()


def _alike(text: str, others: list[tuple[str, str]]) -> Iterable[tuple[str, float]]:
    words = text.lower().split()
    vocabulary, matcher = set(words), SequenceMatcher(b=words, autojunk=False)
    for id_, other in others:
        theirs = other.lower().split()
        if 2 * len(vocabulary.intersection(theirs)) >= len(vocabulary):
            matcher.set_seq1(theirs)
            if (likeness := matcher.ratio()) >= _ALIKE:
                yield id_, likeness


def _is_entry(record: str) -> bool:
    try:
        return bool(msgspec.json.decode(record, type=Entry))
    except msgspec.DecodeError:
        return False

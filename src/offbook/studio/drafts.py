"""Unsaved edits. They outlast the page and the studio, and never overwrite an edit on disk."""

import codecs
import re
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

import msgspec
from msgspec import Struct

from offbook.authoring.source import Source
from offbook.build.decisions import LOCK
from offbook.errors import OffbookError, Place
from offbook.files import read_unmerged, replacing
from offbook.locks import locked
from offbook.lore.build.lock import RULE
from offbook.studio.merge import MARKS, merge

LONGEST = 300_000  # characters, so that a file in any script fits in a message of the socket


class Draft(Struct, frozen=True):
    base: str  # the file's text when the edit began
    text: str


class Drafts:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._store = source.shelf / "drafts.json"
        self.open: dict[str, Draft] = {}
        with suppress(OSError, msgspec.DecodeError):
            self.open = msgspec.json.decode(self._store.read_bytes(), type=dict[str, Draft])
        self._kept = dict(self.open)
        self.reverted: dict[str, Draft] = {}  # each file's last, until it is saved

    def on_disk(self, name: str) -> str:
        """Return a file's text, which is empty if there is no such file."""
        if not (path := self._source.path(name)).exists():
            return ""
        if len(text := read_unmerged(path)) > LONGEST:
            cause = f"the file has over {LONGEST:,} characters, too many to edit here"
            raise OffbookError("too-large", cause, "Split it, or use another editor.", Place(name))
        return text

    def current(self, name: str) -> Draft:
        """Return a file's unsaved edit, or else the file as it is."""
        return self.open.get(name) or Draft(text := self.on_disk(name), text)

    def edit(self, name: str, draft: Draft) -> None:
        self._writable(name)
        if draft.text == draft.base:
            self.discard(name)
        else:
            self.open[name] = draft

    def discard(self, name: str) -> None:
        self.open.pop(name, None)

    def revert(self, name: str) -> None:
        if name in self.open:
            self.reverted[name] = self.open.pop(name)

    def restore(self, name: str) -> None:
        """Bring back a reverted edit, unless another has begun."""
        if name in self.reverted and name not in self.open:
            self.open[name] = self.reverted.pop(name)

    def hand_over(self, heir: "Drafts") -> None:
        """Move the edits to a copy of the story."""
        renamed = self._source.name_in_copy
        heir.open = {renamed(name): draft for name, draft in self.open.items()}
        heir.reverted = {renamed(name): draft for name, draft in self.reverted.items()}
        heir.keep()
        self.open = {}
        self.keep()

    def is_overtaken(self, name: str) -> bool:
        """Whether the file has been changed elsewhere since its edit began."""
        draft = self.open.get(name)
        if not draft or (theirs := self.on_disk(name)) in (draft.base, draft.text):
            return False
        return not _is_only_rebuilt(name, draft, theirs)

    def merge(self, name: str) -> None:
        """Bring the changes made elsewhere into the edit."""
        draft, theirs = self.current(name), self.on_disk(name)
        self.edit(name, Draft(theirs, merge(draft.base, draft.text, theirs)))

    def save(self, name: str) -> None:
        if name not in self.open:
            return
        path = self._writable(name)
        with locked(self._source.root), replacing(path) as scratch:
            draft, theirs = self.open[name], self.on_disk(name)
            if _is_only_rebuilt(name, draft, theirs):
                draft = Draft(theirs, merge(draft.base, draft.text, theirs))
            scratch.write_bytes(_like(path.read_bytes() if path.exists() else b"", draft))
            if self.is_overtaken(name):
                cause = "the file was changed elsewhere, so it was not saved"
                raise OffbookError("changed-elsewhere", cause, "Merge the two first.", Place(name))
        self.discard(name)
        self.reverted.pop(name, None)

    def create(self, name: str) -> None:
        if (path := self._writable(name)).exists():
            raise OffbookError("would-overwrite", f"{name} exists", "Choose another name.")
        with replacing(path) as scratch:
            scratch.touch()

    def keep(self) -> None:
        """Write the edits to the cache, where a later studio finds them."""
        if self.open != self._kept:
            self._store.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self._store) as scratch:
                scratch.write_bytes(msgspec.json.encode(self.open))
            self._kept = dict(self.open)

    def _writable(self, name: str) -> Path:
        if not self._source.is_editable:
            raise OffbookError("read-only", "this story is read-only", "Make an editable copy.")
        return self._source.path(name)


def _is_only_rebuilt(name: str, draft: Draft, theirs: str) -> bool:
    """Whether all that changed on disk is the lock's record, in lines that the edit left alone."""
    if name != LOCK or draft.base.partition(RULE)[0].strip() != theirs.partition(RULE)[0].strip():
        return False
    return theirs != draft.base and MARKS[0] not in merge(draft.base, draft.text, theirs)


def _like(old: bytes, draft: Draft) -> bytes:
    """Encode an edit with the old file's byte-order mark, and each unchanged line's own ending."""
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    parts = re.split(rb"(\r\n|\r|\n)", old.removeprefix(mark))
    before, endings, after = parts[::2], parts[1::2], draft.text.encode().split(b"\n")
    ends = [Counter(endings or [b"\n"]).most_common(1)[0][0]] * len(after)
    if len(set(endings)) > 1:
        for a, b, size in SequenceMatcher(None, before[:-1], after).get_matching_blocks():
            ends[b : b + size] = endings[a : a + size]
    return mark + b"".join(map(bytes.__add__, after, [*ends[:-1], b""]))

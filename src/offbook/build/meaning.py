"""Encoding all that a story will compare typed lines with, so that play encodes only those."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from offbook.arrays import Ints
from offbook.build.cache import shelf_of
from offbook.build.learning import Progress
from offbook.story.built import BuiltStory
from offbook.story.meaning import encoded
from offbook.words.encoder import WIDTH, Packed, packed_by, shared_encoder


def with_meaning(story: BuiltStory, source: Path, progress: Progress) -> BuiltStory:
    """Return a story with its vectors, if it has an encoder. Only what is new is encoded."""
    if not story.encoder:
        return replace(story, act_vectors=None, cues=None)
    progress("Encoding the story")
    with _remembering(packed_by(shared_encoder(story.encoder)), shelf_of(source)) as packed:
        return encoded(story, packed)


@contextmanager
def _remembering(packed: Packed, folder: Path) -> Iterator[Packed]:
    """Keep what is encoded for the next build, and drop what this one did not use."""
    known: dict[bytes, bytes] = {}
    used: dict[bytes, bytes] = {}
    with _store(folder) as store:
        known.update(store.execute("SELECT * FROM vectors") if store else ())

    def remembered(text: str, with_pieces: bool) -> Ints:
        key = blake2b(f"{with_pieces} {text}".encode(errors="replace"), digest_size=16).digest()
        used[key] = used.get(key) or known.get(key) or packed(text, with_pieces).tobytes()
        return np.frombuffer(used[key], np.int8).reshape(-1, WIDTH)

    yield remembered
    with _store(folder) as store:
        if store:
            store.executemany("DELETE FROM vectors WHERE key = ?", zip(known.keys() - used.keys()))
            new = ((key, used[key]) for key in used.keys() - known.keys())
            store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new)


@contextmanager
def _store(folder: Path) -> Iterator[sqlite3.Connection | None]:
    """A cache that cannot be opened only costs time."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        store = sqlite3.connect(folder / "vectors.sqlite")
        store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, packed BLOB)")
    except (OSError, sqlite3.Error):
        yield None
        return
    with closing(store), suppress(sqlite3.Error), store:
        yield store

"""The .offbook file: a zip of JSON and arrays. Nothing in it is run, or unpacked to disk."""

import io
import math
import zlib
from collections import defaultdict
from functools import partial
from pathlib import Path, PureWindowsPath
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
import numpy as np

from offbook.errors import OffbookError, Place
from offbook.files import replacing, unreadable
from offbook.story.built import BuiltStory
from offbook.story.formats.migrations import Document, Steps, migrate, story_from_1
from offbook.story.formats.validation.claims import verify
from offbook.story.formats.validation.story import of_story
from offbook.story.meaning import encoded
from offbook.words.encoder import packed_by, shared_encoder

VERSION = 3  # schemas/story-3.json
MAX_BYTES = 2**30  # unpacked
MAX_SWELLING = 100  # times its own size, beyond the first `_ANY_STORY` bytes
MAX_NESTING = 400  # of its JSON, which play walks by recursion

_ANY_STORY = 2**24
_MAX_LISTING = 2**16  # bytes: about a thousand members, where a story has a dozen
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError),
    *(ValueError, LookupError, TypeError, OverflowError),
    *(TokenError, SyntaxError),  # from the header of an array
)


class _Header(msgspec.Struct):
    format: str
    version: int


def write_story(path: Path, story: BuiltStory) -> None:
    """Replace `path` with the story. The same story always gives the same bytes."""
    # A story has thousands of small arrays, so those of one type share a member.
    arrays: dict[str, list[np.ndarray]] = defaultdict(list)
    sizes: dict[str, int] = defaultdict(int)

    def locate(array: np.ndarray) -> tuple[str, int, tuple[int, ...]]:
        dtype = array.dtype.name
        arrays[dtype].append(array.ravel())
        sizes[dtype] += array.size
        return dtype, sizes[dtype] - array.size, array.shape

    members = {
        "format.json": msgspec.json.encode(_Header("offbook story", VERSION)),
        "story.json": msgspec.json.encode(story, enc_hook=locate, order=None),
    }
    for dtype, parts in sorted(arrays.items()):
        buffer = io.BytesIO()
        np.save(buffer, np.concatenate(parts), allow_pickle=False)
        members[f"{dtype}.npy"] = buffer.getvalue()
    with replacing(path) as scratch:
        with ZipFile(scratch, "w") as archive:
            for name, content in members.items():
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=3)
        _check_members(archive, scratch.stat().st_size, path)  # or it could never be opened


def read_story(path: Path) -> BuiltStory:
    try:
        with _File(path) as file, file.as_zip() as archive:
            _check_members(archive, path.stat().st_size, path)
            story = _read(archive, Place(str(path)))
        verify(of_story(story))
        if story.encoder and not story.has_meaning:  # format 1 has too few vectors
            return encoded(story, packed_by(shared_encoder(story.encoder)))
        return story
    except OSError as error:
        raise unreadable(path, error) from None
    except _DAMAGE as error:
        raise damaged(path, error) from None


def damaged(path: Path, error: Exception) -> OffbookError:
    cause = f"this is not a built story, or it is damaged ({error})"
    repair = "Build it again with `offbook build` or `offbook learn`."
    return OffbookError("damaged-story", cause, repair, Place(str(path)))


class _File(io.FileIO):
    """A file that will not give `ZipFile`, which has no limit of its own, a huge listing."""

    _most: float = math.inf

    def as_zip(self) -> ZipFile:
        self._most = _MAX_LISTING + 100  # it looks that far back for the listing's end
        archive = ZipFile(self)
        self._most = math.inf
        return archive

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > self._most:
            raise BadZipFile("it lists too many members")
        return super().read(size)


def _check_members(archive: ZipFile, size: int, path: Path) -> None:
    members, most = archive.infolist(), min(MAX_BYTES, _ANY_STORY + MAX_SWELLING * size)
    if sum(member.file_size for member in members) > most:
        cause = f"the story unpacks to over {most >> 20} MB"
        raise OffbookError("too-large", cause, "Build it from less.", Place(str(path)))
    for member in members:
        name = PureWindowsPath(member.filename)  # which knows both kinds of slash
        if name.anchor or ".." in name.parts:
            raise BadZipFile(f"it names a path outside itself: {member.filename!r}")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("it is packed in a way that sets no bound on its size")


def _unpacked(archive: ZipFile, name: str) -> bytes:
    # `ZipFile.read` would unpack all that is there, whatever size the listing gave.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


def _read(archive: ZipFile, place: Place) -> BuiltStory:
    version = msgspec.json.decode(_unpacked(archive, "format.json"), type=_Header).version
    if version > VERSION:
        cause = f"the story is in format {version}, and this Offbook reads up to {VERSION}"
        raise OffbookError("newer-story", cause, "Upgrade Offbook.", place)
    arrays: dict[str, np.ndarray] = {}
    unclaimed: dict[str, int] = {}

    def view(_: type, location: Any) -> np.ndarray:
        if isinstance(location, np.ndarray):  # a migration has read it
            return location
        dtype, start, shape = msgspec.convert(location, tuple[str, int, list[int]])
        if dtype not in arrays:
            arrays[dtype] = _array(_unpacked(archive, f"{dtype}.npy"))
            unclaimed[dtype] = arrays[dtype].size
        unclaimed[dtype] -= (size := math.prod(shape))
        # Arrays that overlapped could each be copied, and an empty one could be of any length.
        if unclaimed[dtype] < 0 or min([start, *shape]) < 0 or (not size and max(shape) > 2**24):
            raise ValueError("an array is not where it is said to be")
        found: np.ndarray = arrays[dtype][start : start + size].reshape(shape)
        return found

    if _nesting(text := _unpacked(archive, "story.json")) > MAX_NESTING:
        raise ValueError(f"it nests over {MAX_NESTING} deep")
    if version == VERSION:
        return msgspec.json.decode(text, type=BuiltStory, dec_hook=view)
    from offbook.story.formats.refit import refit

    steps: Steps = {1: story_from_1, 2: partial(refit, hook=view)}
    older = migrate(msgspec.json.decode(text, type=Document), version, steps)
    return msgspec.convert(older, BuiltStory, dec_hook=view, str_keys=True)


def _array(content: bytes) -> np.ndarray:
    """Return a .npy file's numbers, read-only. `np.load` would allocate what its header claims."""
    np.lib.format.read_magic(file := io.BytesIO(content))
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.kind not in "biuf":
        raise ValueError("an array holds something other than numbers")
    return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape).ravel()


def _nesting(json: bytes) -> int:
    bare = json.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    signs = np.frombuffer(bare, np.uint8)
    is_quote = signs == ord('"')
    brackets = signs[~is_quote & ~np.logical_xor.accumulate(is_quote)]
    opens = (brackets == ord("[")) | (brackets == ord("{"))
    return int(np.cumsum(opens.view(np.int8) * 2 - 1, dtype=np.int32).max(initial=0))


def check_replaceable(path: Path) -> None:
    """Refuse to write a story over a file that is not one, such as the log that it came from."""
    if not path.is_file() or not path.stat().st_size or path.suffix.lower() == ".offbook":
        return
    try:
        with _File(path) as file, file.as_zip() as archive:
            archive.getinfo("story.json")
    except (OSError, *_DAMAGE):
        cause = "the file exists, and is not a built story"
        repair = "Name a new file, ending in .offbook."
        raise OffbookError("would-overwrite", cause, repair, Place(str(path))) from None

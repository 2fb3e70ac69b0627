"""The .offbook file: a zip of JSON and arrays. Nothing in it is run, or unpacked to disk."""

import io
import math
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo, is_zipfile

import msgspec
import numpy as np

from offbook.errors import OffbookError, Place
from offbook.files import replacing
from offbook.story.built import BuiltStory

VERSION = 1
MAX_BYTES = 2**30  # unpacked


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
    with replacing(path) as scratch, ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=3)


def read_story(path: Path) -> BuiltStory:
    try:
        with ZipFile(path) as archive:
            return _read(archive, Place(str(path)))
    except OSError as error:
        cause = f"cannot read the file: {error.strerror or error}"
        raise OffbookError("unreadable", cause, "Check the path.", Place(str(path))) from None
    except _DAMAGE as error:
        raise damaged(path, error) from None


_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, MemoryError)


def damaged(path: Path, error: Exception) -> OffbookError:
    cause = f"this is not a built story, or it is damaged ({error})"
    repair = "Build it again with `offbook build` or `offbook learn`."
    return OffbookError("damaged-story", cause, repair, Place(str(path)))


def _read(archive: ZipFile, place: Place) -> BuiltStory:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        cause = f"the story unpacks to over {MAX_BYTES >> 20} MB"
        raise OffbookError("too-large", cause, "Build it from less.", place)
    version = msgspec.json.decode(archive.read("format.json"), type=_Header).version
    if version > VERSION:
        cause = f"the story is in format {version}, and this Offbook reads up to {VERSION}"
        raise OffbookError("newer-story", cause, "Upgrade Offbook.", place)
    arrays = {}
    for name in archive.namelist():
        if name.endswith(".npy"):
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = array = np.load(member, allow_pickle=False)
            array.flags.writeable = False

    def view(_: type, location: Any) -> np.ndarray:
        dtype, start, shape = location
        found: np.ndarray = arrays[dtype][start : start + math.prod(shape)].reshape(shape)
        return found

    return msgspec.json.decode(archive.read("story.json"), type=BuiltStory, dec_hook=view)


def check_replaceable(path: Path) -> None:
    """Refuse to write a story over a file that is not one, such as the log that it came from."""
    if (
        path.is_file()
        and path.stat().st_size
        and path.suffix != ".offbook"
        and not is_zipfile(path)
    ):
        cause = "the file exists, and is not a built story"
        raise OffbookError(
            "would-overwrite", cause, "Name a new file, ending in .offbook.", Place(str(path))
        )

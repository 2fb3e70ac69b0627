"""The formats of log files, told by their extensions, and the bytes inside them."""

import gzip
import zlib
from pathlib import Path

from offbook.errors import OffbookError, Place
from offbook.events import Event

COLUMNS = Event.__struct_fields__
FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
}
EXTENSIONS = f"{', '.join(FORMATS)}, with or without .gz"


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def is_log_name(path: Path) -> bool:
    return _extension(path) in FORMATS


def log_format(path: Path) -> str:
    """Return the format that a file's extension names, or refuse the name."""
    if not is_log_name(path):
        cause = "the name does not end in a log format's extension"
        raise OffbookError("unknown-format", cause, f"Use {EXTENSIONS}.", Place(str(path)))
    return FORMATS[_extension(path)]


def _extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def unreadable(path: Path, error: OSError) -> OffbookError:
    cause = f"cannot read it: {error.strerror}"
    return OffbookError("unreadable", cause, "Check the path.", Place(str(path)))


def unpacked_bytes(path: Path) -> bytes:
    """Return a file's bytes, unzipped if its name ends in .gz."""
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if is_gzipped(path) else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = f"the gzip file is damaged: {error}"
        repair = "Copy it again, or drop .gz from the name if it is not compressed."
        raise OffbookError("bad-gzip", cause, repair, Place(str(path))) from None
    except OSError as error:
        raise unreadable(path, error) from None


def unpacked_text(path: Path) -> str:
    """Return a UTF-8 file's text, without a byte-order mark and with its line ends untouched."""
    try:
        return unpacked_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(str(path), error.object.count(b"\n", 0, error.start) + 1)
        repair = 'Save it as UTF-8; in Excel, choose "CSV UTF-8".'
        raise OffbookError("not-utf8", "the file is not UTF-8", repair, place) from None

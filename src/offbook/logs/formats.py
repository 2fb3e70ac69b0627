"""The formats of log files, told by their extensions, and the bytes inside them."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from offbook.errors import OffbookError, Place
from offbook.events import Event
from offbook.files import unreadable
from offbook.logs import limits

COLUMNS = Event.__struct_fields__
FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
}
# These are read but never written, and a file so named may well be no log.
FOREIGN = {".json": "json", ".xes": "xes"} | dict.fromkeys((".txt", ".log", ".weechatlog"), "text")
READABLE = FORMATS | FOREIGN


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def is_log_name(path: Path, formats: dict[str, str] = FORMATS) -> bool:
    return suffix(path) in formats


def log_format(path: Path, formats: dict[str, str] = FORMATS) -> str:
    """Return the format that a file's extension names, or refuse the name."""
    if not is_log_name(path, formats):
        cause = "the name does not end in a log format's extension"
        raise OffbookError("unknown-format", cause, f"Use {listed(formats)}.", Place(str(path)))
    return formats[suffix(path)]


def suffix(path: Path) -> str:
    return _unzipped(path).suffix.lower()


def listed(formats: dict[str, str]) -> str:
    return f"{', '.join(formats)}, with or without .gz"


def stem(path: Path) -> str:
    """Return a file's name without its extensions, as text that can be stored."""
    return _unzipped(path).stem.encode(errors="replace").decode().strip() or "unnamed"


def _unzipped(path: Path) -> Path:
    return Path(path.stem if is_gzipped(path) else path.name)


def no_room(path: Path, error: Exception) -> OffbookError:
    cause = f"reading it takes temporary space, which cannot be had: {error}"
    repair = "Free some, or set TMPDIR to a folder with room for the unpacked log."
    return OffbookError("no-room", cause, repair, Place(str(path)))


def chunks(path: Path) -> Iterator[bytes]:
    """Yield a file's bytes, unzipped if its name ends in .gz."""
    try:
        with path.open("rb") as file:
            source = gzip.GzipFile(fileobj=file) if is_gzipped(path) else file
            while chunk := source.read(limits.CHUNK):
                if source is not file:
                    limits.check_swelling(file.tell(), source.tell(), Place(str(path)))
                yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = f"the gzip file is damaged: {error}"
        repair = "Copy it again, or drop .gz from the name if it is not compressed."
        raise OffbookError("bad-gzip", cause, repair, Place(str(path))) from None
    except OSError as error:
        raise unreadable(path, error) from None


def unpacked_bytes(path: Path) -> bytes:
    return b"".join(chunks(path))


def line_blocks(path: Path, *, keep_mark: bool = False) -> Iterator[list[bytes]]:
    """Yield a UTF-8 file's lines, many at a time, with their ends and no byte-order mark.

    They are split as bytes: str.splitlines would also break at characters that cells may hold.
    """
    rest, done = b"", 0
    for chunk in chain(chunks(path), [b""]):
        lines = (rest + chunk).splitlines(keepends=True)
        if lines and len(lines[0]) > limits.MAX_ROW:  # only the first can span chunks
            raise limits.long_row(Place(str(path), done + 1))
        rest = lines.pop() if len(chunk) == limits.CHUNK else b""
        if not lines:
            continue
        if not done and not keep_mark:
            lines[0] = lines[0].removeprefix(codecs.BOM_UTF8)
        try:
            b"".join(lines).decode()
        except UnicodeDecodeError as error:
            line = done + len(error.object[: error.start + 1].splitlines())
            raise not_utf8(Place(str(path), line)) from None
        done += len(lines)
        yield lines


def text_lines(path: Path) -> Iterator[str]:
    return map(bytes.decode, chain.from_iterable(line_blocks(path)))


def not_utf8(place: Place) -> OffbookError:
    repair = 'Save it as UTF-8; in Excel, choose "CSV UTF-8".'
    return OffbookError("not-utf8", "the file is not UTF-8", repair, place)

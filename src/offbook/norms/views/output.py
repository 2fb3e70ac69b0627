"""Writing pictures and pages."""

from pathlib import Path

from offbook.errors import OffbookError, Place
from offbook.files import replacing


def output_format(path: Path, *formats: str) -> str:
    """Return which of `formats` a file's name asks for, or refuse the name."""
    suffix = path.suffix.lower().lstrip(".")
    if suffix not in formats:
        cause = "the name does not end in an extension that this command writes"
        repair = f"Use {' or '.join(f'.{each}' for each in formats)}."
        raise OffbookError("unknown-format", cause, repair, Place(str(path)))
    return suffix


def write_output(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)

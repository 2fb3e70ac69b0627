"""Running the programs that packing needs."""

import subprocess
from pathlib import Path
from typing import Any

from offbook.errors import OffbookError


def run(command: list[str | Path], cause: str, repair: str, **options: Any) -> None:
    """If the command fails, raise `cause` with the last that it said."""
    try:
        done = subprocess.run(command, capture_output=True, check=False, **options)
    except OSError as error:
        raise OffbookError("pack-failed", f"{cause}: {error}", repair) from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines()[-8:]
        raise OffbookError("pack-failed", "\n  ".join([f"{cause}:", *said]), repair)

"""Taking sessions out of a log file, and leaving every other row and column as it was."""

import gzip
from collections.abc import Collection
from pathlib import Path

from offbook.files import replacing
from offbook.logs.formats import is_gzipped, log_format, unpacked_bytes
from offbook.logs.read import read_rows


def remove_sessions(path: Path, sessions: Collection[str]) -> None:
    """Replace a file with one that lacks these sessions, or delete it if they were all it had."""
    table = read_rows(path)
    gone = [cell.strip() in sessions for cell in table.columns["session"]]
    if all(gone):
        path.unlink()
        return
    if log_format(path) == "parquet":
        from offbook.logs.parquet import without_rows

        content = without_rows(path, [number for number, is_gone in enumerate(gone) if is_gone])
    else:
        lines = unpacked_bytes(path).splitlines(keepends=True)
        starts = [*(line - 1 for line in table.lines), len(lines)]
        kept = (lines[starts[n] : starts[n + 1]] for n, is_gone in enumerate(gone) if not is_gone)
        content = b"".join([*lines[: starts[0]], *(line for row in kept for line in row)])
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress(content, mtime=0) if is_gzipped(path) else content)

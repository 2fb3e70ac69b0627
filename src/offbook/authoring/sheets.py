"""Changing a few rows of an author's table, and leaving the rest as it was saved."""

import csv
from collections.abc import Collection, Iterable, Mapping
from io import StringIO
from itertools import pairwise

from offbook.files import replacing
from offbook.logs.columns import Table


def change_rows(
    table: Table, dropped: Collection[int], added: Iterable[Mapping[str, str]] = ()
) -> None:
    """Remove the rows that start on the `dropped` lines, and append others in the file's layout."""
    lines = table.path.read_bytes().splitlines(keepends=True)
    starts = [*(line - 1 for line in table.lines), len(lines)]
    kept = lines[: starts[0]]
    for start, end in pairwise(starts):
        kept += [] if start + 1 in dropped else lines[start:end]
    ending = "\r\n" if lines[0].endswith(b"\r\n") else "\n"
    tail = StringIO()
    tail.write("" if kept[-1].endswith((b"\n", b"\r")) else ending)
    writer = csv.writer(tail, delimiter=table.separator, lineterminator=ending)
    writer.writerows([row.get(name, "") for name in table.headings] for row in added)
    with replacing(table.path) as scratch:
        scratch.write_bytes(b"".join(kept) + tail.getvalue().encode())

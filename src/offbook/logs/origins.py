"""What only a whole file can tell about who played a session that names nobody."""

from collections import Counter
from itertools import chain, groupby
from zlib import crc32

from offbook.events import Origin
from offbook.logs.columns import Table

_TURNS = 10  # a copy that was saved later may be longer, so only a session's opening is compared
_COMPARED = ("text", "verb", "object", "value")  # a copy may rename its sessions and speakers


class _Opening:
    __slots__ = ("checksum", "speaker", "turns")

    def __init__(self) -> None:
        self.checksum, self.speaker, self.turns = 0, "", 0


class Origins:
    """Give it every row of a file, in order, before asking it about any session."""

    def __init__(self) -> None:
        self._has_ids = False
        self._openings: dict[str, _Opening] = {}
        self._marks: dict[str, str] = {}

    def note(self, table: Table) -> None:
        self._has_ids = self._has_ids or any(map(str.strip, set(table.column("player"))))
        if self._has_ids:
            self._openings.clear()
            return
        roles, texts = table.column("role"), table.column("text")
        compared, end = [table.column(name) for name in _COMPARED], 0
        for session, run in groupby(table.column("session")):
            start, end = end, end + len([*run])
            opening = self._openings.setdefault(session.strip(), _Opening())
            stop = start
            while stop < end and opening.turns < _TURNS:
                if texts[stop] and roles[stop] != opening.speaker:
                    opening.speaker, opening.turns = roles[stop], opening.turns + 1
                stop += 1
            cells = chain.from_iterable(zip(*(each[start:stop] for each in compared), strict=True))
            letters = "".join("".join(cells).casefold().split())
            opening.checksum = crc32(letters.encode(errors="replace"), opening.checksum)

    def of(self, session: str) -> Origin:
        if self._openings:
            # Two sessions of one file are two games, however alike they are.
            seen: Counter[int] = Counter()
            for name, opening in self._openings.items():
                seen[opening.checksum] += 1
                self._marks[name] = f"{opening.checksum:x} {seen[opening.checksum]}"
            self._openings.clear()
        return Origin(self._has_ids, self._marks.get(session, ""))

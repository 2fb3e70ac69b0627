"""The drama manager: which beat comes next."""

from collections.abc import Iterable, Sequence
from zlib import crc32

from msgspec import Struct

from offbook.drama.script import Beat


class Selection(Struct, frozen=True):
    """Why a beat was picked. The candidates are those whose preconditions held, best first."""

    candidates: list[Beat]
    wanted: float | None  # the arc's tension at this point
    interrupted: str = ""

    @property
    def beat(self) -> Beat:
        return self.candidates[0]

    def __str__(self) -> str:
        lines = [f"drama manager: {self.beat.id}"]
        lines[0] += f", interrupting {self.interrupted}" if self.interrupted else ""
        lines[0] += "" if self.wanted is None else f" (the arc wants tension {self.wanted:g})"
        for beat in self.candidates:
            mark = "chosen" if beat is self.beat else ""
            tension = "" if beat.tension is None else f", tension {beat.tension:g}"
            lines.append(f"    {mark:6} {beat.id}: priority {beat.priority:g}{tension}")
        return "\n".join(lines)


def select(
    beats: Iterable[Beat], arc: Sequence[float], played: int, seed: int, interrupted: str = ""
) -> Selection | None:
    """Rank beats by priority, and then by how near each is to the arc's next tension.

    The seed settles a tie between beats with a tension, and the order written settles any other.
    """
    wanted = arc[min(played, len(arc) - 1)] if arc else None

    def rank(beat: Beat) -> tuple[float, float, int]:
        if wanted is None or beat.tension is None:
            return -beat.priority, 0, 0
        return -beat.priority, abs(beat.tension - wanted), turn_seed(seed, beat.id, played)

    ranked = sorted(beats, key=rank)
    return Selection(ranked, wanted, interrupted) if ranked else None


def turn_seed(seed: int, name: str, count: int) -> int:
    """Return a number that depends on nothing else in the script, so that edits leave it be."""
    # A checksum is linear, so by itself it would order two names alike under most seeds.
    return crc32(f"{seed} {name} {count}".encode()) * 0x9E3779B97F4A7C15 % 2**64 >> 32

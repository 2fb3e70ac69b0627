"""forgotten.txt: hashes by which a forgotten player's sessions stay out of a story."""

from collections.abc import Callable, Iterable
from hashlib import blake2b
from pathlib import Path

import msgspec

from offbook.events import Session
from offbook.files import read_text, write_files

FORGOTTEN = "forgotten.txt"


def forgotten_in(folder: Path) -> Callable[[Session], bool]:
    """Return a test of whether a session must stay out of a story's logs."""
    listed = _listed(folder)

    def is_forgotten(session: Session) -> bool:
        players = {row.player for row in session.events if row.player}
        marks = (digest(each) for player in players for each in (player, player.casefold()))
        return not listed.isdisjoint([digest(["game", session.id]), *marks])

    return is_forgotten


def note_forgotten(folder: Path, player: str, games: Iterable[Session], is_barred: bool) -> None:
    """Keep some recorded games out for good; and if `is_barred`, any other of the player's."""
    marks = {digest(["game", game.id]) for game in games}
    marks.add(digest(player.casefold() if is_barred else ["asked", player.casefold()]))
    text = "".join(f"{mark}\n" for mark in sorted(marks | _listed(folder)))
    write_files({folder / FORGOTTEN: text.encode()})


def was_forgotten(folder: Path, player: str) -> bool:
    marks = map(digest, [player, player.casefold(), ["asked", player.casefold()]])
    return not _listed(folder).isdisjoint(marks)


def digest(value: object) -> str:
    return blake2b(msgspec.json.encode(value), digest_size=16).hexdigest()


def _listed(folder: Path) -> set[str]:
    return set(read_text(path).split()) if (path := folder / FORGOTTEN).exists() else set()

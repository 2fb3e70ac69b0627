"""Who is behind each row of a log, for the privacy rule to count. In doubt, two are one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from offbook.events import WORLD, Event, Session
from offbook.words.tokens import folded, plain_words


class Person(NamedTuple):
    """Somebody, as known in two ways. To share either is to be the same person."""

    name: str
    game: str


@lru_cache(4096)
def player_key(player: str) -> str:
    """Return what all spellings of an id share: `Jane Q`, `jane_q` and `JANEQ`, or 7 and 7.0."""
    whole = re.sub(r"^\s*0*(\d+)(?:\.0+)?\s*$", r"\1", player)
    return folded("".join(plain_words(whole))) or player.strip()


def attributed(session: Session) -> Iterator[tuple[Person, Event]]:
    """Pair each row with the person behind it, or with the session if its log names nobody."""
    players = {event.role: event.player for event in session.events if event.player}
    if not players and not session.origin.has_ids:
        # A session in two exports has the second file's name before its id.
        first = next((event.text for event in session.events if event.text), "")
        name = f"session {session.id.rpartition(':')[2]} {first}"
        anybody = Person(name, session.origin.mark or name)
        yield from ((anybody, event) for event in session.events)
        return
    # What no person did goes to whoever last played, so that one person's
    # name in the state of three sessions is still one person's.
    person = _person(next(iter(players.values()), ""), "")
    for event in session.events:
        if event.player or (event.role and event.role != WORLD and not event.generated):
            person = _person(event.player or players.get(event.role, ""), event.role or "")
        yield person, event


@lru_cache(4096)
def _person(player: str, role: str) -> Person:
    name = f"player {player_key(player)}" if player else f"role {role}"
    return Person(name, name)

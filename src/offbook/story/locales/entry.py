"""One text of a story, as voice actors and translators get it."""

from hashlib import blake2s

from msgspec import Struct

from offbook.errors import Place
from offbook.story.locales.slots import Pattern

NAME, VALUE, SECRET = "name", "value", "secret"  # the kinds that are not shown by themselves

_PLAIN = str.maketrans("‘’“”", "''\"\"")


class Entry(Struct, frozen=True, kw_only=True):
    id: str  # lasting, and its own: the line id, with a suffix for a further wording of the line
    line_id: str = ""  # that its events or menu items carry; narration has none
    kind: str
    speakers: tuple[str, ...] = ()
    text: str  # with `{slots}`, and plain braces doubled
    context: str = ""
    same_as: str = ""  # an earlier entry whose recording and translation serve for this one
    place: Place | None = None
    tokens: tuple[str, ...] = ()  # that the player holds, or gains, by the time it is shown
    form: str = ""  # the plural form that it is for
    count: str = ""  # the slot whose number decides that
    also: str = ""  # the other English that it translates: 21 is singular in Russian

    @property
    def slots(self) -> list[str]:
        return list(dict.fromkeys(Pattern(self.text).slots))


def gist(text: str) -> str:
    """Return what is left of a text when an editor has changed its spaces and quotes."""
    return " ".join(text.translate(_PLAIN).split())


def digest(text: str, size: int = 4) -> str:
    return blake2s(gist(text).encode(), digest_size=size).hexdigest()

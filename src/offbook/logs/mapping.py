"""Other people's names for a log's columns."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from shlex import quote

from offbook.errors import OffbookError, Place, unknown
from offbook.logs.columns import column_name, repeated_column
from offbook.logs.formats import COLUMNS
from offbook.logs.formulas import ESCAPED
from offbook.logs.layouts import export_with

Columns = Mapping[str, str]  # Offbook's name for a column: the heading that a file gives it

MESSAGES = "messages"  # the key under which a conversation in JSON lists its turns
MAPPABLE = (*COLUMNS, MESSAGES)
NAMES = (*MAPPABLE, ESCAPED)

# Only ever suggested: a guess that is acted on could be wrong in silence.
_OFTEN_CALLED = {
    "session": "conversation dialogue dialog chat game episode thread playthrough run match case",
    "role": "speaker author sender actor agent character who from name user player",
    "text": "message utterance content line body said speech chat value",
    "verb": "action command",
    "player": "user_id player_id participant account",
    "time": "timestamp ts created_at seconds datetime date",
}
_INSIDE = {  # and where such a heading holds an object, the field of it that is likely meant
    "role": "role name username display_name displayname nickname login id",
    "text": "text body content",
}
# But a heading for the player is acted on, since to pass it by counts one person as many.
_PEOPLE = (
    *("player", "user", "participant", "playtester", "tester", "person", "account", "author"),
    *("sender", "speaker", "worker", "member", "subject", "guest", "customer", "visitor"),
    *("steam", "discord", "u", "commenter"),
)
_ALSO_ALONE = _PEOPLE[: _PEOPLE.index("speaker")]  # the rest may be a role, or anything
_IDS = ("id", "uid", "uuid", "guid", "hash", "key", "number", "no", "code", "name", "email", "")
_PLAYER = re.compile(
    rf"(?:anon|anonymous|hashed|from|discord|steam)?({'|'.join(_PEOPLE)})({'|'.join(_IDS)})"
)


def checked(columns: Columns | None) -> dict[str, str]:
    """Return a mapping with both sides spelled as headings are read, or refuse it."""
    tidy = {column_name(ours): column_name(theirs) for ours, theirs in (columns or {}).items()}
    for ours, theirs in tidy.items():
        if ours not in MAPPABLE and theirs in MAPPABLE:
            repair = f"Offbook's name goes first: {theirs}={ours}"
            raise OffbookError("unknown-column", f'no column named "{ours}"', repair)
        if ours not in MAPPABLE:
            raise unknown("column", ours, MAPPABLE)
    return {ours: theirs for ours, theirs in tidy.items() if theirs}


def applying(columns: Columns, headings: Collection[str]) -> Columns:
    """Return the mapping for a file: none for one in Offbook's own form, such as a recording.

    A chat program's export brings its own, to which `columns` adds.
    """
    if export := export_with(headings):
        return {**export.columns, **{ours: x for ours, x in columns.items() if x in headings}}
    return {} if {"session", "kind", "role"} <= {*headings} <= {*NAMES} else columns


def sources(headings: Collection[str], columns: Columns) -> dict[str, str]:
    """Return the heading that each column is read from."""
    mapped = {ours: theirs for ours, theirs in columns.items() if theirs in headings}
    found = {name: name for name in headings if name and name not in mapped.values()} | mapped
    # Until a log has its roles, a heading such as "user" may be meant for them.
    if "player" not in found and ("role" in found or MESSAGES in found):
        for name in player_headings(found)[:1]:
            found["player"] = found.pop(name)
    return found


def player_headings(headings: Iterable[str]) -> list[str]:
    """Return those that name the person who typed a row, the surest first."""
    ranked = [(rank, name) for name in headings if (rank := _rank_as_player(name.lower()))]
    return [name for _, name in sorted(ranked)]


@lru_cache(4096)
def _rank_as_player(heading: str) -> tuple[int, int] | None:
    """Return how surely a heading names the person who typed a row, the surest lowest."""
    found = _PLAYER.fullmatch(re.sub(r"[\W_]", "", heading))
    if not found or (found[2] in ("", "name") and found[1] not in _ALSO_ALONE):
        return None
    return _PEOPLE.index(found[1]), _IDS.index(found[2])


def positions(
    headings: Sequence[str], wanted: Collection[str] | None, columns: Columns, place: Place
) -> dict[str, int]:
    """Return where each wanted column stands among the headings. With None, all are wanted."""
    stands: dict[str, list[int]] = {}
    for position, heading in enumerate(headings):
        stands.setdefault(heading, []).append(position)
    found = {}
    for name, heading in sources(stands, columns).items():
        if wanted is None or name in wanted:
            found[name], *again = stands[heading]
            if again:
                raise repeated_column(heading, place)
    return found


def unused(headings: Collection[str], columns: Columns) -> list[str]:
    """Return the headings that no column of a log is read from."""
    return [heading for name, heading in sources(headings, columns).items() if name not in NAMES]


def unmapped(name: str, headings: Collection[str], columns: Columns, place: Place) -> OffbookError:
    """Return the error for a column that a log needs, with the mapping that may supply it."""
    have, spare = sources(headings, columns), unused(headings, columns)[:100]
    cause = f'there is no column "{name}"'
    if name in columns:
        cause = f'there is no column "{columns[name]}" to read as "{name}"'
    guesses = {}
    for lacking in dict.fromkeys((name, "session", "role", "text", "time", "player")):
        if lacking not in have and (likely := guess(lacking, spare, columns)):
            guesses[lacking] = likely
            spare.remove(likely)
    if name == "session" and name not in {*guesses, *columns} and "time" in {*guesses, *have}:
        # The times will tell the sessions, so it is another column that stands in the way.
        name = "role" if "time" in have or "role" in guesses else "time"
        cause = f'there is no column "{name}"'
    flags = " ".join(
        f"--column {quote(f'{ours}={theirs}')}"
        for ours, theirs in ({name: "HEADING"} | guesses).items()
    )
    how = f"pass {flags}, or set that under [columns] in offbook.toml."
    if name in guesses:
        repair = f'Rename the column "{guesses[name]}" to "{name}", or {how}'
    else:
        shown = ", ".join(heading[:30] for heading in [*filter(None, headings)][:15])
        repair = f"The file has: {shown or 'nothing'}. If one of them is it, {how}"
    return OffbookError("missing-column", cause, repair, place)


def check_spelling(headings: Collection[str], columns: Columns, place: Place) -> None:
    """Refuse a mapping that nearly fits a file, which would lose a column in silence."""
    have, spare = sources(headings, columns), unused(headings, columns)[:100]
    for ours, theirs in columns.items():
        if ours not in have and get_close_matches(theirs, spare, cutoff=0.75):
            raise unmapped(ours, headings, columns, place)


def guess(name: str, spare: list[str], columns: Columns) -> str:
    """Return the spare heading that most likely holds a column, or ""."""
    for likely in (columns.get(name, name), name, *_OFTEN_CALLED.get(name, "").split()):
        close = get_close_matches(likely, spare, n=1, cutoff=0.75)
        if close and (found := field_of(close[0], name, spare)):
            return found
        for heading in spare:  # game_id, gameId, meta.game
            if re.fullmatch(rf"(.*\.)?{re.escape(likely)}([_.]?id)?", heading):
                return field_of(heading, name, spare) or heading
    return ""


def field_of(heading: str, name: str, headings: Collection[str]) -> str:
    """Return a heading, or if it holds objects, the field of theirs that may be a column."""
    if not any(each.startswith(f"{heading}.") for each in headings):
        return heading
    fields = (f"{heading}.{field}" for field in _INSIDE.get(name, f"{name} id name").split())
    return next((field for field in fields if field in headings), "")

"""How large a log may be, and how much of one is held at once. Sizes are in bytes."""

from offbook.errors import OffbookError, Place

MB = 2**20

MAX_ROW = 4 * MB  # a line of a file, which may be a whole conversation
MAX_CELL = 1_000_000  # characters
MAX_SESSION_ROWS = 500_000
MAX_SESSION = 50 * MB
MAX_TABLE = 100 * MB  # of ratings or examples, which are read whole
MAX_SWELLING = 250  # real logs pack to between a fifth and a fiftieth
HARMLESS = 8 * MB  # up to here, a file may swell as it likes

CHUNK = MB  # read at a time
HELD_ROWS, HELD = 400_000, 40 * MB  # a larger file is sorted into sessions on disk
BATCH_ROWS, BATCH = 20_000, 4 * MB  # and comes back from there in such batches


def too_long(what: str, limit: str, repair: str, place: Place) -> OffbookError:
    return OffbookError("too-long", f"{what} is over {limit} long", repair, place)


def long_row(place: Place) -> OffbookError:
    repair = "Check that the file is text, with one row a line."
    return too_long("the row", f"{MAX_ROW // MB} MB", repair, place)


def long_cell(place: Place) -> OffbookError:
    repair = "Shorten it, or close its quotes if they were left open."
    return too_long("a cell", f"{MAX_CELL:,} characters", repair, place)


def long_session(session: str, place: Place) -> OffbookError:
    limit = f"{MAX_SESSION_ROWS:,} rows or {MAX_SESSION // MB} MB"
    repair = 'Check that "session" names one play-through, or split it.'
    return too_long(f'session "{session[:60]}"', limit, repair, place)


def check_swelling(packed: int, unpacked: int, place: Place) -> None:
    if unpacked > max(HARMLESS, MAX_SWELLING * packed):
        cause = f"the file unpacks to over {MAX_SWELLING} times its size"
        repair = "If it really is a log, unpack it to plain JSON Lines or CSV."
        raise OffbookError("too-large", cause, repair, place)

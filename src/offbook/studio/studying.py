"""Jobs that read recorded play. The author sees their own logs in full."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from offbook.authoring.listing import Learned, lines_in_logs, lines_in_story
from offbook.authoring.ratings import NEUTRAL, RATINGS, ratings_in
from offbook.authoring.source import Source
from offbook.authoring.teaching import misses_in
from offbook.authoring.upkeep import add_logs
from offbook.authoring.worker import Progress
from offbook.build.sources import read_settings
from offbook.errors import OffbookError
from offbook.events import Session
from offbook.hearing.teach.misses import Miss
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log
from offbook.norms import calibrate as tuning
from offbook.norms.graph import Network, View
from offbook.norms.model import Norms
from offbook.norms.views.browser import Browser, Masker, browse
from offbook.norms.views.drawing import as_image, draw
from offbook.story.built import BuiltStory
from offbook.story.story import Story
from offbook.words.privacy import Privacy


class Survey(Struct, frozen=True):
    browser: Browser
    packed: dict[str, bytes]  # since the page looks at only one of thousands at a time

    def session(self, id_: str) -> Session:
        return msgspec.msgpack.decode(self.packed[id_], type=Session)


def survey(progress: Progress, source: Source, norms: Norms) -> Survey:
    packed: dict[str, bytes] = {}

    def sessions() -> Iterator[Session]:
        for session in _sessions(progress, source, "Scoring"):
            packed[session.id] = msgspec.msgpack.encode(session)
            yield session

    return Survey(browse(norms, sessions(), Masker(norms, Privacy(None)), whole=True), packed)


def picture(
    progress: Progress, norms: Norms, view: View, laid: Sequence[Session]
) -> tuple[Network, str]:
    network, svg = draw(norms, view, laid, "svg")
    return network, as_image(svg)


def lines(progress: Progress, source: Source, built: BuiltStory) -> list[Learned]:
    if source.is_open_folder and source.log_names():
        return lines_in_logs(source.folder(), progress)
    return lines_in_story(built)


def misses(
    progress: Progress, source: Source, built: BuiltStory, games: Sequence[Session]
) -> list[Miss]:
    return misses_in(Story(built), _sessions(progress, source, "Reading", games))


def calibrate(
    progress: Progress, source: Source, norms: Norms, games: Sequence[Session]
) -> tuple[tuning.Calibration, str]:
    from offbook.norms.views.charts import calibration_chart

    ratings = ratings_in(source.folder() / RATINGS)
    if len(ratings) < tuning.FEWEST:
        have = "1 session has" if len(ratings) == 1 else f"{len(ratings)} sessions have"
        cause = f"only {have} been rated" if ratings else "rate some sessions first"
        repair = f"Rate {tuning.FEWEST - len(ratings)} more, some typical and some odd."
        raise OffbookError("too-few-ratings", cause, repair)
    unknown = dict.fromkeys(ratings)

    def sessions() -> Iterator[Session]:
        for session in _sessions(progress, source, "Calibrating", games):
            unknown.pop(session.id, None)
            yield session

    try:
        result = tuning.calibrate(norms, sessions(), ratings, NEUTRAL)
    except OffbookError as error:
        if error.code != "too-few-ratings":
            raise
        first = next(iter(unknown))
        repair = (
            f'{len(unknown)} of the {len(ratings)} rated sessions, such as "{first}", '
            f"are in no log. In {RATINGS}, name each as Sessions does."
        )
        raise OffbookError(error.code, "the ratings name unknown sessions", repair) from None
    return result, as_image(calibration_chart(result, "svg"))


def export(progress: Progress, games: Sequence[Session], name: str) -> bytes:
    """Return a log of some games, in the format that its name asks for."""
    with _log_of(games, name) as path:
        return path.read_bytes()


def take_in(progress: Progress, folder: Path, games: Sequence[Session]) -> int:
    """Add to a story's logs the games that they lack, and return how many that was."""
    with _log_of(games, "recorded.jsonl") as path:
        return sum(add_logs(folder, [path]).values())


@contextmanager
def _log_of(games: Sequence[Session], name: str) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        write_log(path := Path(scratch, name), (row for game in games for row in game.events))
        yield path


def _sessions(
    progress: Progress, source: Source, doing: str, games: Sequence[Session] = ()
) -> Iterator[Session]:
    """Yield the sessions of the story's logs, and then the recorded games that they lack."""
    source.refuse_links()
    progress("Reading the logs")
    waiting = {game.id: game for game in games}
    columns = read_settings(source.root).columns if not source.single else {}
    logs = [source.root / "logs"] if source.log_names() else []
    for number, session in enumerate(read_sessions(logs, columns), 1):
        if number % 100 == 0:
            progress(f"{doing}: {number:,} sessions")
        waiting.pop(session.id, None)
        yield session
    yield from waiting.values()

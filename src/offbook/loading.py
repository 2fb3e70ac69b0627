"""Finding and opening a story. What builds is imported only when there is building to do."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from offbook.character.judge import Judge
from offbook.errors import OffbookError, Place, suggest
from offbook.logs.formats import READABLE, is_log_name
from offbook.story.built import BuiltStory
from offbook.story.formats.archive import damaged, read_story
from offbook.story.matching import matched
from offbook.story.settings import Method, Settings
from offbook.story.story import Story
from offbook.story.warming import warm_up
from offbook.words.encoder import Encoder, shared_encoder

EXAMPLES = Path(__file__).with_name("examples")
_MANY = 50_000  # new objects
_OTHERS = {".ink": "an ink script", ".yarn": "a Yarn Spinner script"}


def quietly(doing: str) -> None:
    """Show no progress."""


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the cycle collector, which would scan millions of lasting objects again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if gc.get_count()[0] > _MANY:
                gc.collect()  # or else a full collection would fall in one of the first turns
            gc.enable()


@uncollected()
def load(
    story: str | Path,
    *,
    trust_logs: bool = False,
    method: Method | None = None,
    progress: Callable[[str], None] = quietly,
) -> Story:
    """Open a story folder, a built file, one .rules, .beats or .md file, or a bundled example.

    `method="paper"` makes learned characters choose as the paper's do, as a baseline.
    """
    path = locate(story)
    if path.is_dir():
        from offbook.build.folder import build_folder

        return opened(build_folder(path, trust_logs, progress), method)
    if path.suffix.lower() in (".rules", ".beats", ".md"):
        from offbook.build.folder import build_file

        return Story(build_file(path, progress))
    if is_log_name(path, READABLE):
        repair = f"Make one from it: offbook learn {path} -o story.offbook"
        raise OffbookError(
            "not-a-story", "this is a log, and not a built story", repair, Place(str(path))
        )
    if language := _OTHERS.get(path.suffix.lower()):
        cause = f"this is {language}, which Offbook can write but does not play"
        repair = (
            "To give it typed input, see `offbook.match`. To rewrite it, see docs/ink-and-yarn.md."
        )
        raise OffbookError("not-a-story", cause, repair, Place(str(path)))
    built = read_story(path)
    try:
        return opened(built, method)
    except (IndexError, KeyError, TypeError, ValueError) as error:  # parts that do not agree
        raise damaged(path, error) from None


@uncollected()
def learn(
    logs: str | Path | Iterable[str | Path],
    *,
    trust_logs: bool = False,
    method: Method = "thread",
    columns: Mapping[str, str] | None = None,
    scheduler: str | None = None,
    encoder: bool | None = None,
    progress: Callable[[str], None] = quietly,
) -> Story:
    """Make a playable story from log files, or folders of them, alone. They may exceed memory.

    `columns` gives other people's headings, as in `{"role": "speaker"}`. With the address of a
    Dask `scheduler`, its workers read and count the logs, and the story is the same.
    `encoder` is as in offbook.toml.
    """
    from offbook.build.learning import learn_logs
    from offbook.logs.mapping import checked

    settings = Settings(
        trust_logs=trust_logs, method=method, columns=checked(columns), encoder=encoder
    )
    return opened(learn_logs(logs, settings, scheduler, progress))


def match(text: str, options: Sequence[str]) -> int | None:
    """Return the index of the option that a typed line means, or None. It needs no story."""
    return matched(text, options, _encoder())


@cache
def _encoder() -> Encoder | None:
    from offbook.words.hub import encoder_for

    files = encoder_for(None)
    return shared_encoder(files) if files else None


def opened(built: BuiltStory, method: Method | None = None) -> Story:
    """Return a story with the models that it needs and does not hold."""
    if built.has_meaning and not built.encoder:
        from offbook.words.hub import encoder_for

        files = encoder_for(None)
        built = replace(built, encoder=files) if files else built.by_words()
    judge = None
    if built.settings.judge and (built.lore or built.taught):
        from offbook.words.language_model import language_model

        judge = Judge(language_model().read)
    story = Story(built, method, judge)
    warm_up(story)
    return story


def locate(story: str | Path) -> Path:
    """Return a story's path. A file or folder of that name comes before a bundled example."""
    path = Path(story)
    if path.exists():
        return path
    examples = {each.stem: each for each in EXAMPLES.glob("*/*.offbook")}
    if str(story) in examples:
        return examples[str(story)]
    nearby = [str(each) for each in path.parent.glob("*.offbook")]
    cause = "there is no such file, folder or bundled example"
    repair = suggest(str(story), [*examples, *nearby])
    raise OffbookError("unknown-story", cause, repair, Place(str(story)))

"""Building a story from its folder, or from logs alone."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from offbook.errors import OffbookError, Place, unknown
from offbook.events import Session
from offbook.files import find, read_text, read_toml
from offbook.logs.read import read_sessions
from offbook.memory.censor import Censor
from offbook.memory.collective import CollectiveMemory
from offbook.memory.learn import fit_memory, fit_vocabulary
from offbook.memory.traces import Traces
from offbook.norms.lexicon import Action
from offbook.story.built import BuiltStory, Learned, Lines
from offbook.story.counts import Counts
from offbook.story.settings import Settings
from offbook.words.privacy import Privacy
from offbook.world.learn import fit_world
from offbook.world.load import load_world

Progress = Callable[[str], None]  # told what is being done, as that changes


def build_folder(folder: Path, trust_logs: bool, progress: Progress) -> BuiltStory:
    settings_path, world_path, logs = (
        folder / each for each in ("offbook.toml", "world.toml", "logs")
    )
    has_logs = logs.is_dir() and any(not path.name.startswith(".") for path in logs.iterdir())
    if not (settings_path.exists() or world_path.exists() or has_logs):
        cause = "the folder holds no offbook.toml, world.toml or logs/"
        repair = "Name a story's folder. For a folder of logs, use `offbook learn`."
        raise OffbookError("not-a-story", cause, repair, Place(str(folder)))
    settings = read_toml(settings_path, Settings) if settings_path.exists() else Settings()
    settings = replace(
        settings,
        title=settings.title or folder.resolve().name,
        player=settings.player.casefold(),
        trust_logs=settings.trust_logs or trust_logs,
        cast={role.casefold(): member for role, member in settings.cast.items()},
    )
    world = load_world(world_path) if world_path.exists() else None
    story = fit(count(read_sessions([logs]) if has_logs else (), progress), settings, progress)
    story = replace(story, world=world or story.world)
    if settings.player and settings.player not in story.roles:
        place = find(settings_path, read_text(settings_path), "player")
        raise unknown("role", settings.player, story.roles, place)
    return story


def build_from_logs(
    paths: Iterable[str | Path], settings: Settings, progress: Progress
) -> BuiltStory:
    counts = count(read_sessions(paths), progress)
    if not counts.sessions:
        cause = "the logs hold no say or act row that a person played"
        repair = "Rows marked `generated` are not learned from. Give logs of people."
        raise OffbookError("nothing-to-learn", cause, repair)
    return fit(counts, settings, progress)


def count(sessions: Iterable[Session], progress: Progress) -> Counts:
    counts = Counts()
    progress("Reading logs")
    for session in sessions:
        counts.count(session)
        if counts.sessions % 100 == 0:
            progress(f"Counting: {counts.sessions:,} sessions")
    return counts


def fit(counts: Counts, settings: Settings, progress: Progress) -> BuiltStory:
    """The second half of learning. The counts' private parts go no further than this."""
    privacy = Privacy(None if settings.trust_logs else counts.usage)
    progress("Learning the world")
    actions: Counter[Action] = Counter()
    for action, uses in counts.actions.items():
        actions[action.masked(privacy)] += uses
    world = fit_world(actions, counts.world, counts.sample, privacy)
    memory = _remember(counts, [1.0] * len(counts.sample), Censor(privacy), settings, progress)
    lines = _tally_lines(Traces(memory.traces, memory.lexicon))
    learned = Learned(
        counts.sessions, len(counts.sample), counts.generated_rows, len(actions), lines
    )
    return BuiltStory(settings, world, memory, learned)


def _remember(
    counts: Counts, weights: list[float], censor: Censor, settings: Settings, progress: Progress
) -> CollectiveMemory:
    vocabulary, thread = fit_vocabulary(counts.sample, censor.privacy), None
    if settings.method == "thread" and counts.sample:
        from offbook.memory.thread.learn.fit import fit_thread

        thread, banned = fit_thread(
            counts.sample, weights, vocabulary, censor, settings.kinds, lambda _: (), progress
        )
        censor = dataclasses.replace(censor, banned=banned)
    progress("Learning phrases and plans")
    memory = fit_memory(counts.sample, weights, counts.trigrams.fit(), vocabulary, censor)
    return replace(memory, thread=thread)


def _tally_lines(traces: Traces) -> dict[str, Lines]:
    tally = {}
    for role, number in traces.roles.items():
        own = traces.is_say & (traces.recorded.role == number)
        if own.any():
            tally[role] = Lines(int(own.sum()), int((own & traces.is_withheld).sum()))
    return tally

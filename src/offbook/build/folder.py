"""Building a story from its folder, from one file, or from logs alone."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from offbook.build.cache import forget, remembered, stamp_of
from offbook.build.counts import Counts, count
from offbook.build.decisions import read_decisions
from offbook.build.known_names import known_names_in
from offbook.build.lasting import earlier_ids, renamed
from offbook.build.layout import check_layout
from offbook.build.learning import Progress, fit
from offbook.build.meaning import with_meaning
from offbook.build.sources import (
    STANDARD_RULES,
    beats_of,
    check_former_names,
    logs_of,
    rules_compiler,
    rules_of,
    scope_of,
    settings_with_cast,
    things_in,
    with_cast_of,
    world_of,
)
from offbook.build.taught import check_beats, rules_and_examples, written_rules
from offbook.censor.censor import Decision
from offbook.drama.compiler.compile import Compiler
from offbook.drama.script import TESTIMONY_ACTS, Reaction, Script
from offbook.errors import OffbookError, Place, unknown
from offbook.files import files_in, find, read_text, version
from offbook.hearing.teach.examples import EXAMPLES
from offbook.logs.kept_names import kept_names
from offbook.logs.read import read_sessions
from offbook.lore import model
from offbook.lore.ask.model import Voice
from offbook.rules.book import RuleBook
from offbook.story.built import BuiltStory
from offbook.story.locales.model import LOCALES
from offbook.story.settings import Member, Recording, Settings
from offbook.story.story import Story
from offbook.words.encoder import EncoderFiles
from offbook.words.hub import encoder_for

_PARTS = ("offbook.toml", "world.toml", "logs", "rules", "lore", "beats", EXAMPLES)


def build_folder(
    folder: Path, trust_logs: bool, progress: Progress, learned: BuiltStory | None = None
) -> BuiltStory:
    """Build a story's folder. `learned` stands in for what `learned_of` would give."""
    check_layout(folder)
    if not any((folder / part).exists() for part in _PARTS):
        cause = f"the folder holds none of {', '.join(_PARTS)}"
        repair = "Name a story's folder. For a folder of logs, use `offbook learn`."
        raise OffbookError("not-a-story", cause, repair, Place(str(folder)))
    settings = settings_with_cast(folder, trust_logs)
    world = world_of(folder, settings)
    encoder = _encoder(folder, settings)
    compile_ = rules_compiler(folder, settings)
    written, rules, taught = rules_and_examples(folder, compile_, encoder, progress)
    story = learned or _learned(folder, settings, written, progress)
    story = replace(
        story,
        settings=settings,
        world=world or story.world,
        rules=rules,
        taught=taught,
        encoder=encoder,
    )
    story = _with_lore(story, _lore(folder, settings), folder)
    # A player who is in no log or world need not be in the cast either.
    if settings.player and story.parts and settings.player not in story.roles:
        path = folder / "offbook.toml"
        raise unknown("role", settings.player, story.roles, find(path, read_text(path), "player"))
    story = with_meaning(_with_script(story, beats_of(folder), folder), folder, progress)
    check_former_names(folder, story)
    check_beats(folder, taught, [*written.beats, *(beat.id for beat in story.script.beats)])
    if (folder / LOCALES).is_dir():
        from offbook.story.locales.build import build_locales

        progress("Reading translations")
        story = replace(story, locales=build_locales(folder / LOCALES, Story(story)))
    return story


def without_encoder(folder: Path, progress: Progress) -> BuiltStory:
    """Build a story as the bundled ones are: it fetches the encoder, and can do without it."""
    story = build_folder(folder, False, progress)
    if not story.encoder:
        return story
    compile_ = rules_compiler(folder, story.settings)
    _, _, by_words = rules_and_examples(folder, compile_, None, progress)
    return replace(story, encoder=None, taught_by_words=by_words)


def learned_of(folder: Path, progress: Progress) -> BuiltStory:
    """Return what a folder's logs teach, with no lore or script. Nothing in the folder changes."""
    settings = settings_with_cast(folder)
    written, _ = written_rules(folder, rules_compiler(folder, settings))
    return _learned(folder, settings, written, progress)


def lesson_of(folder: Path) -> object:
    """Return a value that changes only when `learned_of` would learn something else."""
    settings = settings_with_cast(folder)
    written, _ = written_rules(folder, rules_compiler(folder, settings))
    return _lesson(folder, settings, written, logs_of(folder))[:2]


def build_file(path: Path, progress: Progress) -> BuiltStory:
    """Build the story that is one .rules, .beats or lore file. Nothing is written beside it."""
    settings = Settings(title=path.stem)
    if path.suffix.lower() == ".rules":
        return fit(Counts(), settings, progress, rules_of([path], settings, {}))
    if path.suffix.lower() == ".beats":
        settings = with_cast_of(beats := {path.name: read_text(path)}, settings, ())
        rules = rules_of([STANDARD_RULES], settings, things_in(beats))
        story = _with_script(fit(Counts(), settings, progress, rules), beats)
        return with_meaning(story, path, progress)
    from offbook.lore.build import build_lore

    progress("Reading lore")
    lore, story = build_lore(path.parent, [path]), fit(Counts(), settings, progress)
    story = _with_lore(replace(story, encoder=encoder_for(None)), lore, path.parent)
    return _with_script(with_meaning(story, path, progress), {})


def compile_beats(story: BuiltStory, files: Mapping[str, str]) -> Compiler:
    player = story.settings.player or Story(story).default_role
    cast, former, lore = story.cast(player), story.settings.former_names, story.lore
    acts = (TESTIMONY_ACTS if lore and lore.has_testimony else {}) | story.rules.acts
    return Compiler(files, cast, player, acts, former, lore.wordings if lore else {})


def unwritten_ids(folder: Path, story: BuiltStory) -> list[tuple[Place, str]]:
    """Return the id in force of each line, choice and reaction that has none written."""
    compiler = compile_beats(story, files := beats_of(folder))
    moved = earlier_ids(folder, compiler.script, files)
    return [(place, moved.get(id_, id_)) for place, id_ in compiler.unwritten_ids()]


def _with_script(
    story: BuiltStory, files: Mapping[str, str], folder: Path | None = None
) -> BuiltStory:
    """With no beats, characters who have no recorded play to fall back on still deflect."""
    if not files and story.learned.sessions:
        voices = (
            compile_beats(story, {}).script.voices if story.lore and story.lore.wordings else ()
        )
        return replace(story, script=replace(story.script, voices=voices))
    story = _with_somebody(story)
    script = compile_beats(story, files).script
    moved = earlier_ids(folder, script, files) if folder else {}
    story = replace(story, script=renamed(script, moved))
    has_choices = any(isinstance(node, Reaction) and node.text for node in script.nodes())
    # If the rest of the story had a use for the encoder, it has been tried already.
    if (has_choices or story.needs_meaning) and not replace(story, script=Script()).needs_meaning:
        return replace(story, encoder=encoder_for(story.settings.encoder))
    return story


def _with_somebody(story: BuiltStory) -> BuiltStory:
    """Even a deflection needs a speaker, so a story with only a player gets one character."""
    settings = story.settings
    player = settings.player or next(iter(story.roles), "player")
    if story.lore or {*story.roles} - {player}:
        return story
    cast = {**settings.cast, "character": Member()}
    return replace(story, settings=replace(settings, player=player, cast=cast))


def _learned(folder: Path, settings: Settings, rules: RuleBook, progress: Progress) -> BuiltStory:
    if not (logs := logs_of(folder)):
        return fit(Counts(), settings, progress)
    before = [*map(version, logs)]
    stamp, choices, decisions, names = _lesson(folder, settings, rules, logs)

    def learn() -> BuiltStory:
        return fit(
            count(read_sessions(logs, settings.columns, progress), progress),
            settings,
            progress,
            rules,
            decisions,
            names,
        )

    story = remembered(folder, stamp, choices, learn)
    if [*map(version, logs)] != before:  # a player may have been forgotten meanwhile
        forget(folder)
    return story


def _lesson(
    folder: Path, settings: Settings, rules: RuleBook, logs: list[Path]
) -> tuple[bytes, object, Mapping[str, Decision], list[str]]:
    """Return the two parts of the cache's key, and the decisions and names that learning needs."""
    decisions = read_decisions(folder)
    names = known_names_in(folder, logs, stamp := stamp_of(logs), settings.columns)
    # Only what bears on learning is in the cache's key: a new title or comment learns nothing new.
    bearing = replace(settings, title="", description="", player="", patience=1, encoder=None)
    bearing = replace(bearing, judge=False, was_called={})
    bearing = replace(bearing, cast={}, recording=Recording())
    meaning = [replace(rule, file="", line=0, examples=()) for rule in rules.rules]
    kept = [{k: v for k, v in each.items() if k != v} for each in kept_names(logs).values()]
    choices = bearing, meaning, rules.lists, decisions, names, [*filter(None, kept)]
    return stamp, choices, decisions, names


def _with_lore(story: BuiltStory, lore: model.Lore | None, root: Path) -> BuiltStory:
    if not lore:
        return story
    from offbook.lore.ask.index import index_lore

    cast = story.settings.cast
    voices = {
        role: Voice(m.pronoun, (*m.unknown,), (*m.unsure,), m.remarks) for role, m in cast.items()
    }
    return replace(story, lore=lore, lore_index=index_lore(lore, root, voices))


def _encoder(folder: Path, settings: Settings) -> EncoderFiles | None:
    """A story of written rules alone has no use for meaning, unless it asks for it."""
    has_logs = settings.method == "thread" and logs_of(folder)
    has_use = has_logs or (folder / EXAMPLES).exists() or files_in(folder / "lore", ".md")
    return encoder_for(settings.encoder) if has_use or settings.encoder else None


def _lore(folder: Path, settings: Settings) -> model.Lore | None:
    files, quests = files_in(folder / "lore", ".md"), folder / "quests.toml"
    if not files and quests.exists():
        cause, repair = "quests.toml has no lore to go with it", "Add a file such as lore/mara.md."
        raise OffbookError("no-lore", cause, repair, Place(str(quests)))
    if not files:
        return None
    from offbook.lore.build import build_lore

    cast = {role: model.Member(each.name, each.gender) for role, each in settings.cast.items()}
    lock, scope = folder / "lines.lock", scope_of(folder, settings)
    return build_lore(folder, files, quests if quests.exists() else None, lock, cast or None, scope)

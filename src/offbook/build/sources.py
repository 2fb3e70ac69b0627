"""Reading a story's folder: its settings and cast, its rules, and where its logs and beats are."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from offbook.build.taught import Compile
from offbook.drama.compiler.declarations import Declarations
from offbook.drama.compiler.reader import read_rows
from offbook.drama.compiler.statements import speakers
from offbook.drama.script import names_of
from offbook.errors import Mistakes, OffbookError, Place, suggest
from offbook.facts.parse import Scope
from offbook.files import files_in, find, read_text, read_toml
from offbook.hearing.teach.template_file import TEMPLATES
from offbook.logs.read import log_files
from offbook.rules.book import Character, RuleBook
from offbook.rules.compile import compile_rules
from offbook.story.built import BuiltStory
from offbook.story.renames import Names
from offbook.story.settings import Member, Settings
from offbook.world.declared import DeclaredWorld
from offbook.world.load import load_world

STANDARD_RULES = Path(__file__).parents[1] / "rules" / "standard.rules"


def read_settings(folder: Path, trust_logs: bool = False) -> Settings:
    path = folder / "offbook.toml"
    settings = read_toml(path, Settings) if path.exists() else Settings()
    return replace(
        settings,
        title=settings.title or folder.resolve().name,
        player=settings.player.casefold(),
        trust_logs=settings.trust_logs or trust_logs,
        cast={
            role.casefold(): replace(member, role=member.role.casefold())
            for role, member in settings.cast.items()
        },
    )


def settings_with_cast(folder: Path, trust_logs: bool = False) -> Settings:
    """Return a folder's settings, with what its script implies if nothing else names roles."""
    settings, beats = read_settings(folder, trust_logs), beats_of(folder)
    if not beats or (folder / "world.toml").exists() or logs_of(folder):
        return settings
    return with_cast_of(beats, settings, [path.stem for path in files_in(folder / "lore", ".md")])


def check_former_names(folder: Path, story: BuiltStory) -> None:
    """Refuse a `was_called` that could carry nothing over, or could mean two things."""
    if not (former := story.settings.former_names):
        return
    names, path = Names(story), folder / "offbook.toml"
    for new, earlier in former.items():
        place = find(path, read_text(path), new)
        if not (kinds := names.kinds(new)):
            known = [name for own in names.by_kind.values() for name in own]
            repair = f'{suggest(new, known)} Write it like: new_name = "old_name"'
            raise OffbookError("unknown-name", f'nothing is called "{new}"', repair.strip(), place)
        for old in earlier:
            if {*kinds} <= {*names.kinds(old)}:
                cause = f'a {kinds[0]} is still called "{old}", so a save could mean either'
                raise OffbookError("duplicate-name", cause, "Give that one another name.", place)


def rules_compiler(folder: Path, settings: Settings) -> Compile:
    """Return what compiles a folder's rules. One with beats and no rules has the standard ones."""
    paths = files_in(folder / "rules", ".rules")
    if (beats := beats_of(folder)) and {*paths} <= {folder / TEMPLATES}:
        paths.append(STANDARD_RULES)
    world = world_of(folder, settings)
    things = {name: name for name in (world.types if world else ())} | things_in(beats)
    return partial(rules_of, paths, settings, things, folder)


def world_of(folder: Path, settings: Settings) -> DeclaredWorld | None:
    path = folder / "world.toml"
    return load_world(path, scope_of(folder, settings)) if path.exists() else None


def scope_of(folder: Path, settings: Settings) -> Scope:
    """Return the script's functions and things, for the conditions of the story's other files."""
    declared = Declarations.of(beats_of(folder))
    return declared.scope(settings.cast if declared.functions else ())


def things_in(beats: Mapping[str, str]) -> dict[str, str]:
    """Return the thing that each of a script's names stands for."""
    return names_of(Declarations.of(beats).things.values())


def logs_of(folder: Path) -> list[Path]:
    """Return a story folder's log files."""
    logs = folder / "logs"
    has_any = logs.is_dir() and any(not path.name.startswith(".") for path in logs.iterdir())
    return list(log_files([logs])) if has_any else []


def beats_of(folder: Path) -> dict[str, str]:
    """Return the text of each of a story folder's .beats files, by its name within the folder."""
    paths = files_in(folder / "beats", ".beats", deep=True)
    if not paths and (stray := next(folder.glob("beats/[!.]*.*"), None)):
        cause, repair = "beats/ holds no .beats file", "End the script's name in .beats."
        raise OffbookError("no-beats", cause, repair, Place(str(stray)))
    return {path.relative_to(folder).as_posix(): read_text(path) for path in paths}


def with_cast_of(files: Mapping[str, str], settings: Settings, knowers: Iterable[str]) -> Settings:
    """Fill in what the settings leave out: the cast is whoever speaks, and the player does not."""
    rows = (read_rows(file, text, Mistakes()) for file, text in files.items())
    names = [name for each in rows for name in speakers(each)]
    found: dict[str, Member] = {}
    for name in (*names, *knowers):
        found.setdefault(_role(name), Member(name if name in names else ""))
    silent = [
        role
        for role, member in settings.cast.items()
        if found.keys().isdisjoint((role, member.role, _role(member.name)))
    ]
    return replace(
        settings, cast=settings.cast or found, player=settings.player or [*silent, "player"][0]
    )


def _role(name: str) -> str:
    return name.casefold().replace(" ", "_")


def rules_of(
    paths: list[Path],
    settings: Settings,
    things: Mapping[str, str],
    root: Path | None = None,
    texts: Mapping[Path, str] | None = None,
) -> RuleBook:
    cast = [
        Character(role, member.pronoun, (member.name,) if member.name else ())
        for role, member in settings.cast.items()
    ]
    return compile_rules(paths, cast, things.items(), root, texts)

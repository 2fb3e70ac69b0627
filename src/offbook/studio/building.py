"""Jobs that build a story: as it is on disk, and as it would be with its unsaved edits."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from offbook.authoring.check import check_story
from offbook.build import cache
from offbook.build.folder import build_folder, learned_of, lesson_of
from offbook.build.sources import rules_compiler, settings_with_cast
from offbook.errors import Diagnostic, OffbookError
from offbook.files import read_text
from offbook.hearing.teach.examples import EXAMPLES
from offbook.loading import load
from offbook.lore.listing import Listed, list_lines
from offbook.rules.compiler import reader
from offbook.story.built import BuiltStory
from offbook.story.story import Story
from offbook.studio.source import Source
from offbook.studio.worker import Progress


class Findings(Struct, frozen=True):
    diagnostics: list[Diagnostic]
    questions: list[Listed] = []
    builds: bool = False


def lesson(progress: Progress, source: Source) -> object:
    """Return all that bears on learning, to tell whether an edit has changed any of it."""
    with _confined(source) as root:
        return lesson_of(root)


def learn(progress: Progress, source: Source) -> tuple[object, BuiltStory]:
    """Return the `lesson`, and what a folder's logs teach."""
    progress("Reading the logs")
    with _confined(source) as root:
        return lesson_of(root), learned_of(root, progress)


def build(progress: Progress, source: Source, learned: BuiltStory | None) -> BuiltStory:
    """Return the story as it is on disk. `learned` stands for its logs."""
    progress("Building")
    if source.built:
        return load(source.built).built
    # A build writes lines.lock, so a read-only story is built elsewhere.
    with _confined(source) if source.is_editable else _mirror(source, {}) as root:
        return _built(source, root, learned, progress)


def rehearse(progress: Progress, built: BuiltStory) -> list[Diagnostic]:
    """Return all that `check` would."""
    progress("Playing the story at random")
    return check_story(Story(built))


def examine(
    progress: Progress, source: Source, texts: Mapping[str, str], learned: BuiltStory | None
) -> Findings:
    """Check the story with some files replaced. It is built elsewhere, so nothing is written."""
    try:
        with _mirror(source, texts) as root:
            if source.log_names() and not learned:  # its roles are not known yet
                rules_compiler(root, settings_with_cast(root))({})
                return Findings([])
            built = _built(source, root, learned, lambda _: None)
    except OffbookError as error:
        return Findings([error.diagnostic])
    return findings_of(progress, built)


def findings_of(progress: Progress, built: BuiltStory) -> Findings:
    return Findings(check_story(Story(built), plays=0), questions_of(progress, built), builds=True)


def questions_of(progress: Progress, built: BuiltStory) -> list[Listed]:
    return list_lines(built.lore, Story(built).default_role) if built.lore else []


def forget_mirror(source: Source) -> None:
    """Remove what checking a story's edits left in the cache."""
    cache.forget(_mirror_of(source) / EXAMPLES)


def _mirror_of(source: Source) -> Path:
    # Always the same place, since parses are cached by path.
    return source.shelf / "mirror" / (source.root.name or "story")


def _built(
    source: Source, root: Path, learned: BuiltStory | None, progress: Progress
) -> BuiltStory:
    if source.single:
        return load(root / source.single, progress=progress).built
    return build_folder(root, False, progress, learned)


@contextmanager
def _confined(source: Source) -> Iterator[Path]:
    """Around a build in place: refuse a story that would read from outside itself."""
    with _named_within(source.root):
        _needed(source, {})
        yield source.root


@contextmanager
def _mirror(source: Source, texts: Mapping[str, str]) -> Iterator[Path]:
    """Yield a passing copy of the story. Its logs are empty: it only matters that they exist."""
    root = _mirror_of(source)
    with _named_within(source.root):
        files = _needed(source, texts) | dict.fromkeys(source.log_names(), b"")
    shutil.rmtree(root, ignore_errors=True)
    source.shelf.mkdir(mode=0o700, parents=True, exist_ok=True)
    root.mkdir(parents=True, exist_ok=True)
    try:
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        with _named_within(root):
            yield root
    finally:
        shutil.rmtree(root, ignore_errors=True)


def _needed(source: Source, texts: Mapping[str, str]) -> dict[str, bytes]:
    """Return the story's text files, and those that its rules include, if all lie inside it."""
    source.refuse_links()
    names = list(dict.fromkeys([*source.names(), *texts]))
    rules = [name for name in names if name.lower().endswith(".rules")]
    for name in rules:  # which grows
        text = texts[name] if name in texts else read_text(source.root / name)
        for target in _included(source, name, text):
            rules += [] if target in rules else [target]
    return {
        name: texts[name].encode() if name in texts else (source.root / name).read_bytes()
        for name in (*names, *rules)
    }


def _included(source: Source, name: str, text: str) -> Iterator[str]:
    forms = reader.read_forms(reader.Source(name, text))
    inner = [item for form in forms if form.head == "defbeat" for item in form.items]
    for form in (form for form in forms + inner if form.head == "include"):
        wanted, _ = form.named('(include "drinks.rules")')
        for file in (wanted.text, f"{wanted.text}.rules") if wanted.text.isprintable() else ():
            within = os.path.normpath(Path(name).parent / file)
            leaves = Path(within).is_absolute() or Path(within).parts[:1] == ("..",)
            if leaves or not source.holds((source.root / name).parent / file):
                cause = "the studio reads nothing outside the story"
                raise wanted.error("outside-story", cause, "Copy the file in beside this one.")
            if os.path.isfile(source.root / within):  # noqa: PTH113 (pathlib raises on long names)
                yield Path(within).as_posix()


@contextmanager
def _named_within(root: Path) -> Iterator[None]:
    """Name the file of any mistake as the editor does."""
    try:
        yield
    except OffbookError as error:
        fault, place = error.diagnostic, error.diagnostic.place
        if place and (path := Path(place.file)).is_relative_to(root):
            place = replace(place, file=path.relative_to(root).as_posix()) if path != root else None
        raise OffbookError(fault.code, fault.cause, fault.repair, place) from None

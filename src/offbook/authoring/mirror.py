"""Building a story as it would be with its unsaved edits, in a passing copy in the cache."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from offbook.authoring.source import Source
from offbook.authoring.worker import Progress
from offbook.build import cache
from offbook.build.folder import build_folder
from offbook.build.sources import rules_compiler, settings_with_cast
from offbook.errors import Diagnostic, OffbookError
from offbook.files import read_text
from offbook.hearing.teach.examples import EXAMPLES
from offbook.loading import load, quietly
from offbook.locks import locked
from offbook.rules.compiler import reader
from offbook.story.built import BuiltStory


def built_with(
    source: Source, texts: Mapping[str, str], learned: BuiltStory | None
) -> BuiltStory | None:
    """Build a story with some files replaced, or raise for its mistakes.

    `learned` stands for its logs. Without that its roles are not known, so only its rules and
    settings are read, and there is no story.
    """
    with mirrored(source, texts) as root:
        if source.log_names() and not learned:
            rules_compiler(root, settings_with_cast(root))({})
            return None
        return built_at(source, root, learned, quietly)


def built_at(
    source: Source, root: Path, learned: BuiltStory | None, progress: Progress
) -> BuiltStory:
    if source.single:
        return load(root / source.single, progress=progress).built
    return build_folder(root, False, progress, learned)


def forget_mirror(source: Source) -> None:
    """Remove what checking a story's edits left in the cache."""
    for climb in range(len(source.root.parts)):
        cache.forget(_mirror_of(source, climb) / EXAMPLES)


@contextmanager
def in_place(source: Source) -> Iterator[Path]:
    """Around a build in the story's own folder: refuse one that would read what it may not."""
    with _named_within(source.root):
        needed(source, {})
        yield source.root


@contextmanager
def mirrored(source: Source, texts: Mapping[str, str]) -> Iterator[Path]:
    """Yield a passing copy of the story. Its logs are empty: it only matters that they exist."""
    with _named_within(source.root):
        files = {
            name: texts[name].encode() if name in texts else (source.root / name).read_bytes()
            for name in needed(source, texts)
        }
    files |= dict.fromkeys(source.log_names(), b"")
    root = _mirror_of(source, max((Path(name).parts.count("..") for name in files), default=0))
    source.shelf.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(source.shelf):  # the studio and an editor may both be open
        shutil.rmtree(source.shelf / "mirror", ignore_errors=True)
        root.mkdir(parents=True, exist_ok=True)
        try:
            for name, content in files.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(content)
            with _named_within(root):
                yield root
        finally:
            shutil.rmtree(source.shelf / "mirror", ignore_errors=True)


def needed(source: Source, texts: Mapping[str, str]) -> list[str]:
    """Return the names of the story's text files, and of those that its rules include."""
    source.refuse_links()
    names = list(dict.fromkeys([*source.names(), *texts]))
    rules = [name for name in names if name.lower().endswith(".rules")]
    for name in rules:  # which grows
        text = texts[name] if name in texts else read_text(source.root / name)
        for target in _included(source, name, text):
            rules += [] if target in rules else [target]
    return list(dict.fromkeys([*names, *rules]))


def _mirror_of(source: Source, climb: int = 0) -> Path:
    """Always the same place, since parses are cached by path. An include may `climb` out of it."""
    above = [*["_"] * climb, *source.root.parts[1:-1]][-climb:] if climb else []
    return source.shelf.joinpath("mirror", *above, source.root.name or "story")


def _included(source: Source, name: str, text: str) -> Iterator[str]:
    forms = reader.read_forms(reader.Source(name, text))
    inner = [item for form in forms if form.head == "defbeat" for item in form.items]
    for form in (form for form in forms + inner if form.head == "include"):
        wanted, _ = form.named('(include "drinks.rules")')
        for file in (wanted.text, f"{wanted.text}.rules") if wanted.text.isprintable() else ():
            within = Path(os.path.normpath(Path(name).parent / file))
            leaves = bool(within.anchor) or within.parts[:1] == ("..",)
            is_held = not leaves and source.holds((source.root / name).parent / file)
            if source.is_confined and not is_held:
                cause = "the studio reads nothing outside the story"
                raise wanted.error("outside-story", cause, "Copy the file in beside this one.")
            # A full path leads to the same file from the copy. pathlib raises on long names.
            if not within.anchor and os.path.isfile(source.root / within):  # noqa: PTH113
                yield within.as_posix()


@contextmanager
def _named_within(root: Path) -> Iterator[None]:
    """Name the file of each mistake as the editor does."""

    def named(fault: Diagnostic) -> Diagnostic:
        if not fault.place or not (path := Path(fault.place.file)).is_relative_to(root):
            return fault
        place = replace(fault.place, file=path.relative_to(root).as_posix())
        return replace(fault, place=place if path != root else None)

    try:
        yield
    except OffbookError as error:
        first, *others = map(named, error.diagnostics)
        renamed = OffbookError(first.code, first.cause, first.repair, first.place)
        renamed.others = others
        raise renamed from None

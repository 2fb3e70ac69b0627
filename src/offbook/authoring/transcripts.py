"""Transcripts: what was typed and what came of it, kept in a story's tests/ to be played again."""

import re
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from offbook.authoring.screenplay import screenplay
from offbook.authoring.typed import play_typed
from offbook.errors import OffbookError, Place
from offbook.files import read_text
from offbook.story.story import Story

SUFFIX = ".transcript"

_SETTING = re.compile(r"(seed|as):\s*(.*)", re.I)
_PLAIN = str.maketrans("‘’“”\xa0", "''\"\" ") | {ord("…"): "..."}


class Transcript(Struct, frozen=True):
    seed: int = 0
    role: str = ""
    lines: tuple[str, ...] = ()  # the player's start with ">", and comments with "//"

    def __str__(self) -> str:
        settings = [f"seed: {self.seed}", *([f"as: {self.role}"] if self.role else [])]
        return "\n".join([*settings, *self.lines]) + "\n"


def read_transcript(path: Path) -> Transcript:
    settings: dict[str, str] = {}
    lines: list[str] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if (setting := _SETTING.fullmatch(line.strip())) and not _shown(lines):
            if setting[1].lower() == "seed" and not re.fullmatch(r"-?[0-9]{1,18}", setting[2]):
                cause, place = "the seed is not a whole number", Place(str(path), number)
                raise OffbookError("bad-transcript", cause, "Write it like: seed: 7", place)
            settings[setting[1].lower()] = setting[2]
        elif line.strip():
            lines.append(line.rstrip())
    return Transcript(int(settings.get("seed", 0)), settings.get("as", ""), tuple(lines))


def replay(story: Story, transcript: Transcript, resuming: bool = False) -> Transcript:
    """Return what the typed lines give now. With `resuming`, each turn starts from a save."""
    scene = story.start(transcript.role or None, transcript.seed)
    turn = scene.opening
    lines: list[str] = []
    shown = [*map(str, screenplay(story, scene.player, turn))]
    for line in transcript.lines:
        if line.startswith("//"):
            lines += shown if _shown(lines) else ()
            shown = [] if _shown(lines) else shown
            lines.append(line)
        elif line.startswith(">"):
            lines += [*shown, line]
            if resuming:
                scene = story.resume(scene.save())
            try:
                turn = play_typed(scene, line[1:], turn)
                shown = [*map(str, screenplay(story, scene.player, turn))]
            except OffbookError as error:
                shown = [f"error: {error.diagnostic.cause}"]
    return replace(
        transcript, lines=tuple("\n".join([*lines, *shown]).split("\n")) if lines or shown else ()
    )


def differences(story: Story, transcript: Transcript) -> list[str]:
    """Return a diff from the transcript to what plays now, straight through or through saves."""
    for resuming, label in ((False, "now"), (True, "now, saved and resumed at every turn")):
        played = replay(story, transcript, resuming)
        before, after = _shown(transcript.lines), _shown(played.lines)
        if before != after:
            return list(_tidy(unified_diff(before, after, "expected", label, lineterm="")))
    return []


def _shown(lines: Iterable[str]) -> list[str]:
    return [line.translate(_PLAIN).rstrip() for line in lines if not line.startswith("//")]


def _tidy(diff: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(diff):
        yield line if number < 2 else "  ⋮" if line.startswith("@@") else f"{line[0]} {line[1:]}"

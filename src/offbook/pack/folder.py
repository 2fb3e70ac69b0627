"""Making the folder that a game ships."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from offbook.errors import OffbookError, Place, missing_extra
from offbook.pack.player import CONTENTS, STORY
from offbook.story.story import Story

PROGRAM = "offbook"
NOTICES = "LICENSES.txt"

_OURS = (PROGRAM, f"{PROGRAM}.exe", CONTENTS, NOTICES)
_SPEC = Path(__file__).with_name("player.spec")


def pack(story: Story, folder: Path, progress: Callable[[str], None] = lambda _: None) -> Path:
    """Write a program that plays the story, and return its path.

    The folder is new, empty or an earlier pack. Only what packing put there is replaced, and only
    once the new program has been seen to play.
    """
    with missing_extra("pack"):
        import_module("PyInstaller")
    if story.settings.judge:
        cause = "a packed program cannot hold the judge"
        raise OffbookError("no-judge", cause, "Take judge = true out of offbook.toml to pack it.")
    folder = folder.resolve()
    try:
        _check_replaceable(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent, prefix=".offbook-") as work:
            progress("Freezing the playing code")
            made = _freeze(Path(work), story.built.encoder is not None)
            story.write(made / CONTENTS / STORY)
            progress("Trying the program")
            program = made / (_OURS[1] if sys.platform == "win32" else PROGRAM)
            _run([program], "the packed program does not play", input=b'{"say": "hello"}\n')
            _replace(folder, made, Path(work))
    except OSError as error:
        cause = f"cannot write the folder: {error.strerror}"
        repair = "Check the path, its permissions and the free space. Close any game that uses it."
        raise OffbookError("unwritable", cause, repair, Place(str(folder))) from None
    return folder / program.name


def _check_replaceable(folder: Path) -> None:
    if not folder.exists() or (folder / CONTENTS / STORY).is_file():
        return
    # A file manager's or version control's hidden file does not make a folder someone's work.
    if not folder.is_dir() or any(not each.name.startswith(".") for each in folder.iterdir()):
        cause = "this exists, and is neither an empty folder nor an earlier pack"
        raise OffbookError("would-overwrite", cause, "Name a new folder.", Place(str(folder)))


def _freeze(work: Path, with_encoder: bool) -> Path:
    command = [
        sys.executable,
        "-P",
        "-m",
        "PyInstaller",
        "--log-level=ERROR",
        shutil.copy(_SPEC, work),
    ]
    command += ["--", "--encoder"] if with_encoder else []
    environment = os.environ | {"PYINSTALLER_CONFIG_DIR": str(work)}
    _run(command, "PyInstaller failed", cwd=work, env=environment)
    return work / "dist" / PROGRAM


def _run(command: list[str | Path], cause: str, **options: Any) -> None:
    done = subprocess.run(command, capture_output=True, check=False, **options)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines()[-8:]
        repair = "Pack in a fresh virtual environment of a Python from python.org or uv."
        raise OffbookError("pack-failed", "\n  ".join([f"{cause}:", *said]), repair)


def _replace(folder: Path, made: Path, aside: Path) -> None:
    """Swap the new entries in. If any move fails, or on Ctrl-C, the earlier ones are undone."""
    folder.mkdir(exist_ok=True)
    moves = [(folder / name, aside / name) for name in _OURS if (folder / name).exists()]
    moves += [(each, folder / each.name) for each in made.iterdir()]
    with ExitStack() as undo:
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()

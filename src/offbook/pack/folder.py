"""Making the folder that a game ships."""

import filecmp
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

from offbook.errors import OffbookError, Place, missing_extra
from offbook.pack import desktop
from offbook.pack.notices import NOTICES
from offbook.pack.player import CONTENTS, STORY
from offbook.pack.targets import PROGRAM, TARGETS, Target, host
from offbook.pack.tools import run
from offbook.pack.web import site
from offbook.scratch import move, scratch_folder
from offbook.story.story import Story

Progress = Callable[[str], None]

_OURS = (PROGRAM, f"{PROGRAM}.exe", CONTENTS, NOTICES)
_SPEC = Path(__file__).with_name("player.spec")
_AFRESH = "Pack in a fresh virtual environment of a Python from python.org or uv."


def pack(story: Story, folder: Path, progress: Progress = lambda _: None) -> Path:
    """Freeze this machine's Python into a program that plays the story, and return its path.

    The folder is new, empty or an earlier pack. Only what packing put there is replaced, and only
    once the new program has been seen to play.
    """
    with missing_extra("pack"):
        import_module("PyInstaller")
    with _working_on(story, folder := folder.resolve()) as work:
        progress("Freezing the playing code")
        made = _freeze(work, story.built.encoder is not None)
        story.write(made / CONTENTS / STORY)
        program = made / (_OURS[1] if sys.platform == "win32" else PROGRAM)
        _try(program, progress)
        _replace(folder, made, work)
    return folder / program.name


def pack_for(
    story: Story, folder: Path, target: Target, progress: Progress = lambda _: None
) -> Path:
    """The same for any target, in a folder of the target's name within `folder`.

    It is tried first only if this machine can run it.
    """
    with missing_extra("pack"):
        import_module("rattler")
        import_module("pip")
    with _working_on(story, folder := (folder / target.name).resolve()) as work:
        progress(f"Packing for {target.name}")
        (made := work / "made").mkdir()
        (site if target.system == "web" else desktop).assemble(story, target, made, work)
        if target == host():
            _try(made / target.program, progress)
        _replace(folder, made, work)
    return folder / target.program


def out_of_step(folder: Path, new: Path) -> list[Path]:
    """Return the desktop packs in a folder whose story differs from that of the pack `new`."""
    packs = [folder, *(folder / target.name for target in TARGETS)]
    stories = [story for each in packs if (story := each / CONTENTS / STORY).is_file()]
    if not (latest := new / CONTENTS / STORY).is_file():
        return []
    return [each.parents[1] for each in stories if not filecmp.cmp(each, latest, shallow=False)]


@contextmanager
def _working_on(story: Story, folder: Path) -> Iterator[Path]:
    """Yield a scratch folder beside one that may be packed into."""
    if story.settings.judge:
        cause = "a packed program cannot hold the judge"
        raise OffbookError("no-judge", cause, "Take judge = true out of offbook.toml to pack it.")
    try:
        _check_replaceable(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent) as work:
            yield work
    except OSError as error:
        cause = f"cannot write the folder: {error.strerror or error}"
        repair = "Check the path, its permissions and the free space. Close any game that uses it."
        raise OffbookError("unwritable", cause, repair, Place(str(folder))) from None


def _check_replaceable(folder: Path) -> None:
    packs = [folder, *(folder / target.name for target in TARGETS)]
    stories = [each / inner / STORY for each in packs for inner in (CONTENTS, site.ENGINE)]
    if not folder.exists() or any(each.is_file() for each in stories):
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
    run(command, "PyInstaller failed", _AFRESH, cwd=work, env=environment)
    return work / "dist" / PROGRAM


def _try(program: Path, progress: Progress) -> None:
    progress("Trying the program")
    run([program], "the packed program does not play", _AFRESH, input=b'{"say": "hello"}\n')


def _replace(folder: Path, made: Path, aside: Path) -> None:
    """Swap the new entries in. If any move fails, or on Ctrl-C, the earlier ones are undone."""
    folder.mkdir(exist_ok=True)
    names = sorted({*_OURS, *(each.name for each in made.iterdir())})
    moves = [(folder / name, aside / name) for name in names if (folder / name).exists()]
    moves += [(each, folder / each.name) for each in made.iterdir()]
    with ExitStack() as undo:
        for source, target in moves:
            move(source, target)
            undo.callback(move, target, source)
        undo.pop_all()

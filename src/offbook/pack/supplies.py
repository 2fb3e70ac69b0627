"""Other systems' Pythons and libraries. Each is fetched once, and then kept in the cache.

They come through rattler, pip and npm, which check what they fetch, and can use a studio's mirrors.
"""

import os
import shutil
import sys
import tarfile
from collections.abc import Callable, Sequence
from hashlib import blake2b
from pathlib import Path
from zipfile import ZipFile

from offbook import conda
from offbook.errors import OffbookError
from offbook.files import cache_folder
from offbook.pack.targets import Target, host
from offbook.pack.tools import run
from offbook.scratch import move, scratch_folder

LICENCES = "licences"  # the folder in which a Python has the terms of each of its packages

_OLDEST = {
    "windows": {"__win": "10"},
    "macos": {"__unix": "0", "__osx": "13"},
    "linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"},
}
_WITH_PYTHON = ("libpython", "libzlib", "vc14_runtime")
_BULK = shutil.ignore_patterns(
    *("info", "include", "share", "test", "idlelib", "ensurepip", "__pycache__", "config-3.*"),
    *("*.pdb", "*.a"),
)


def python(target: Target, version: str) -> Path:
    """Return a folder with conda-forge's Python for a desktop."""
    spec = f"python {version}.* *_cp{version.replace('.', '')}"

    def fill(folder: Path, work: Path) -> None:
        (folder / LICENCES).mkdir()
        for name, release in _from_conda(target, spec, work, _WITH_PYTHON).items():
            shutil.copytree(work / name, folder, symlinks=True, ignore=_BULK, dirs_exist_ok=True)
            for terms in (work / name / "info" / "licenses").iterdir():
                if terms.suffix.lower() in ("", ".txt"):
                    shutil.copyfile(terms, folder / LICENCES / f"{name} {release}")

    return _kept(f"python-{version}-{target.name}", [spec, *_WITH_PYTHON], fill)


def interpreter(version: str) -> Path:
    """Return a Python that runs on this machine."""
    here = host()
    name = "python.exe" if here.system == "windows" else f"bin/python{version}"
    return python(here, version) / name


def wheels(target: Target, requirements: Sequence[str]) -> list[Path]:
    """Return a folder for each requirement, with its wheel unpacked."""
    return [_wheel(target, each) for each in requirements]


def _wheel(target: Target, requirement: str) -> Path:
    options = [f"--platform={tag}" for tag in target.tags]
    options += [f"--python-version={target.python}", "--only-binary=:all:", "--no-deps"]

    def fill(folder: Path, work: Path) -> None:
        run(
            [sys.executable, "-P", "-m", "pip", "download", *options, "--dest", work, requirement],
            f"cannot download {requirement}",
            "Check the network, or set PIP_INDEX_URL to your mirror of PyPI.",
        )
        with ZipFile(next(work.glob("*.whl"))) as wheel:
            wheel.extractall(folder)

    return _kept(f"{requirement.replace('==', '-')}-{target.name}", options, fill)


def from_npm(name: str, version: str, files: Sequence[str]) -> list[Path]:
    """Return some files of an npm package."""

    def fill(folder: Path, work: Path) -> None:
        if not (npm := shutil.which("npm")):
            cause = "packing for the web fetches Pyodide with npm, which is not installed"
            raise OffbookError("pack-failed", cause, "Install Node.js, which comes with npm.")
        run(
            [npm, "pack", "--ignore-scripts", "--loglevel=error", f"{name}@{version}"],
            f"cannot download {name}",
            "Check the network, or set NPM_CONFIG_REGISTRY to your mirror of npm.",
            cwd=work,
        )
        with tarfile.open(next(work.glob("*.tgz"))) as package:
            for member in package:
                if member.name.removeprefix("package/") in files:
                    content = package.extractfile(member)
                    assert content
                    (folder / Path(member.name).name).write_bytes(content.read())

    folder = _kept(f"{name}-{version}", files, fill)
    return [folder / Path(each).name for each in files]


def _from_conda(target: Target, spec: str, into: Path, also: Sequence[str]) -> dict[str, str]:
    try:
        return conda.fetch(target.conda, [spec], into, also, _OLDEST[target.system])
    except conda.NotFetched as error:
        cause = f"cannot download Python for {target.name}: {error}"
        repair = f"Check the network, or set {conda.MIRROR} to your mirror of conda-forge."
        raise OffbookError("pack-failed", cause, repair) from None


def _kept(name: str, recipe: Sequence[str], fill: Callable[[Path, Path], None]) -> Path:
    """Return a folder of the cache. It has its name only once `fill` has finished."""
    mark = blake2b(os.fsencode("\n".join(recipe)), digest_size=3).hexdigest()
    folder = cache_folder() / "pack" / f"{name}-{mark}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent) as scratch:
            (made := scratch / "made").mkdir()
            (work := scratch / "work").mkdir()
            fill(made, work)
            if not folder.exists():  # another process may have been quicker
                move(made, folder)
    return folder

"""What goes into the packed program. This runs inside PyInstaller, from player.spec."""

import sys
from importlib.metadata import distribution, packages_distributions
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ  # type: ignore[import-untyped]
from PyInstaller.building.build_main import Analysis  # type: ignore[import-untyped]

from offbook.pack import player
from offbook.pack.contents import DATA, PACKAGE, unplayed
from offbook.pack.notices import NOTICES, frozen_runtime, notices
from offbook.pack.targets import PROGRAM

_PLAYING = {"offbook", "msgspec", "numpy", "regex"}
_ENCODER = {"onnxruntime"}

# Imported only by code that play never reaches, or with a fallback. Many would bring a library
# of the packing machine, with its licence: readline's is the GPL.
_UNUSED = """
    _ssl ssl _bz2 bz2 _lzma lzma _zstd _uuid readline curses sqlite3 dbm tkinter
    asyncio multiprocessing concurrent socket http email xml xmlrpc ftplib urllib.request
    pydoc pydoc_data doctest unittest pdb distutils sysconfig tarfile webbrowser
    numpy.testing numpy.f2py numpy.distutils
""".split()  # noqa: SIM905

# Every Linux has these, as the manylinux standard requires, and a copy would bring the GPL.
_OF_THE_SYSTEM = ("libgcc_s.so", "libstdc++.so", "libz.so")


def freeze(with_encoder: bool) -> None:
    """Write the program, all but its story, in PyInstaller's output folder."""
    wanted = _PLAYING | (_ENCODER if with_encoder else set())
    # Libraries try importing whatever else is installed, and PyInstaller would follow them.
    others = packages_distributions().keys() - wanted - sys.stdlib_module_names
    is_linux = sys.platform == "linux"
    unused = [*_UNUSED, *unplayed(), *(["ctypes", "_ctypes"] if is_linux else [])]
    if find_spec("_sha2") or find_spec("_sha256"):  # some builds of Python have only OpenSSL's
        unused.append("_hashlib")
    found = Analysis(
        [player.__file__],
        datas=[(str(PACKAGE / each), f"offbook/{each.rpartition('/')[0]}") for each in DATA],
        hiddenimports=["secrets"],  # by the compiled code of numpy.random
        excludes=[*sorted(others), *unused],
    )
    files = [*found.binaries, *found.datas]
    if is_linux:
        files = [each for each in files if _is_needed_on_linux(*each)]
    program = EXE(
        PYZ(found.pure),
        found.scripts,
        name=PROGRAM,
        exclude_binaries=True,
        contents_directory=player.CONTENTS,
        hide_console="hide-early",  # for games on Windows that cannot ask for no window
    )
    folder = Path(COLLECT(program, files, name=PROGRAM).name)
    binaries = [Path(source) for _, source, kind in found.binaries if kind != "SYMLINK"]
    kept = {Path(name).name for name, _, _ in files}
    installed = [distribution(name) for name in sorted(wanted - {"offbook"})]
    runtime = frozen_runtime([each for each in binaries if each.name in kept], installed)
    (folder / NOTICES).write_text(notices(installed, runtime, with_encoder), encoding="utf-8")


def _is_needed_on_linux(name: str, source: str, kind: str) -> bool:
    # Wheels find their libraries without links, which zips and game engines turn into copies.
    if kind == "SYMLINK":
        return False
    if name.startswith(_OF_THE_SYSTEM):
        return not source.startswith(("/lib", "/usr/lib"))
    return "libonnxruntime.so" not in name  # for C programs: the Python module has its own copy

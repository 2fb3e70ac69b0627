"""Laying out Python code for another system: the parts that play, compiled for its Python."""

import shutil
from collections.abc import Iterable
from importlib.metadata import Distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from offbook.pack import supplies
from offbook.pack.contents import PACKAGE, playing_files
from offbook.pack.tools import run

# Parts of the standard library that play never reaches.
UNUSED = """
    __phello__ _pyrepl _pydatetime.py _test* curses dbm doctest.py
    ensurepip idlelib imaplib.py lib-dynload mailbox.py multiprocessing pdb.py pickletools.py
    pydoc.py pydoc_data site-packages sqlite3 test tkinter turtle.py turtledemo unittest venv
    wsgiref xmlrpc
""".split()  # noqa: SIM905
_NOT_OF_WHEELS = shutil.ignore_patterns(
    *("*.dist-info", "*.data", "*.pyi", "*.typed", "*.pxd", "*.a", "*.lib", "*.md", "*.txt"),
    *("tests", "test_*", "include", "_examples", "_pyinstaller", "f2py", "distutils", "testing"),
    *("_simd.*", "_*_tests.*[!y]", "_operand_flag_tests.*"),
    *("backend", "datasets", "quantization", "tools", "transformers"),  # ONNX Runtime's
    *("libonnxruntime.*", "onnxruntime.dll"),  # for C programs: the Python module has its own copy
)
# A file's name in a traceback is its path from the folder, and so says nothing of this machine.
_COMPILE = """
import importlib.util, marshal, os
for folder, _, names in os.walk("."):
    for path in (os.path.join(folder, name)[2:] for name in names if name.endswith(".py")):
        with open(path, "rb") as source, open(path + "c", "wb") as compiled:
            code = compile(source.read(), path.replace(os.sep, "/"), "exec", dont_inherit=True)
            compiled.write(importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
        os.remove(path)
"""


def install(wheels: Iterable[Path], entry: str, folder: Path, python: str) -> list[Distribution]:
    """Put libraries in a folder, with as much of Offbook as the module `entry` needs."""
    installed: list[Distribution] = []
    for wheel in wheels:
        shutil.copytree(wheel, folder, ignore=_NOT_OF_WHEELS, dirs_exist_ok=True)
        installed.append(Distribution.at(next(wheel.glob("*.dist-info"))))
    for source in playing_files(entry):
        copy = folder / source.relative_to(PACKAGE.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    compile_sources(folder, python)
    return installed


def compile_sources(folder: Path, python: str) -> None:
    """Replace a folder's sources with bytecode, which is the same for every system."""
    run(
        [supplies.interpreter(python), "-I", "-S", "-B", "-c", _COMPILE],
        f"Python {python} could not compile the code",
        "Delete the folder named pack in Offbook's cache, and try again.",
        cwd=folder,
    )


def write_zip(folder: Path, archive: Path) -> None:
    """The same files always give the same bytes, so that a game's patch leaves them out."""
    names = sorted(x.relative_to(folder).as_posix() for x in folder.rglob("*") if x.is_file())
    with ZipFile(archive, "w") as written:
        for name in names:
            written.writestr(ZipInfo(name), (folder / name).read_bytes(), ZIP_DEFLATED)

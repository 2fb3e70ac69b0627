"""A pack for Windows, macOS or Linux: that system's own Python, and a launcher."""

import shutil
import struct
from pathlib import Path

from offbook.pack import libraries, player, supplies
from offbook.pack.notices import NOTICES, notices
from offbook.pack.targets import BINARIES, Target
from offbook.story.story import Story

# The compiled parts of the standard library that are kept. Windows has most in the interpreter.
_MODULES = """
    _bisect _blake2 _contextvars _csv _datetime _heapq _json _md5 _opcode _pickle
    _posixsubprocess _queue _random _sha1 _sha2 _sha3 _statistics _struct array binascii cmath fcntl
    grp math mmap resource select unicodedata zlib
""".split()  # noqa: SIM905
# These need compiled parts that are not kept, or serve only the network.
_UNUSED_HERE = """
    asyncio concurrent ctypes email ftplib.py http poplib.py smtplib.py socket*.py ssl.py xml
""".split()  # noqa: SIM905
_VISUAL_C = ("vcruntime140.dll", "vcruntime140_1.dll", "msvcp140.dll", "msvcp140_1.dll")


def assemble(story: Story, target: Target, folder: Path, work: Path) -> None:
    """Write the pack into an empty folder."""
    with_encoder = story.built.encoder is not None
    python = supplies.python(target, target.python)
    wheels = supplies.wheels(target, target.wheels(with_encoder))
    home = folder / player.CONTENTS
    standard = "Lib" if target.system == "windows" else f"lib/python{target.python}"

    installed = libraries.install(wheels, player.__name__, home / standard, target.python)
    for name, source in _binaries(target, python, standard).items():
        (home / name).parent.mkdir(exist_ok=True)
        content = source.read_bytes()
        (home / name).write_bytes(_stripped(content) if target.system == "linux" else content)
    unused = shutil.ignore_patterns(*libraries.UNUSED, *_UNUSED_HERE)
    sources = shutil.copytree(python / standard, work / "standard", ignore=unused)
    libraries.compile_sources(sources, target.python)
    archive = (home / standard).with_name(f"python{target.python.replace('.', '')}.zip")
    libraries.write_zip(sources, archive)

    story.write(home / player.STORY)
    shutil.copyfile(BINARIES / target.name, folder / target.program)
    (folder / target.program).chmod(0o755)
    terms = sorted((python / supplies.LICENCES).iterdir())
    runtime = {x.name: x.read_text("utf-8", "replace") for x in terms if "libpython" not in x.name}
    (folder / NOTICES).write_text(notices(installed, runtime, with_encoder), encoding="utf-8")


def _binaries(target: Target, python: Path, standard: str) -> dict[str, Path]:
    """Return Python's compiled files, by their places in the pack. None is a link."""
    modules = python / ("DLLs" if target.system == "windows" else f"{standard}/lib-dynload")
    kept = [each for each in modules.iterdir() if each.name.partition(".")[0] in _MODULES]
    found = {each.relative_to(python).as_posix(): each for each in [*kept, python / target.library]}
    if target.system == "windows":
        found |= {name: python / name for name in ("python3.dll", *_VISUAL_C)}
        return found | {"zlib.dll": python / "Library/bin/zlib.dll"}
    zlib = next(each for each in python.glob("lib/libz.*") if not each.is_symlink())
    return found | {"lib/libz.1.dylib" if target.system == "macos" else "lib/libz.so.1": zlib}


def _stripped(elf: bytes) -> bytes:
    """Return only what the loader reads of a 64-bit library. The rest is for debuggers.

    That is four fifths of conda-forge's Python, and other systems have no `strip` for Linux.
    """
    (table,), (size, count) = struct.unpack_from("<Q", elf, 32), struct.unpack_from("<HH", elf, 54)
    segments = [struct.unpack_from("<8xQ16xQ", elf, table + size * n) for n in range(count)]
    kept = bytearray(max(start + length for start, length in segments))
    for start, length in [(0, table + size * count), *segments]:
        kept[start : start + length] = elf[start : start + length]
    kept[40:48], kept[60:64] = bytes(8), bytes(4)  # it now has no table of sections
    return bytes(kept)

"""The licence notices that a packed program owes."""

import platform
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from offbook.words.hub import ENCODER

_PACKAGE = Path(__file__).parents[1]
_TEXTS = _PACKAGE / "pack" / "licences"
_NOTICE_NAMES = ("license", "licence", "copying", "notice", "thirdpartynotices")
# Libraries that builds of Python link to, whose terms are among those of Python's manual.
_INCORPORATED = ("libcrypto", "libexpat", "libffi", "ffi", "libmpdec", "libz.", "zlib")
_MICROSOFTS = ("vcruntime", "msvcp", "ucrtbase", "api-ms-win")
_APACHE = "Under the Apache License 2.0, whose text is below."

NOTICES = "LICENSES.txt"
UNKNOWN = "Libraries whose terms were not found"


def notices(installed: list[Distribution], runtime: dict[str, str], with_encoder: bool) -> str:
    """Return the notices for Offbook with these libraries, on a Python with these sections."""
    packages = [distribution("offbook"), *installed]
    sections = {f"{each.name} {each.version}": _terms(each) for each in packages}
    sections["WordNet 3.0"] = _read(_PACKAGE / "words" / "data" / "LICENSE")
    if with_encoder:
        sections[f"The sentence encoder {ENCODER.name}"] = (
            f"A quantised copy of all-MiniLM-L6-v2, by Sentence Transformers. {_APACHE}"
        )
    sections |= runtime
    sections["Software in Python"] = licence("python-incorporated")
    sections["Apache License 2.0"] = licence("Apache-2.0")
    rule = "=" * 80
    return "\n\n".join(
        [
            "This program holds the following. Distribute this file with it.",
            "\n".join(f"- {title}" for title in sections),
            *(f"{rule}\n{title}\n{rule}\n\n{text.strip()}" for title, text in sections.items()),
            "",
        ]
    )


def frozen_runtime(binaries: list[Path], installed: list[Distribution]) -> dict[str, str]:
    """Return the sections for this machine's Python, as PyInstaller freezes it."""
    return {
        f"Python {platform.python_version()}": pythons_terms(),
        "PyInstaller": (
            "Copyright the PyInstaller Development Team. Its bootloader may be distributed in any "
            f"program without restriction.\nIts run-time hooks: {_APACHE}"
        ),
        **_copied(binaries, installed),
    }


def licence(name: str) -> str:
    return _read(_TEXTS / f"{name}.txt")


def _is_pythons(binary: Path) -> bool:
    """Whether a compiled file is the interpreter, or a module of its standard library."""
    is_module = binary.parent.name in ("lib-dynload", "DLLs") and binary.suffix != ".dll"
    return is_module or binary.name.casefold().removeprefix("lib").startswith("python")


def _copied(binaries: list[Path], installed: list[Distribution]) -> dict[str, str]:
    """Return sections for the libraries that came from neither Python nor a package."""
    packaged = {file.name for each in installed for file in each.files or ()}
    names = {each.name for each in binaries if not _is_pythons(each)} - packaged
    names = {name for name in names if not name.casefold().startswith(_INCORPORATED)}
    microsofts = {name for name in names if name.casefold().startswith(_MICROSOFTS)}
    groups = {
        "Microsoft's C runtime, which is Distributable Code of Visual Studio": microsofts,
        UNKNOWN: names - microsofts,
    }
    return {title: "\n".join(sorted(group)) for title, group in groups.items() if group}


def _terms(package: Distribution) -> str:
    """Return every notice that a package ships, with the components that it lists."""
    files = sorted(package.files or ())
    texts = [
        _read(Path(file.locate()))
        for file in files
        if file.name.casefold().startswith(_NOTICE_NAMES)
        # Offbook's WordNet has a section of its own.
        and file.parts[0] != "offbook"
    ]
    stated = package.metadata.get_all("Classifier", [])
    texts = texts or [each for each in stated if each.startswith("License")]
    return "\n\n".join(dict.fromkeys(texts))


def pythons_terms() -> str:
    """The licence is in the standard library's folder, or on Windows, the one above."""
    library = Path(sysconfig.get_path("stdlib"))
    return _read(
        library.parent / "LICENSE.txt" if library.name == "Lib" else library / "LICENSE.txt"
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")

"""The licence notices that a packed program owes."""

import platform
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

import msgspec

from offbook.words.hub import ENCODER

_PACKAGE = Path(__file__).parents[1]
_TEXTS = _PACKAGE / "pack" / "licences"
_NOTICE_NAMES = ("license", "licence", "copying", "notice", "thirdpartynotices")
# Libraries that builds of Python link to, whose terms are among those of Python's manual.
_INCORPORATED = ("libcrypto", "libexpat", "libffi", "ffi", "libmpdec", "libz.", "zlib")
_MICROSOFTS = ("vcruntime", "msvcp", "ucrtbase", "api-ms-win")
_APACHE = "Under the Apache License 2.0, whose text is below."

UNKNOWN = "Libraries whose terms were not found"


def notices(packages: list[str], binaries: list[Path], with_encoder: bool) -> str:
    """Return the notices for a program of these Python packages and these compiled files."""
    installed = [distribution(name) for name in packages]
    sections = {f"{each.name} {each.version}": _terms(each) for each in installed}
    sections["WordNet 3.0"] = _read(_PACKAGE / "words" / "data" / "LICENSE")
    if with_encoder:
        sections[f"The sentence encoder {ENCODER.name}"] = (
            f"A quantised copy of all-MiniLM-L6-v2, by Sentence Transformers. {_APACHE}"
        )
    sections[f"Python {platform.python_version()}"] = _pythons_terms()
    sections["Software in Python"] = _read(_TEXTS / "python-incorporated.txt")
    sections["PyInstaller"] = (
        "Copyright the PyInstaller Development Team. Its bootloader may be distributed in any "
        f"program without restriction.\nIts run-time hooks: {_APACHE}"
    )
    sections["Apache License 2.0"] = _read(_TEXTS / "Apache-2.0.txt")
    sections |= _copied(binaries, installed)
    rule = "=" * 80
    return "\n\n".join(
        [
            "This program holds the following. Distribute this file with it.",
            "\n".join(f"- {title}" for title in sections),
            *(f"{rule}\n{title}\n{rule}\n\n{text.strip()}" for title, text in sections.items()),
            "",
        ]
    )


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
    if package.name == "tokenizers":  # its wheel has no notice, but lists what it is built from
        texts += [f"By Hugging Face. {_APACHE} It is built from:"]
        lists = [Path(file.locate()) for file in files if file.name.endswith(".cyclonedx.json")]
        texts += ["\n".join(_components(each)) for each in lists]
    return "\n\n".join(dict.fromkeys(texts))


def _components(path: Path) -> Iterator[str]:
    for part in msgspec.json.decode(path.read_bytes())["components"]:
        terms = " ".join(each.get("expression", "") for each in part.get("licenses", ()))
        yield f"{part['name']} {part['version']}: {terms}. {part.get('author', '')}".rstrip()


def _pythons_terms() -> str:
    """The licence is in the standard library's folder, or on Windows, the one above."""
    library = Path(sysconfig.get_path("stdlib"))
    return _read(
        library.parent / "LICENSE.txt" if library.name == "Lib" else library / "LICENSE.txt"
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")

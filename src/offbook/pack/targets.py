"""What `pack --for` can make, and the versions that go into each."""

import platform
import sys
from pathlib import Path
from typing import Literal, NamedTuple

from offbook.errors import unknown

PROGRAM = "offbook"
BINARIES = Path(__file__).with_name("binaries")  # which scripts/build_binaries.py builds

PYTHON = "3.13"  # of desktops: the last for which ONNX Runtime was built for Intel Macs
WEB_PYTHON = "3.14"  # Pyodide's
PYODIDE = "314.0.8"
ONNXRUNTIME_WEB = "1.31.1"
REGEX = "2027.1.1"  # binaries/regex.wasm is built from this one
_MSGSPEC = "0.23.0"


class Target(NamedTuple):
    system: Literal["windows", "macos", "linux", "web"]
    processor: str = ""
    conda: str = ""  # conda-forge's name for it
    tags: tuple[str, ...] = ()  # the platforms of the wheels that run on its oldest system
    oldest: str = ""

    @property
    def name(self) -> str:
        """Also that of its folder."""
        return f"{self.system}-{self.processor}".rstrip("-")

    @property
    def program(self) -> str:
        return {"windows": f"{PROGRAM}.exe", "web": "index.html"}.get(self.system, PROGRAM)

    @property
    def python(self) -> str:
        return WEB_PYTHON if self.system == "web" else PYTHON

    @property
    def library(self) -> str:
        """The interpreter's file, under `_internal`."""
        if self.system == "windows":
            return f"python{PYTHON.replace('.', '')}.dll"
        return f"lib/libpython{PYTHON}.{'dylib' if self.system == 'macos' else 'so.1.0'}"

    def wheels(self, with_encoder: bool) -> list[str]:
        if self.system == "web":
            return ["numpy==2.6.0", f"msgspec=={_MSGSPEC}"]
        # The last that was built for Intel Macs.
        engine = f"onnxruntime=={'1.23.2' if self.conda == 'osx-64' else '1.32.0'}"
        wheels = ["numpy==2.4.6", f"msgspec=={_MSGSPEC}", f"regex=={REGEX}"]
        return wheels + [engine] * with_encoder


def _manylinux(processor: str) -> tuple[str, ...]:
    return tuple(f"manylinux_2_{minor}_{processor}" for minor in (28, 27, 17))


# The first of each system is the one that its bare name stands for.
TARGETS = (
    Target("windows", "x86_64", "win-64", ("win_amd64",), "Windows 10"),
    Target("macos", "arm64", "osx-arm64", ("macosx_14_0_arm64",), "macOS 14"),
    Target("macos", "x86_64", "osx-64", ("macosx_13_0_x86_64",), "macOS 13.4"),
    Target("linux", "x86_64", "linux-64", _manylinux("x86_64"), "glibc 2.28"),
    Target("linux", "arm64", "linux-aarch64", _manylinux("aarch64"), "glibc 2.28"),
    Target("web", tags=("pyemscripten_2026_0_wasm32",)),
)


def target(name: str) -> Target:
    for each in TARGETS:
        if name.casefold() in (each.name, each.system):
            return each
    raise unknown("target", name, {x for each in TARGETS for x in (each.name, each.system)})


def host() -> Target:
    """Return the target that this machine runs. Windows on Arm runs that of x86-64."""
    if sys.platform == "win32":
        return target("windows")
    processor = platform.machine().replace("aarch64", "arm64")
    return target(f"{sys.platform.replace('darwin', 'macos')}-{processor}")

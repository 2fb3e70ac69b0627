"""Build the files of pack/binaries, so that packing needs no compiler.

Usage: uv run --group binaries python scripts/build_binaries.py

They are the launcher for each desktop, and the C part of `regex` for Pyodide, of which PyPI has no
wheel. Run this after a change to launcher.c, or to a version in pack/targets.py.
"""

import re
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from offbook import conda
from offbook.pack.targets import BINARIES, REGEX, TARGETS, WEB_PYTHON, Target

SYSTEMS = {
    "windows": ["windows-gnu", "-municode", "-Wl,--subsystem,windows"],
    "macos": ["macos.13.0", "-Wl,-headerpad_max_install_names"],  # room for a signature
    "linux": ["linux-gnu.2.28", "-pie", "-fPIE", "-ldl"],
}
# Pyodide's headers are those of Linux, but for the sizes of these.
FOUR_BYTES = "LONG|SIZE_T|VOID_P|UINTPTR_T|PTHREAD_T"


def zig(*arguments: str | Path, folder: Path = BINARIES) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *arguments], cwd=folder, check=True)


def launcher(target: Target, work: Path) -> None:
    system, *flags = SYSTEMS[target.system]
    triple = f"{target.processor.replace('arm64', 'aarch64')}-{system}"
    flags += ["-Os", "-s", "-Wall", "-Werror", f'-DLIBRARY="{target.library}"']
    zig("cc", "-target", triple, *flags, "launcher.c", "-o", work / target.program)
    (BINARIES / target.name).write_bytes((work / target.program).read_bytes())


def regex(work: Path) -> None:
    download = ["download", "--quiet", "--no-deps", "--no-binary=regex", f"regex=={REGEX}"]
    subprocess.run([sys.executable, "-m", "pip", *download], cwd=work, check=True)
    with tarfile.open(next(work.glob("regex-*.tar.gz"))) as source:
        source.extractall(work, filter="data")
    conda.fetch("linux-64", [f"python {WEB_PYTHON}.* *_cp{WEB_PYTHON.replace('.', '')}"], work)
    settings = next(work.glob("python/include/*/pyconfig.h"))
    text = re.sub(rf"((?:SIZEOF|ALIGNOF)_(?:{FOUR_BYTES})) 8", r"\1 4", settings.read_text())
    settings.write_text(re.sub(r"#define HAVE_GCC_(ASM|UINT128)\w+ 1", "", text))
    flags = ["-target", "wasm32-wasi", "-fPIC", "-fvisibility=default", "-O2", "-g0", "-DNDEBUG"]
    objects = []
    for source in sorted(work.glob("regex-*/*/_regex*.c")):
        objects.append(work / f"{source.stem}.o")
        include = f"-I{settings.parent}"
        zig("cc", *flags, include, "-c", source.name, "-o", objects[-1], folder=source.parent)
    flags = ["-shared", "--experimental-pic", "-Bsymbolic", "--unresolved-symbols=import-dynamic"]
    zig("wasm-ld", *flags, "--strip-all", *objects, "-o", work / "regex.wasm")
    (BINARIES / "regex.wasm").write_bytes((work / "regex.wasm").read_bytes())


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for each in TARGETS:
            if each.system != "web":
                launcher(each, Path(folder))
        regex(Path(folder))

"""A pack for the web: files that any static host can serve."""

import json
import shutil
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from zipfile import ZipFile

from msgspec.structs import replace

from offbook.pack import libraries, supplies
from offbook.pack.notices import NOTICES, licence, notices, pythons_terms
from offbook.pack.player import STORY
from offbook.pack.targets import BINARIES, ONNXRUNTIME_WEB, PYODIDE, REGEX, Target, target
from offbook.pack.web import player
from offbook.pack.web.typescript import declarations
from offbook.story.formats.archive import write_story
from offbook.story.story import Story

# Not `_internal`: GitHub Pages and Android's packager leave out folders that start so.
ENGINE = "engine"

_STATIC = Path(__file__).with_name("static")
# Each is served as .js, since some hosts give .mjs a type that browsers will not run.
_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_ONNXRUNTIME = ("dist/ort-wasm-simd-threaded.mjs", "dist/ort-wasm-simd-threaded.wasm")


def assemble(story: Story, web: Target, folder: Path, work: Path) -> None:
    """Write the pack into an empty folder."""
    engine, encoder = folder / ENGINE, story.built.encoder
    lock, standard, *runtime = supplies.from_npm(
        "pyodide", PYODIDE, ["pyodide-lock.json", "python_stdlib.zip", *_PYODIDE]
    )
    if encoder:
        runtime += supplies.from_npm("onnxruntime-web", ONNXRUNTIME_WEB, _ONNXRUNTIME)
    shutil.copytree(_STATIC, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for each in runtime:
        shutil.copyfile(each, engine / each.name.replace(".mjs", ".js"))
    _write_standard_library(standard, engine / "python.zip", web, work)

    # Only the C part of `regex` differs from one system's wheel to the next.
    wheels = supplies.wheels(web, web.wheels(False))
    wheels += supplies.wheels(target("linux"), [f"regex=={REGEX}"])
    installed = libraries.install(wheels, player.__name__, code := work / "code", web.python)
    (native,) = code.glob("regex/_regex.*.so")
    native.unlink()
    shutil.copyfile(BINARIES / "regex.wasm", native.with_name("_regex.so"))
    libraries.write_zip(code, engine / "code.zip")

    # The model has files of its own, which a browser can keep when the story changes.
    write_story(engine / STORY, replace(story.built, encoder=None))
    if encoder:
        (engine / "encoder.onnx").write_bytes(encoder.network.tobytes())
        (engine / "tokenizer.json").write_bytes(encoder.tokenizer.tobytes())
        installed.append(distribution("onnxruntime"))
    sizes = {
        each.name: each.stat().st_size for each in sorted(engine.iterdir()) if each.suffix != ".js"
    }
    pyodide = {"info": json.loads(lock.read_bytes())["info"], "packages": {}}
    _write(engine / "contents.json", json.dumps({"sizes": sizes, "pyodide": pyodide}))

    settings = story.settings
    shown = {"title": settings.title or "Offbook", "description": settings.description}
    page = Template((_STATIC / web.program).read_text("utf-8"))
    values = {name: escape(text) for name, text in shown.items()}
    _write(folder / web.program, page.substitute(values, patience=settings.patience))
    _write(folder / "protocol.d.ts", declarations())
    terms = {
        f"Pyodide {PYODIDE}": licence("pyodide"),
        "Mozilla Public License 2.0": licence("MPL-2.0"),
        f"Python {web.python}": pythons_terms(),
    }
    _write(folder / NOTICES, notices(installed, terms, encoder is not None))


def _write_standard_library(sources: Path, archive: Path, web: Target, work: Path) -> None:
    """Pyodide's own is not compiled, which costs a second at every start."""
    with ZipFile(sources) as whole:
        whole.extractall(work / "whole")
    unused = shutil.ignore_patterns(*libraries.UNUSED)
    folder = shutil.copytree(work / "whole", work / "standard", ignore=unused)
    libraries.compile_sources(folder, web.python)
    libraries.write_zip(folder, archive)


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")

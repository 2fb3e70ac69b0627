"""Finding the English model, and installing it on first use."""

import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from offbook import conda
from offbook.errors import OffbookError, Place, missing_extra
from offbook.files import cache_folder
from offbook.lore.build import transformer
from offbook.scratch import move, scratch_folder

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_trf"
_SMALLER = "en_core_web_md"  # which earlier versions used, so it may be at hand with no network
_PACKAGE = f"spacy-model-{MODEL} 3.8.*"
_BY_HAND = f"install it with `python -m spacy download {MODEL} --no-deps`"


def require_extra() -> None:
    """Refuse to go on unless the libraries that build lore are installed."""
    with missing_extra("lore"):
        for name in ("spacy", "lemminflect", "rattler", "ctranslate2", "tokenizers"):
            if not find_spec(name):  # to import them would slow a build that parses nothing
                raise ModuleNotFoundError(name=name)


@cache
def model_folder() -> Path:
    """Return the model's folder: `OFFBOOK_SPACY_MODEL`, or our own copy of `MODEL`."""
    home = cache_folder() / MODEL
    if chosen := os.environ.get("OFFBOOK_SPACY_MODEL"):
        if not (found := _model_in(Path(chosen))):
            repair = "Point OFFBOOK_SPACY_MODEL at a folder with a config.cfg, or unset it."
            raise OffbookError("no-model", "no spaCy model in this folder", repair, Place(chosen))
        if not transformer.needs_converting(found):
            return found
        return _model_in(home) or _install(home, found)
    try:
        return _model_in(home) or _install(home, _package(MODEL))
    except OffbookError as error:
        if not (smaller := _package(_SMALLER) or _model_in(cache_folder() / _SMALLER)):
            raise
        cause = error.diagnostic.cause
        print(f"Using {_SMALLER}, which gives worse questions: {cause}.", file=sys.stderr)
        return smaller


@cache
def parser() -> "Language":
    """Return the loaded model."""
    import spacy

    folder = model_folder()
    try:
        return transformer.load(folder) if transformer.is_converted(folder) else spacy.load(folder)
    except (OSError, ValueError, RuntimeError) as error:
        cause = f"cannot load the English model: {error}"
        repair = f"Delete the folder and try again, or {_BY_HAND}."
        raise OffbookError("no-model", cause, repair, Place(str(folder))) from None


def _model_in(folder: Path) -> Path | None:
    configs = [*folder.glob("config.cfg"), *sorted(folder.glob("*/config.cfg"))]
    return configs[0].parent if configs else None


def _package(name: str) -> Path | None:
    installed = find_spec(name)
    return _model_in(Path(installed.origin).parent) if installed and installed.origin else None


def _install(home: Path, source: Path | None) -> Path:
    """Make our own copy of the model, from `source` or else from conda-forge."""
    print(f"Installing the English model ({MODEL}), once…", file=sys.stderr)
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(home.parent) as scratch:
            if not source:
                conda.fetch("noarch", [_PACKAGE], scratch)
                source = next(scratch.rglob("config.cfg")).parent
            if transformer.needs_converting(source):
                transformer.convert(source, scratch / "converted")
                source = scratch / "converted"
            if not _model_in(home):  # another build may have finished first
                move(source, home)
    except (conda.NotFetched, OSError, ValueError, KeyError, BadZipFile) as error:
        cause = f"cannot install the English model: {error}"
        repair = (
            f"Check the network, or set {conda.MIRROR} to your mirror of conda-forge, "
            f"or {_BY_HAND}, or set OFFBOOK_SPACY_MODEL to its folder."
        )
        raise OffbookError("no-model", cause, repair) from None
    return home

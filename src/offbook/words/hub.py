"""Getting a model's files, from a folder or from huggingface.co. Playing never does this."""

import os
import sys
import time
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from offbook.errors import OffbookError, Place
from offbook.words.encoder import EncoderFiles, require_runtime

_TRIES = 3
_PATIENCE = 10  # seconds that the hub may take to answer


class Model(NamedTuple):
    job: str  # "encoder" or "judge"
    name: str
    revision: str
    files: tuple[str, ...]

    @property
    def variable(self) -> str:
        """The environment variable that names a folder with its files."""
        return f"OFFBOOK_{self.job.upper()}"

    def error(self, cause: str, place: Place | None = None) -> OffbookError:
        by_hand = (
            f"set {self.variable} to a folder that holds {', '.join(self.files)} of {self.name}"
        )
        repair = (
            f"{by_hand[0].upper()}{by_hand[1:]}." if place else f"Check the network, or {by_hand}."
        )
        if self.job == "judge":
            return OffbookError("no-judge", cause, repair, place)
        return OffbookError("no-encoder", cause, repair, place)


ENCODER = Model(
    "encoder",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("onnx/model_quantized.onnx", "tokenizer.json"),
)


class PlayingByWords(UserWarning):
    """The encoder could not be had, so lines are matched by their words alone."""


def encoder_for(setting: bool | None) -> EncoderFiles | None:
    """Return the encoder that a story's setting asks for. Unset, it will do without if it must."""
    try:
        return None if setting is False else fetch_encoder()
    except OffbookError as error:
        if setting:
            raise
        found = error.diagnostic
        said = f"Playing by words alone, and not by meaning: {found.cause}. {found.repair}"
        warnings.warn(said, PlayingByWords, stacklevel=2)
        return None


def fetch_encoder() -> EncoderFiles:
    require_runtime()
    return _read(*fetch(ENCODER))


def fetch(model: Model) -> list[Path]:
    """Return a model's files from the folder that its variable names, or else from the hub."""
    if folder := os.environ.get(model.variable):
        return [_find(model, Path(folder), name) for name in model.files]
    return [_download(model, name) for name in model.files]


@cache
def _read(network: Path, tokenizer: Path) -> EncoderFiles:
    files = EncoderFiles(np.fromfile(network, np.uint8), np.fromfile(tokenizer, np.uint8))
    if not files.genuine:
        cause = f"these are not the files of {ENCODER.name} that Offbook runs"
        raise ENCODER.error(cause, Place(str(network)))
    return files


def _find(model: Model, folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file() and os.access(path, os.R_OK):
            return path
    raise model.error(f"the folder has no {name}", Place(str(folder)))


def _download(model: Model, name: str) -> Path:
    """The hub's client shows the progress, and goes on from where a broken download stopped."""
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    # `hf_hub_download` calls the hub even when it is told to use local files only.
    if isinstance(kept := try_to_load_from_cache(model.name, name, revision=model.revision), str):
        return Path(kept)
    print(f"Downloading {name} of {model.name}, once…", file=sys.stderr)
    failure = None
    for attempt in range(1 if constants.HF_HUB_OFFLINE else _TRIES):
        time.sleep(attempt / 2)
        try:
            # The model is public, so the user's token is not sent: an expired one would be refused.
            return Path(
                hf_hub_download(
                    model.name, name, revision=model.revision, token=False, etag_timeout=_PATIENCE
                )
            )
        except Exception as error:  # those of the hub and of its HTTP client share no base class
            failure = error.__cause__ or error
    raise model.error(f"cannot download the {model.job} ({type(failure).__name__})")

"""The engine's side of static/engine/worker.js. This runs on Pyodide."""

import gc
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from offbook.arrays import Floats, Ints
from offbook.errors import OffbookError
from offbook.story.formats.archive import read_story
from offbook.story.protocol.connection import Connection
from offbook.story.story import Story
from offbook.words.encoder import WIDTH, EncoderFiles, shared_encoder


class _Served(EncoderFiles, frozen=True):
    """The network stays with JavaScript. It was checked when it was packed."""

    genuine = True


def connect(story: str, tokenizer: str, network: Any) -> tuple[str, Callable[[str], str]]:
    """Return the opening reply, and a function that answers a line of the protocol."""

    def run(ids: Ints) -> Floats:
        states = network(",".join(map(str, ids.tolist()))).to_bytes()
        return np.frombuffer(states, np.float32).reshape(-1, WIDTH)

    built = read_story(Path(story))
    if tokenizer:
        files = _Served(
            np.zeros(0, np.uint8), np.frombuffer(Path(tokenizer).read_bytes(), np.uint8)
        )
        shared_encoder(files, run)
        built = replace(built, encoder=files)
    connection = Connection(whole := Story(built))
    with suppress(OffbookError):  # what is worked out on first use must not fall in a turn
        whole.ask("who was there?")
    gc.freeze()
    gc.enable()
    return _text(connection.opening), lambda line: _text(connection.call(line))


def _text(reply: object) -> str:
    return msgspec.json.encode(reply).decode()

"""The meaning of a line as vectors, from all-MiniLM-L6-v2 on onnxruntime."""

import os
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from importlib.util import find_spec
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from offbook.arrays import Floats, Ints
from offbook.errors import OffbookError
from offbook.words.pieces import Vocabulary

MAX_PIECES = 64  # of a line; this bounds the cost of a turn
WIDTH = 384
_STORED_PIECES = 160

Packed = Callable[[str, bool], Ints]

# A network is a program, and a built story may come from a stranger, so only this one is run.
# The thresholds of those who use it hold for no other, either.
_DIGESTS = (
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
_SCALE = 127 / 0.4  # no part of one of its unit vectors comes near 0.4

Network = Callable[[Ints], Floats]  # from the ids of a line's pieces to a vector for each

_STARTED: "list[Encoder]" = []


class EncoderFiles(Struct, frozen=True, dict=True):
    """The bytes of the model, as a built story holds them."""

    network: Ints
    tokenizer: Ints

    @cached_property
    def genuine(self) -> bool:
        files = (self.network, self.tokenizer)
        return tuple(sha256(file.tobytes()).hexdigest() for file in files) == _DIGESTS


class Meaning(NamedTuple):
    vector: Floats  # of the whole line, of length 1
    pieces: Ints  # the ids of its word pieces
    states: Floats  # a vector for each piece, longer for those that matter more
    words: list[str]  # the word that each piece is from


class Encoder:
    """Runs on one thread, and may be shared by many."""

    def __init__(self, files: EncoderFiles, network: Network | None = None) -> None:
        self._network = network or _on_onnxruntime(files.network.tobytes())
        self._vocabulary = Vocabulary(files.tokenizer.tobytes())
        # One line may be put to several characters in a turn.
        self.encode = lru_cache(maxsize=32)(self._encode)
        self.encode("")  # the first run is slow, and must not fall in a turn

    def _encode(self, text: str, limit: int = MAX_PIECES) -> Meaning:
        # Never in batches: the model is quantised afresh for each input, so a line's vector would
        # depend on its neighbours.
        whole = text.encode(errors="replace").decode()  # half a surrogate pair becomes "?"
        vocabulary = self._vocabulary
        pieces = list(islice(vocabulary.pieces(whole), limit))
        ids = np.array([vocabulary.opening, *(id_ for id_, _ in pieces), vocabulary.closing], "i8")
        states = self._network(ids)
        return Meaning(unit(states.mean(0)), ids[1:-1], states[1:-1], [word for _, word in pieces])


def require_runtime() -> None:
    if not find_spec("onnxruntime"):
        repair = (
            "On an Intel Mac or macOS 13 it needs Python 3.13 or earlier: give uv --python 3.13. "
            "Elsewhere, run: pip install onnxruntime"
        )
        raise OffbookError("no-encoder", "ONNX Runtime is not installed", repair)


def _on_onnxruntime(model: bytes) -> Network:
    require_runtime()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the call below is for Windows
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def run(ids: Ints) -> Floats:
        row = ids[None]
        inputs = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        states: Floats = session.run(None, inputs)[0][0]
        return states

    return run


def shared_encoder(files: EncoderFiles, network: Network | None = None) -> Encoder:
    """Return the one encoder that every story of a process uses. The first call chooses how."""
    if not files.genuine:
        cause = "the story's encoder is not the model that Offbook runs"
        raise OffbookError("damaged-story", cause, "Build the story again.")
    if not _STARTED:
        _STARTED.append(Encoder(files, network))
    return _STARTED[0]


def unit(vectors: Floats) -> Floats:
    """Return each vector scaled to length 1. A zero stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def pack(vectors: Floats) -> Ints:
    """Return unit vectors in a byte a number, to store."""
    packed: Ints = np.clip(np.round(vectors * _SCALE), -127, 127).astype(np.int8)
    return packed


@cache
def packed_by(encoder: Encoder) -> Packed:
    """Return what packs a text's vector, and if asked, one for each of its pieces below that."""

    @lru_cache(1024)  # every story has the standard examples
    def packed(text: str, with_pieces: bool) -> Ints:
        meaning = encoder.encode(text, _STORED_PIECES)
        pieces = unit(meaning.states) if with_pieces else np.zeros((0, WIDTH), np.float32)
        return pack(np.vstack([meaning.vector, pieces]))

    return packed


def unpack(packed: Ints) -> Floats:
    return np.multiply(packed, 1 / _SCALE, dtype=np.float32)

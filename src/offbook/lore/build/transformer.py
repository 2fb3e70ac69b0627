"""spaCy's `en_core_web_trf`, with its RoBERTa run on CTranslate2.

spaCy itself would run it on PyTorch, which is a far larger thing to install.
The tagger, parser and entity recogniser are spaCy's own, and read the states that this gives them.
"""

import io
import pickletools
import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

import msgspec
import numpy as np

from offbook.arrays import Floats

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

WIDTH = 768
_LAYERS = _HEADS = 12
_WINDOW = 142  # the most pieces that it was trained to read at once
_BATCH = 16
_FIRST_POSITION = 2  # RoBERTa counts from after its padding
_ENCODER = "encoder"  # the folder of a converted model that holds the transformer
_COMPONENTS = ("tagger", "parser", "ner")
_ARCHITECTURE = "offbook.Transformer.v1"


class Transformer:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        # In int8 it is three times as fast, but a long sentence's parse then depends on the CPU.
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="float32")
        self._ends = [self._tokenizer.get_vocab()[end] for end in ("<s>", "</s>")]

    def read(self, docs: Sequence["Doc"]) -> Iterator[Floats]:
        """Yield each text's states, one for each word: the mean of its pieces'."""
        pieces = [self._pieces(doc) for doc in docs]
        ids, (opening, closing) = [[*chain(*words)] for words in pieces], self._ends
        windows = [
            [opening, *own[at : at + _WINDOW], closing]
            for own in ids
            for at in range(0, len(own), _WINDOW)
        ]
        states = self._states(windows)
        for words in pieces:
            means = [np.mean([next(states) for _ in word], axis=0) for word in words]
            yield np.array(means, "f4").reshape(-1, WIDTH)

    def _pieces(self, doc: "Doc") -> list[list[int]]:
        said = ((doc[token.i - 1].whitespace_ if token.i else "") + token.text for token in doc)
        return [self._tokenizer.encode(word.encode(errors="replace").decode()).ids for word in said]

    def _states(self, windows: list[list[int]]) -> Iterator[Floats]:
        """Yield the state of every piece in turn, less each window's two ends."""
        for at in range(0, len(windows), _BATCH):
            batch = windows[at : at + _BATCH]
            padded = np.array(self._encoder.forward_batch(batch).last_hidden_state)
            for window, states in zip(batch, padded, strict=True):
                yield from states[1 : len(window) - 1]


def is_converted(folder: Path) -> bool:
    return (folder / _ENCODER).is_dir()


def needs_converting(folder: Path) -> bool:
    return (folder / "transformer/model").is_file()


def load(folder: Path) -> "Language":
    """Return the pipeline of a converted model."""
    import spacy
    from thinc.api import Model, noop

    transformer = Transformer(folder / _ENCODER)

    def forward(
        _: Any, docs: Sequence["Doc"], is_train: bool
    ) -> tuple[list[Floats], Callable[..., Any]]:
        unread = [doc for doc in docs if not doc.tensor.size]  # three components ask in turn
        for doc, states in zip(unread, transformer.read(unread), strict=True):
            doc.tensor = states  # type: ignore[assignment]
        return [doc.tensor for doc in docs], lambda _: []

    def listener() -> Model[Any, Any]:
        # The stored weights expect two layers here, which did the pooling and have none.
        pooling: Model[Any, Any] = Model("pooling", forward, layers=[noop()])
        return Model("transformer", forward, dims={"nO": WIDTH}, layers=[pooling])

    spacy.util.registry.architectures.register(_ARCHITECTURE, func=listener)
    return spacy.load(folder)


def convert(source: Path, into: Path) -> None:
    """Copy spaCy's model, with its transformer in CTranslate2's form, at half the size."""
    from spacy.util import load_config

    shutil.copytree(source, into, ignore=shutil.ignore_patterns("transformer"))
    config = load_config(source / "config.cfg")
    config["nlp"]["pipeline"].remove("transformer")
    del config["components"]["transformer"]
    config["system"]["gpu_allocator"] = None
    for name in _COMPONENTS:
        config["components"][name]["model"]["tok2vec"] = {"@architectures": _ARCHITECTURE}
        _forget_listener(into / name / "model")
    config.to_disk(into / "config.cfg")
    stored = msgspec.msgpack.decode((source / "transformer/model").read_bytes())
    (bpe,) = (x["byte_bpe_processor"] for x in stored["attrs"] if "byte_bpe_processor" in x)
    ((shim,),) = filter(None, stored.pop("shims"))
    (into / _ENCODER).mkdir()
    pieces = _write_tokenizer(msgspec.msgpack.decode(bpe), into / _ENCODER / "tokenizer.json")
    _write_encoder(_weights(msgspec.msgpack.decode(shim)["state"]), pieces, into / _ENCODER)


def _forget_listener(path: Path) -> None:
    """Drop the settings of the layer that tied a component to PyTorch, which only it can read."""
    stored = msgspec.msgpack.decode(path.read_bytes())
    for node, settings in zip(stored["nodes"], stored["attrs"], strict=True):
        if node["name"].endswith("listener"):
            settings.clear()
    path.write_bytes(msgspec.msgpack.encode(stored))


def _write_tokenizer(bpe: dict[str, Any], path: Path) -> list[str]:
    """Write the tokenizer, and return its pieces in order."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.BPE(bpe["vocab"], [tuple(merge) for merge in bpe["merges"]]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.save(str(path))
    return sorted(bpe["vocab"], key=bpe["vocab"].get)


def _weights(state: bytes) -> dict[str, Floats]:
    """Return the flat arrays of a PyTorch file. Its pickle is only scanned for names, never run."""
    archive = ZipFile(io.BytesIO(state))
    said = [arg for _, arg, _ in pickletools.genops(archive.read("archive/data.pkl"))]
    names = [x for x in said if isinstance(x, str) and x.endswith((".weight", ".bias"))]
    return {
        name.removeprefix("curated_encoder."): np.frombuffer(
            archive.read(f"archive/data/{n}"), "<f4"
        )
        for n, name in enumerate(names)
    }


def _write_encoder(weights: dict[str, Floats], pieces: list[str], folder: Path) -> None:
    from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec

    def table(name: str) -> Floats:
        return weights[f"embeddings.inner.{name}_embeddings.weight"].reshape(-1, WIDTH)

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def linear(spec: Any, name: str) -> None:
        spec.bias = weights[f"{name}.bias"]
        spec.weight = weights[f"{name}.weight"].reshape(len(spec.bias), -1)

    encoder = TransformerEncoderSpec(
        _LAYERS, _HEADS, pre_norm=False, activation=Activation.GELU, layernorm_embedding=True
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = table("word")
    encoder.position_encodings.encodings = table("position")[_FIRST_POSITION:] + table("token_type")
    norm(encoder.layernorm_embedding, "embeddings.inner.layer_norm")
    for number, layer in enumerate(encoder.layer):
        linear(layer.self_attention.linear[0], f"layers.{number}.mha.input")
        linear(layer.self_attention.linear[1], f"layers.{number}.mha.output")
        norm(layer.self_attention.layer_norm, f"layers.{number}.attn_output_layernorm")
        linear(layer.ffn.linear_0, f"layers.{number}.ffn.intermediate")
        linear(layer.ffn.linear_1, f"layers.{number}.ffn.output")
        norm(layer.ffn.layer_norm, f"layers.{number}.ffn_output_layernorm")
    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(pieces)
    spec.config.layer_norm_epsilon = 1e-5
    spec.validate()
    spec.optimize(quantization="float16")
    spec.save(str(folder))

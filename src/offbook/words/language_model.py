"""The judge's model: flan-t5-base on CTranslate2, less the layer that would let it write."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from offbook.arrays import Floats
from offbook.errors import missing_extra
from offbook.files import cache_folder
from offbook.scratch import move, scratch_folder
from offbook.words.hub import Model, fetch

with missing_extra("judge"):
    import ctranslate2
    from ctranslate2.specs import Activation, TransformerSpec
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

JUDGE = Model(
    "judge",
    "google/flan-t5-base",
    "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    ("model.safetensors", "tokenizer.json"),
)
WIDTH = 768
_LAYERS = _HEADS = 12
_REACH = 128  # of its relative positions
_MAX_PIECES = 110  # of a prompt; this bounds the cost of a turn


class LanguageModel:
    """Runs on one thread, and may be shared by many."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._translator = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=1)

    def read(self, prompts: Sequence[str]) -> Floats:
        """Return the state that it is in after each prompt, as it is about to answer."""
        texts = [each.encode(errors="replace").decode() for each in prompts]
        pieces = [self._tokenizer.encode(each).tokens[-_MAX_PIECES:] for each in texts]
        results = self._translator.translate_batch(
            pieces,
            beam_size=1,
            min_decoding_length=0,
            max_decoding_length=1,
            end_token=[],
            return_logits_vocab=True,
        )
        return np.array([np.array(each.logits[0][0]) for each in results]).reshape(-1, WIDTH)


@cache
def language_model() -> LanguageModel:
    """Return the model, which is fetched and converted once."""
    folder = cache_folder() / f"judge-{JUDGE.revision[:8]}"
    if not folder.exists():
        weights, tokenizer = fetch(JUDGE)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent) as scratch:
            made = scratch / "model"
            made.mkdir()
            _converted(load_file(weights), Tokenizer.from_file(str(tokenizer))).save(str(made))
            (made / tokenizer.name).write_bytes(tokenizer.read_bytes())
            if not folder.exists():  # another process may have been quicker
                move(made, folder)
    return LanguageModel(folder)


def _converted(weights: dict[str, Any], tokenizer: Tokenizer) -> TransformerSpec:
    """CTranslate2's own converter would need PyTorch, which is many times the model's size."""
    spec = TransformerSpec.from_config(
        (_LAYERS, _LAYERS),
        _HEADS,
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    embeddings = weights["shared.weight"]
    spec.encoder.embeddings[0].weight = embeddings
    # In place of a score for each word, the decoder gives its state as it is.
    spec.decoder.embeddings.weight = embeddings[:WIDTH].copy()
    spec.decoder.projection.weight = np.eye(WIDTH, dtype=np.float32)
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        stack.layer_norm.gamma = weights[f"{name}.final_layer_norm.weight"]
        positions = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for number, layer in enumerate(stack.layer):
            block = f"{name}.block.{number}.layer"
            _attend(layer.self_attention, weights, f"{block}.0", "SelfAttention", ["qkv", "o"])
            layer.self_attention.relative_attention_bias = positions
            layer.self_attention.relative_attention_max_distance = np.int32(_REACH)
            if name == "decoder":
                _attend(layer.attention, weights, f"{block}.1", "EncDecAttention", ["q", "kv", "o"])
            last, ffn = f"{block}.{1 + (name == 'decoder')}", layer.ffn
            ffn.layer_norm.gamma = weights[f"{last}.layer_norm.weight"]
            linears = {"wi_0": ffn.linear_0, "wi_1": ffn.linear_0_noact, "wo": ffn.linear_1}
            for key, linear in linears.items():
                linear.weight = weights[f"{last}.DenseReluDense.{key}.weight"]
    pieces = [tokenizer.id_to_token(id_) or f"<spare {id_}>" for id_ in range(len(embeddings))]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces[:WIDTH])
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.layer_norm_epsilon = 1e-6
    spec.validate()
    spec.optimize(quantization="int8")
    return spec


def _attend(
    attention: Any, weights: dict[str, Any], layer: str, kind: str, fused: Sequence[str]
) -> None:
    attention.queries_scale = 1.0
    attention.layer_norm.gamma = weights[f"{layer}.layer_norm.weight"]
    for linear, letters in zip(attention.linear, fused, strict=True):
        linear.weight = np.concatenate([weights[f"{layer}.{kind}.{x}.weight"] for x in letters])

"""An optional pretrained encoder, which gives a headword a vector that depends on its sentence.

It is a BERT model from the Hugging Face hub or from a folder. It runs in CTranslate2, whose own
converter would need PyTorch.
"""

import functools
import os
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.extras import require_extra
from classdict_tf.runtime.files import file_fingerprint, fingerprint, read_json, replacing
from classdict_tf.runtime.parallel import chunks, thread_count
from classdict_tf.word_translation.morphemes import Occurrence, spell

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# This much is read on each side of the headword, which fits any BERT model's input length.
_CONTEXT_CHARACTERS = 100
_BATCH = 32  # Sentences are sorted by length and encoded this many at a time.
_WEIGHT_TYPE = "int8"  # About twice as fast as float32, and a quarter of the size.
_lock = threading.Lock()


@dataclass(frozen=True)
class Encoder:
    name: str  # Its name on the hub, or the absolute path of its folder.
    identity: str  # A fingerprint of its files. Weights learnt on one encoder fit no other.

    @classmethod
    def named(cls, name: str) -> "Encoder":
        folder = Path(name).expanduser()
        name = str(folder.resolve()) if folder.is_dir() else name
        encoder = cls(name, _identity(_fetch(name)))
        _loaded(encoder)
        return encoder

    def vectors(self, occurrences: Sequence[Occurrence]) -> list[Array]:
        """Two arrays [sentences, width]: the mean state of the headword's tokens, and of all."""
        with _lock:
            tokenizer, model = _loaded(self)
        rows = [_tokens(tokenizer, occurrence) for occurrence in occurrences]
        pooled: dict[int, tuple[Array, Array]] = {}
        for batch in chunks(sorted(range(len(rows)), key=lambda row: len(rows[row][0])), _BATCH):
            output = model.forward_batch([rows[row][0] for row in batch])
            for row, states in zip(batch, np.array(output.last_hidden_state), strict=True):
                ids, own = rows[row]
                pooled[row] = states[own].mean(axis=0), states[: len(ids)].mean(axis=0)
        return [np.stack([pooled[row][part] for row in range(len(rows))]) for part in (0, 1)]


def _tokens(tokenizer: Any, occurrence: Occurrence) -> tuple[list[int], slice]:
    """The sentence's token ids, and the slice of them that overlaps the headword."""
    words, start, end = occurrence
    left, word = (
        spell(words[:start])[-_CONTEXT_CHARACTERS:],
        spell(words[start:end])[:_CONTEXT_CHARACTERS],
    )
    before, through, ids = (
        list(tokenizer.encode(text, padding=None, truncation=None).ids)
        for text in (left, left + word, left + word + spell(words[end:])[:_CONTEXT_CHARACTERS])
    )
    first, last = (len(os.path.commonprefix([part[:-1], ids])) for part in (before, through))
    if last < len(through) - 1:  # A token runs on past the headword.
        last += 1
    return ids, slice(first, max(last, first + 1))


@functools.cache
def _loaded(encoder: Encoder) -> tuple[Any, Any]:
    """The tokenizer and the model. Only the first use on a machine needs the original files."""
    _require_libraries()
    import ctranslate2
    import tokenizers

    folder = (
        platformdirs.user_cache_path("classdict_tf") / f"encoder-{fingerprint(encoder.identity)}"
    )
    if not folder.exists():
        if _identity(source := _fetch(encoder.name)) != encoder.identity:
            cure = "run `classdict word_train` again"
            raise ClassdictError(f"the encoder {encoder.name} has changed since training; {cure}")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder) as fresh:
            fresh.mkdir()
            _convert(source, fresh)
            shutil.copyfile(source / "tokenizer.json", fresh / "tokenizer.json")
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    return tokenizer, ctranslate2.Encoder(
        str(folder), inter_threads=thread_count(0), intra_threads=1
    )


def _require_libraries() -> None:
    require_extra("encoder", "a word model with an encoder")


def _fetch(name: str) -> Path:
    """The folder that holds the model's files."""
    if Path(name).is_absolute():
        return Path(name)
    _require_libraries()
    from huggingface_hub import hf_hub_download

    try:
        return [Path(hf_hub_download(name, file)).parent for file in _FILES][0]
    except (OSError, ValueError) as error:
        raise ClassdictError(
            f"the encoder {name} is not a folder, and cannot be fetched: {error}"
        ) from error


def _identity(folder: Path) -> str:
    return fingerprint([file_fingerprint(folder / name) for name in _FILES])


def _convert(source: Path, target: Path) -> None:
    from ctranslate2 import specs
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    config = read_json(source / "config.json")
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise InputError(source, f"holds a {config.get('model_type')} model, and not a BERT one")
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    try:
        stored = load_file(source / "model.safetensors")
        _fill(encoder, {name.removeprefix("bert."): value for name, value in stored.items()})
    except (SafetensorError, KeyError) as error:
        raise InputError(source / "model.safetensors", f"lacks BERT's weights: {error}") from error
    spec = specs.TransformerEncoderModelSpec(encoder)
    # The model is given token ids, so any distinct strings will do.
    spec.register_vocabulary(list(map(str, range(config["vocab_size"]))))
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization=_WEIGHT_TYPE)
    spec.save(str(target))


def _fill(encoder: Any, weights: dict[str, Array]) -> None:
    """Copies BERT's weights into CTranslate2's specification of the encoder."""

    def parameters(*names: str) -> list[Array]:
        parts = ([weights[f"{name}.{kind}"] for name in names] for kind in ("weight", "bias"))
        return list(map(np.concatenate, parts))

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.position_encodings.encodings = (  # Every token is of the first segment.
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norms = {"embeddings.LayerNorm": encoder.layernorm_embedding}
    for number, layer in enumerate(encoder.layer):
        at, attention = f"encoder.layer.{number}", layer.self_attention
        for linear, names in (
            (attention.linear[0], [f"attention.self.{n}" for n in ("query", "key", "value")]),
            (attention.linear[1], ["attention.output.dense"]),
            (layer.ffn.linear_0, ["intermediate.dense"]),
            (layer.ffn.linear_1, ["output.dense"]),
        ):
            linear.weight, linear.bias = parameters(*(f"{at}.{name}" for name in names))
        norms[f"{at}.attention.output.LayerNorm"] = attention.layer_norm
        norms[f"{at}.output.LayerNorm"] = layer.ffn.layer_norm
    for name, norm in norms.items():
        norm.gamma, norm.beta = parameters(name)

"""The optional encoder, on a tiny BERT model with random weights."""

import json
import shutil

import numpy as np
import pytest
from scipy.special import erf, softmax

from classdict_tf.api.word_training import word_train
from classdict_tf.errors import ClassdictError
from classdict_tf.settings.words import WordSettings
from classdict_tf.word_translation import encoder as module
from classdict_tf.word_translation.encoder import Encoder
from classdict_tf.word_translation.morphemes import find
from classdict_tf.word_translation.storage import open_word_translator

pytest.importorskip("ctranslate2")
pytest.importorskip("tokenizers")
safetensors = pytest.importorskip("safetensors.numpy")
WIDTH, LAYER = 16, "encoder.layer.0."
PIECES = ["<unk>", "<s>", "</s>", "電話", "に", "出た", "出", "家", "を", "。"]


@pytest.fixture
def bert(tmp_path, monkeypatch):
    monkeypatch.setattr(module.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")
    module._loaded.cache_clear()
    generator, folder = np.random.default_rng(1), tmp_path / "bert"
    rows = {"word": len(PIECES), "position": 512, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (n, WIDTH) for name, n in rows.items()}
    linears = [f"attention.self.{name}" for name in ("query", "key", "value")]
    for name in (*linears, "attention.output.dense", "intermediate.dense", "output.dense"):
        shapes |= {f"{LAYER}{name}.weight": (WIDTH, WIDTH), f"{LAYER}{name}.bias": (WIDTH,)}
    for name in ("embeddings", f"{LAYER}attention.output", f"{LAYER}output"):
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    weights = {name: generator.normal(0, 0.5, shape).astype("f4") for name, shape in shapes.items()}
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 1, "vocab_size": len(PIECES)}
    tokenizer = {
        "version": "1.0",
        "model": {"type": "Unigram", "unk_id": 0, "vocab": [[piece, -1.0] for piece in PIECES]},
        "post_processor": {"type": "BertProcessing", "cls": ["<s>", 1], "sep": ["</s>", 2]},
    }
    folder.mkdir()
    safetensors.save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def states(folder, pieces):
    """BERT's equations, for one layer and one head."""
    weights = safetensors.load_file(folder / "model.safetensors")

    def linear(x, name):
        return x @ weights[f"{LAYER}{name}.weight"].T + weights[f"{LAYER}{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": [*map(PIECES.index, pieces)], "position": range(len(pieces)), "token_type": 0}
    x = sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items())
    x = norm(x, "embeddings")
    query, key, value = (linear(x, f"attention.self.{n}") for n in ("query", "key", "value"))
    attended = softmax(query @ key.T / WIDTH**0.5, axis=1) @ value
    x = norm(x + linear(attended, "attention.output.dense"), f"{LAYER}attention.output")
    inner = linear(x, "intermediate.dense")
    inner *= (1 + erf(inner / 2**0.5)) / 2
    return norm(x + linear(inner, "output.dense"), f"{LAYER}output")


def test_its_vectors_are_berts_whatever_else_is_in_the_batch(bert, monkeypatch):
    monkeypatch.setattr(module, "_WEIGHT_TYPE", "float32")  # So narrow a model rounds badly.
    sentences = "電話に出た。", "家を" * 400 + "出た。"
    own, whole = Encoder.named(str(bert)).vectors([find("出る", line) for line in sentences])
    wanted = states(bert, ["<s>", "電話", "に", "出た", "。", "</s>"])
    assert own[0] == pytest.approx(wanted[3], abs=1e-4)
    assert whole[0] == pytest.approx(wanted.mean(axis=0), abs=1e-4)


def test_a_saved_model_finds_its_encoder_or_says_why_not(bert, tmp_path):
    trained = word_train(tmp_path / "work", settings=WordSettings(encoder=str(bert)))
    question = "出る", "空港を出ます。"
    assert open_word_translator(tmp_path / "work").translate(*question) == trained.translate(
        *question
    )
    assert trained.translate(*question) != word_train(tmp_path / "plain").translate(*question)
    module._loaded.cache_clear()
    shutil.rmtree(tmp_path / "cache")
    (bert / "config.json").write_text('{"model_type": "t5"}')
    with pytest.raises(ClassdictError, match="has changed since training"):
        trained.translate(*question)
    with pytest.raises(ClassdictError, match="holds a t5 model, and not a BERT one"):
        Encoder.named(str(bert))
    with pytest.raises(ClassdictError, match="No such file"):
        Encoder.named(str(tmp_path / "absent"))

"""Transformers with random weights. Each writes nonsense, but always the same nonsense."""

import functools
import io

import numpy as np
import pytest

from classdict_tf.formats.records import read_pairs
from classdict_tf.workflow.sample import SAMPLE_SETTINGS

ctranslate2 = pytest.importorskip("ctranslate2")
sentencepiece = pytest.importorskip("sentencepiece")
PAIRS = read_pairs(SAMPLE_SETTINGS["corpus"])
WIDTH = 16


@functools.cache
def tokeniser(*languages):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(getattr(pair, language) for pair in PAIRS for language in languages),
        model_writer=model,
        vocab_size=sum({"ja": 600, "en": 150}[language] for language in languages),
        minloglevel=2,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


def save_tokeniser(path, *languages):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(tokeniser(*languages).serialized_model_proto())


def vocabulary(*languages):
    pieces = tokeniser(*languages)
    return pieces.id_to_piece(list(range(len(pieces))))


def build_model(folder, positions=0, favourite=None):
    """In Marian's layout. It knows one word that its tokeniser lacks."""
    save_tokeniser(folder / "source.spm", "ja")
    save_tokeniser(folder / "target.spm", "en")
    save_weights(folder, vocabulary("ja"), [*vocabulary("en"), "▁Stranger"], positions, favourite)
    return folder


def save_weights(folder, source, target, positions=0, favourite=None, **config):
    """The model writes nothing but its `favourite` token, if it may."""
    chance = np.random.default_rng(1)
    spec = ctranslate2.specs.TransformerSpec.from_config((1, 1), 2)
    spec.register_source_vocabulary(source)
    spec.register_target_vocabulary(target)
    for name, value in config.items():
        setattr(spec.config, name, value)

    def matrix(rows):
        return chance.normal(size=(rows, WIDTH)).astype(np.float32)

    def fill(layer_norm, *linears):
        layer_norm.gamma, layer_norm.beta = np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32)
        for linear, blocks in linears:
            linear.weight = matrix(blocks * WIDTH)

    spec.encoder.embeddings[0].weight = matrix(len(source))
    spec.decoder.embeddings.weight = matrix(len(target))
    spec.decoder.projection.weight = matrix(len(target))
    spec.decoder.projection.bias = np.array([1000 * (t == favourite) for t in target], np.float32)
    for half in (spec.encoder, spec.decoder):
        if positions:
            half.position_encodings.encodings = matrix(positions)
        (layer,) = half.layer
        fill(half.layer_norm)
        fill(
            layer.self_attention.layer_norm, *zip(layer.self_attention.linear, (3, 1), strict=True)
        )
        fill(layer.ffn.layer_norm, (layer.ffn.linear_0, 1), (layer.ffn.linear_1, 1))
    fill(layer.attention.layer_norm, *zip(layer.attention.linear, (1, 2, 1), strict=True))
    spec.validate()
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))

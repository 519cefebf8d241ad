"""Each layout of a CTranslate2 model, with the config and tokens that its converter writes."""

import json
import shutil

import pytest
from tiny_models import build_model, ctranslate2, save_tokeniser, save_weights, vocabulary

from classdict_tf.engines.ctranslate2 import CTranslate2Engine
from classdict_tf.errors import InputError
from classdict_tf.runtime.files import file_fingerprint, fingerprint
from classdict_tf.translation.engine import Source

CAT = Source("猫が好きです。")
FROM_TRANSFORMERS = {"decoder_start_token": "</s>"}
FROM_FAIRSEQ = {"decoder_start_token": "</s>", "add_source_eos": True}
BOTH = ["source.spm", "target.spm"]
SUGOI = ["spm.ja.nopretok.model", "spm.en.nopretok.model"]
M2M, NLLB = ["__ja__", "__en__", "__fr__"], ["jpn_Jpan", "eng_Latn", "fra_Latn"]


def make(root, tokenisers, tokens=(), model=".", **config):
    for name in tokenisers:
        save_tokeniser(root / name, "ja", "en")
    shared = [*vocabulary("ja", "en"), *tokens]
    save_weights(root / model, shared, shared, **config)
    return root


@pytest.fixture
def calls(monkeypatch):
    """The device, sources and target prefixes of each call. The GPU, if any, lacks its library."""
    made, real = [], ctranslate2.Translator

    class Translator:
        def __init__(self, path, device, **options):
            self.device, self.model = device, real(path, **options)

        def translate_batch(self, sources, prefixes=None, **options):
            made.append((self.device, sources, prefixes))
            if self.device == "cuda":
                raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")
            return self.model.translate_batch(sources, prefixes, **options)

    monkeypatch.setattr(ctranslate2, "Translator", Translator)
    return made


@pytest.mark.parametrize(
    "tokenisers, tokens, model, config, expected",
    [
        (BOTH, [], ".", FROM_TRANSFORMERS, "X </s> |"),
        (BOTH, [], ".", {"add_source_eos": True}, "X |"),
        (BOTH, [">>fra<<", ">>eng<<"], ".", FROM_TRANSFORMERS, ">>eng<< X </s> |"),
        (BOTH, ["<blank>"], ".", {}, "X |"),
        (["sentencepiece.model"], [], "model", {}, "X |"),
        ([f"spm/{name}" for name in SUGOI], ["<blank>"], ".", FROM_FAIRSEQ, "X |"),
        ([f"spmModels/{name}" for name in SUGOI], ["<blank>"], "ct2Model", FROM_FAIRSEQ, "X |"),
        (["sentencepiece.bpe.model"], M2M, ".", FROM_TRANSFORMERS, "__ja__ X </s> | __en__"),
        (BOTH, M2M, ".", FROM_TRANSFORMERS, "__ja__ X </s> | __en__"),
        (["sentencepiece.bpe.model"], NLLB, ".", FROM_TRANSFORMERS, "jpn_Jpan X </s> | eng_Latn"),
    ],
)
def test_each_layout_gets_its_tokens(tmp_path, calls, tokenisers, tokens, model, config, expected):
    make(tmp_path, tokenisers, tokens, model, **config)
    for given in (tmp_path, tmp_path / model):
        found, blank = CTranslate2Engine(given).translate([CAT, Source(" ")])
        _, (source,), prefixes = calls[-1]
        sent = " ".join([*source, "|", *(prefixes[0] if prefixes else [])])
        before, after = expected.split("X")
        assert sent.startswith(before) and sent.endswith(after)
        assert sent[len(before) : -len(after)].replace(" ", "") == "▁" + CAT.text
        assert found.text and not blank.text and not any(token in found.text for token in tokens)


def test_an_old_argos_package_needs_no_config(tmp_path):
    model = make(tmp_path, ["sentencepiece.model"], model="model") / "model"
    expected = CTranslate2Engine(tmp_path).translate([CAT])
    tokens = json.loads((model / "shared_vocabulary.json").read_bytes())
    (model / "shared_vocabulary.txt").write_text("\n".join(tokens) + "\n", "utf-8")
    (model / "shared_vocabulary.json").unlink()
    (model / "config.json").unlink()
    with pytest.raises(InputError, match="no config.json"):
        CTranslate2Engine(tmp_path)
    with (model / "model.bin").open("r+b") as weights:
        weights.write(b"\x05")  # The format's version in CTranslate2 2.
    assert CTranslate2Engine(tmp_path).translate([CAT]) == expected


def test_the_identity_of_a_marian_model_is_that_of_its_four_files(tmp_path):
    build_model(tmp_path)
    files = [file_fingerprint(tmp_path / name) for name in ("model.bin", "config.json", *BOTH)]
    assert CTranslate2Engine(tmp_path).identity == fingerprint(files, 2)


def test_without_usable_cuda_it_runs_on_the_cpu(tmp_path, calls, monkeypatch, messages):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    assert CTranslate2Engine(build_model(tmp_path)).translate([CAT])[0].text
    assert [call[0] for call in calls] == ["cuda", "cpu"] and "libcublas" in messages.text


def reversed_argos(root):
    make(root, ["sentencepiece.model"], model="model")
    (root / "metadata.json").write_text('{"from_code": "en", "to_code": "ja"}')


@pytest.mark.parametrize(
    "prepare, cause",
    [
        (lambda root: None, "has no model.bin"),
        (shutil.rmtree, "no such folder"),
        (lambda root: (root.rmdir(), root.touch()), "unzip"),
        (lambda root: (root / "model.safetensors").touch(), "ct2-transformers-converter"),
        (lambda root: [build_model(root / name) for name in "ab"], "several models.*a, b"),
        (lambda root: make(root, []), "no SentencePiece model"),
        (lambda root: make(root, BOTH[:1]), "no target.spm"),
        (lambda root: (build_model(root) / "config.json").unlink(), "no config.json"),
        (lambda root: (build_model(root) / "config.json").write_text("[]"), "not a JSON object"),
        (lambda root: (build_model(root) / "model.bin").write_text("x"), "not a CTranslate2"),
        (lambda root: (build_model(root) / "source.spm").write_text("x"), "not a CTranslate2"),
        (lambda root: make(root, BOTH, ["ja_XX", "en_XX"]), "mBART"),
        (lambda root: make(root, BOTH, ["__en__"]), "no token for Japanese"),
        (lambda root: make(root, ["sentencepiece.bpe.model"]), "no token for English"),
        (lambda root: save_tokeniser(build_model(root) / BOTH[0], "en"), "tokeniser for Japanese"),
        (
            lambda root: save_weights(build_model(root), vocabulary("en"), vocabulary("ja")),
            "English to Japanese",
        ),
        (reversed_argos, "translates en to ja"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, prepare, cause):
    (root := tmp_path / "given").mkdir()
    prepare(root)
    with pytest.raises(InputError, match=cause):
        CTranslate2Engine(root)

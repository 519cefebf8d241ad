"""Checks --ctranslate2_model against Transformers, on tiny models from the real converter.

Each model has random weights, so a wrong token anywhere changes its output. Needs `torch`,
`transformers<5`, `protobuf` and `sacremoses`, which no extra installs.
"""

import json
import tempfile
from pathlib import Path

import sentencepiece
import torch
import transformers
from ctranslate2.converters import TransformersConverter

from classdict_tf.engines.ctranslate2 import CTranslate2Engine
from classdict_tf.translation.engine import Source

CORPUS = Path(__file__).resolve().parents[1] / "classdict_tf" / "sample" / "corpus.tsv"
PAIRS = [line.split("\t")[:2] for line in CORPUS.read_text("utf-8").splitlines()[1:]]
LINES = [japanese for japanese, _ in PAIRS[:20]]
SHAPE = {"d_model": 32, "init_std": 0.5, "max_position_embeddings": 512}
for half in ("encoder", "decoder"):
    SHAPE |= {f"{half}_layers": 1, f"{half}_attention_heads": 2, f"{half}_ffn_dim": 32}


def train_pieces(path, specials):
    """Saves a SentencePiece model, and returns the vocabulary's ids."""
    with path.open("wb") as model:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(side for pair in PAIRS for side in pair),
            model_writer=model,
            model_type="bpe",
            vocab_size=1200,
            character_coverage=1.0,
            minloglevel=2,
        )
    pieces = sentencepiece.SentencePieceProcessor(model_file=str(path))
    tokens = [*specials, *pieces.id_to_piece(list(range(3, len(pieces))))]
    return {token: number for number, token in enumerate(tokens)}


def marian(folder):
    ids = train_pieces(folder / "source.spm", ["</s>", "<unk>"])
    pad = ids["<pad>"] = len(ids)
    (folder / "vocab.json").write_text(json.dumps(ids))
    spm = str(folder / "source.spm")
    tokenizer = transformers.MarianTokenizer(spm, spm, str(folder / "vocab.json"))
    tokens = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
    config = transformers.MarianConfig(
        vocab_size=len(ids), forced_eos_token_id=None, **tokens, **SHAPE
    )
    return transformers.MarianMTModel(config), tokenizer, ["source.spm", "target.spm"], None


def m2m_100(folder):
    spm = folder / "sentencepiece.bpe.model"
    ids = train_pieces(spm, ["<s>", "<pad>", "</s>", "<unk>"])
    (folder / "vocab.json").write_text(json.dumps(ids))
    tokenizer = transformers.M2M100Tokenizer(str(folder / "vocab.json"), str(spm), src_lang="ja")
    # The published tokeniser lists them so, and the converter looks there.
    tokenizer.add_special_tokens({"additional_special_tokens": list(tokenizer.lang_token_to_id)})
    size = len(ids) + len(tokenizer.lang_code_to_id) + tokenizer.num_madeup_words
    model = transformers.M2M100ForConditionalGeneration(
        transformers.M2M100Config(vocab_size=size, **SHAPE)
    )
    return model, tokenizer, [spm.name], "__en__"


def nllb(folder):
    spm = folder / "sentencepiece.bpe.model"
    train_pieces(spm, [])
    tokenizer = transformers.NllbTokenizer.from_pretrained(folder, src_lang="jpn_Jpan")
    model = transformers.M2M100ForConditionalGeneration(
        transformers.M2M100Config(vocab_size=len(tokenizer), **SHAPE)
    )
    return model, tokenizer, [spm.name], "eng_Latn"


def agreement(build, folder):
    """How many lines begin as Transformers' greedy translation does, over its first tokens."""
    model, tokenizer, files, language = build(folder)
    model.eval().save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    converted = TransformersConverter(str(folder), copy_files=files).convert(str(folder / "ct2"))
    ours = CTranslate2Engine(Path(converted), beam_size=1).translate(list(map(Source, LINES)))
    forced = language and tokenizer.convert_tokens_to_ids(language)
    same, distinct = 0, set()
    for line, translation in zip(LINES, ours, strict=True):
        (ids,) = model.generate(
            **tokenizer(line, return_tensors="pt"),
            forced_bos_token_id=forced,
            suppress_tokens=[tokenizer.unk_token_id],
            max_new_tokens=12,
        )
        expected = "".join(tokenizer.decode(ids, skip_special_tokens=True).split())
        same += "".join(translation.text.split()).startswith(expected)
        distinct.add(expected)
    return f"{same} of {len(LINES)} lines agree; {len(distinct)} distinct outputs"


if __name__ == "__main__":
    for kind in (marian, m2m_100, nllb):
        torch.manual_seed(1)
        with tempfile.TemporaryDirectory() as scratch:
            print(f"{kind.__name__}: {agreement(kind, Path(scratch))}")

"""What a CTranslate2 model's folder holds, and which tokens the model expects around a sentence.

CTranslate2 stores neither the tokeniser nor the language tokens, and each publisher has its own
layout. So the files' names and the vocabulary must tell which kind of model it is.
"""

from pathlib import Path
from typing import Any, NamedTuple

from classdict_tf.errors import InputError
from classdict_tf.runtime.files import read_json


class _Tokenisers(NamedTuple):
    """Where a layout keeps its SentencePiece models, from the folder of model.bin."""

    source: str
    target: str
    # Whether such a model adds any end token itself. An old one has no config.json to say so.
    is_self_contained: bool = False


_SUGOI_FOLDERS = (".", "spm", "../spm", "../spmModels")
_TOKENISERS = (
    _Tokenisers("source.spm", "target.spm"),  # Marian and OPUS-MT.
    _Tokenisers("sentencepiece.bpe.model", "sentencepiece.bpe.model"),  # M2M-100 and NLLB.
    *(
        _Tokenisers(f"{at}/spm.ja.nopretok.model", f"{at}/spm.en.nopretok.model", True)
        for at in _SUGOI_FOLDERS
    ),
    _Tokenisers("sentencepiece.model", "sentencepiece.model", True),
    _Tokenisers("../sentencepiece.model", "../sentencepiece.model", True),  # Argos.
)
# The tokens that begin the source and the target, by the one that shows the kind of model.
_LANGUAGE_TOKENS: dict[str, tuple[list[str], list[str]]] = {
    "__en__": (["__ja__"], ["__en__"]),  # M2M-100.
    "eng_Latn": (["jpn_Jpan"], ["eng_Latn"]),  # NLLB.
    ">>eng<<": ([">>eng<<"], []),  # OPUS-MT with several target languages.
    ">>en<<": ([">>en<<"], []),
}
_UNSUPPORTED = {
    "en_XX": "mBART",
    "<2en>": "MADLAD-400",
    "▁<extra_id_0>": "T5",
    "<extra_id_0>": "T5",
}
_FIRST_VERSION_WITH_CONFIG = 6  # Of the format, with which model.bin begins.
_UNCONVERTED = ("pytorch_model*.bin", "*.safetensors", "*.npz", "*.pt")


class ModelFolder:
    def __init__(self, given: Path) -> None:
        self.path = _folder_of_model(given)
        _check_package(self.path.parent / "metadata.json")
        tokenisers = _find_tokenisers(self.path)
        self.source_spm = self.path / tokenisers.source
        self.target_spm = self.path / tokenisers.target
        config = self.path / "config.json"
        if not (config.is_file() or tokenisers.is_self_contained and _is_old(self.path)):
            raise InputError(self.path, "has no config.json; convert the model again")
        files = (self.path / "model.bin", config, self.source_spm, self.target_spm)
        self.files = list(filter(Path.is_file, files))  # The files that identify the model.
        self.source_vocabulary = _read_vocabulary(self.path)
        self.source_start, self.target_start = self._language_tokens()
        self.source_end = self._ending(_read_object(config), tokenisers) if config.is_file() else []

    def _language_tokens(self) -> tuple[list[str], list[str]]:
        for token in _UNSUPPORTED.keys() & self.source_vocabulary:
            cause = f"has the vocabulary of {_UNSUPPORTED[token]}, whose prompts classdict lacks"
            raise InputError(self.path, f"{cause}; run it through --translate_command")
        for token, (source, target) in _LANGUAGE_TOKENS.items():
            if token in self.source_vocabulary:
                if source[0] not in self.source_vocabulary:
                    raise InputError(self.path, f"has no token for Japanese, {source[0]}")
                return source, target
        if self.source_spm.name == "sentencepiece.bpe.model":
            cause = "has the tokeniser of M2M-100 or NLLB, but no token for English"
            raise InputError(self.path, f"{cause} (__en__ or eng_Latn) in its vocabulary")
        return [], []

    def _ending(self, config: dict[str, Any], tokenisers: _Tokenisers) -> list[str]:
        """If `add_source_eos` is off, a model from Transformers leaves the end token to the caller.

        Its decoder starts with that token too. A model from OpenNMT has no end token at all.
        """
        end = config.get("eos_token", "</s>")
        is_opennmt = tokenisers.is_self_contained or "<blank>" in self.source_vocabulary
        if config.get("add_source_eos") or is_opennmt and config.get("decoder_start_token") != end:
            return []
        return [end]


def _folder_of_model(given: Path) -> Path:
    """An Argos package, or Sugoi's own folder, has the model one level down."""
    if (given / "model.bin").is_file():
        return given
    if not given.is_dir():
        cause = "is a file; give the model's folder, and unzip an .argosmodel first"
        raise InputError(given, cause if given.exists() else "no such folder")
    models = sorted(given.glob("*/model.bin"))
    if len(models) == 1:
        return models[0].parent
    if models:
        names = ", ".join(model.parent.name for model in models)
        raise InputError(given, f"holds several models; give one of them: {names}")
    if any(next(given.glob(pattern), None) for pattern in _UNCONVERTED):
        cure = "convert it with one of CTranslate2's converters, such as ct2-transformers-converter"
        raise InputError(given, f"has no model.bin, but a model in another format; {cure}")
    raise InputError(given, "has no model.bin, so it is not a CTranslate2 model")


def _is_old(folder: Path) -> bool:
    """Whether the model was converted before CTranslate2 3, which brought config.json."""
    with (folder / "model.bin").open("rb") as model:
        return int.from_bytes(model.read(4), "little") < _FIRST_VERSION_WITH_CONFIG


def _check_package(metadata: Path) -> None:
    """An Argos package says which languages it is for."""
    package = _read_object(metadata) if metadata.is_file() else {}
    pair = package.get("from_code") or "ja", package.get("to_code") or "en"
    if pair != ("ja", "en"):
        raise InputError(metadata, f"the model translates {pair[0]} to {pair[1]}, not ja to en")


def _find_tokenisers(folder: Path) -> _Tokenisers:
    for layout in _TOKENISERS:
        if (folder / layout.source).is_file():
            if not (folder / layout.target).is_file():
                raise InputError(folder, f"has {layout.source}, but no {layout.target}")
            return layout
    raise InputError(
        folder,
        "has no SentencePiece model; copy in the original model's source.spm and target.spm, "
        "sentencepiece.bpe.model, sentencepiece.model, or spm folder",
    )


def _read_vocabulary(folder: Path) -> frozenset[str]:
    for name in ("shared_vocabulary", "source_vocabulary"):
        if (path := folder / f"{name}.json").is_file():
            tokens = read_json(path)
            if not isinstance(tokens, list):
                raise InputError(path, "is not a list of tokens")
            return frozenset(map(str, tokens))
        if (path := folder / f"{name}.txt").is_file():
            return frozenset(path.read_text("utf-8", errors="replace").split("\n"))
    raise InputError(folder, "has no shared_vocabulary or source_vocabulary file")


def _read_object(path: Path) -> dict[str, Any]:
    if not isinstance(content := read_json(path), dict):
        raise InputError(path, "is not a JSON object")
    return content

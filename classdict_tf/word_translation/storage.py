"""A word translator as one .npz file: arrays, and a JSON tree that refers to them."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arguments import PathLike
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import replacing
from classdict_tf.word_translation.agreement import Agreement, Pattern
from classdict_tf.word_translation.encoder import Encoder
from classdict_tf.word_translation.evidence import Measurement, Weights
from classdict_tf.word_translation.example_sets import ExampleSets
from classdict_tf.word_translation.features import Columns
from classdict_tf.word_translation.learners import Learnt
from classdict_tf.word_translation.memory import Sense
from classdict_tf.word_translation.model_file import FORMAT, MODEL, open_arrays
from classdict_tf.word_translation.paper import PaperClassifier
from classdict_tf.word_translation.ridge import RidgeClassifier
from classdict_tf.word_translation.translator import HeadwordModel, WordTranslator
from classdict_tf.word_translation.usage import Usage
from classdict_tf.word_translation.vectors import WordVectors

MEMORY = "word_memory.xml"
# The key of a node's type. No word can equal it, because words have no leading space.
_KIND = " kind"
# The only types that a file can make the reader construct. Each is a plain dataclass.
_KINDS = {
    kind.__name__: kind
    for kind in (
        *(WordTranslator, HeadwordModel, Agreement, Pattern, Sense, Columns),
        *(RidgeClassifier, WordVectors, PaperClassifier, ExampleSets, Learnt, Usage, Encoder),
        *(Measurement, Weights),
    )
}


def save_translator(path: Path, translator: WordTranslator) -> None:
    arrays: list[Array] = []

    def plain(value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return {_KIND: "array", "name": f"arr_{len(arrays) - 1}"}
        if isinstance(value, csr_array):
            parts = value.data, value.indices, value.indptr
            return {_KIND: "sparse", "parts": parts, "shape": [int(n) for n in value.shape]}
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {_KIND: type(value).__name__, **fields}

    tree = np.frombuffer(json.dumps(translator, ensure_ascii=False, default=plain).encode(), "u1")
    with replacing(path) as fresh, fresh.open("wb") as stream:
        np.savez(stream, *arrays, format=FORMAT, tree=tree, cues=translator.cues)


def open_word_translator(work_dir: PathLike) -> WordTranslator:
    """Loads the model that `word_train` saved in the work directory."""
    path = Path(work_dir).expanduser() / MODEL
    if not path.exists():
        cure = f"classdict word_train --work_dir={path.parent} --memory=FILE"
        raise ClassdictError(f"{path.parent} has no word translation model; run `{cure}`")
    with open_arrays(path) as arrays:
        tree = arrays["tree"].tobytes()
        return WordTranslator(**vars(json.loads(tree, object_hook=lambda n: _build(n, arrays))))


def _build(node: dict[str, Any], arrays: Any) -> Any:
    match node.pop(_KIND, None):
        case None:
            return node
        case "array":
            return arrays[node["name"]]
        case "sparse":
            matrix = csr_array(tuple(node["parts"]), shape=tuple(node["shape"]))
            matrix.check_format()
            return matrix
        case kind:
            return _KINDS[kind](**node)

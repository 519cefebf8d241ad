"""Word vectors: trained by word2vec, or the user's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.arrays import Array, load_arrays, save_arrays
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.files import open_bytes, read_json, write_json
from classdict_tf.parallel import progress
from classdict_tf.settings import Embedding
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sentences import Sentences

_ENOUGH_WORDS = 1_000_000  # A shorter text is repeated, up to _MAX_REPEATS times an epoch.
_MAX_REPEATS = 10


@dataclass(frozen=True)
class Embeddings:
    words: list[str]  # The most frequent first.
    vectors: Array  # float32 [words, size], centred and of length 1.

    @classmethod
    def of(cls, keyed: Any, most: int) -> "Embeddings":
        """From gensim's KeyedVectors. Of words that normalise alike, the first is kept."""
        rows: dict[str, int] = {}
        for row, key in enumerate(keyed.index_to_key[:most]):
            if (word := normalise(str(key))) and " " not in word:
                rows.setdefault(word, row)
        vectors = np.asarray(keyed.vectors[list(rows.values())], np.float32)
        if not len(vectors) or not np.isfinite(vectors).all():
            raise ClassdictError("the word vectors are empty, or hold values that are not numbers")
        # word2vec leaves rare words pointing one way, which would make them all look alike.
        vectors = _unit(vectors)
        return cls(list(rows), _unit(vectors - vectors.mean(axis=0)))

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def save(self, folder: Path) -> None:
        save_arrays(folder, {"vectors": self.vectors})
        write_json(folder / "words.json", self.words)

    @classmethod
    def load(cls, folder: Path) -> "Embeddings":
        return cls(read_json(folder / "words.json"), *load_arrays(folder, ["vectors"]))


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


class _Passes:
    """The text as gensim reads it, once for each epoch, with a bar."""

    def __init__(self, text: Sentences) -> None:
        self._text = text

    def __iter__(self) -> Iterator[list[str]]:
        return progress(self._text, "word2vec", len(self._text))


def train_embeddings(
    text: Sentences, settings: Embedding = Embedding(), seed: int = 1
) -> Embeddings:
    from gensim.models import Word2Vec  # A second to import; only this stage needs it.

    counts = np.bincount(text.words, minlength=len(text.vocabulary))
    if not (counts >= settings.embedding_min_count).any():
        raise ClassdictError(
            f"no word occurs {settings.embedding_min_count} times in the text for word2vec"
        )
    model = Word2Vec(
        vector_size=settings.embedding_size,
        window=settings.embedding_window,
        min_count=settings.embedding_min_count,
        seed=seed,
        workers=1,  # With more, the result depends on timing.
    )
    model.build_vocab_from_freq(dict(zip(text.vocabulary, counts.tolist(), strict=True)))
    repeats = min(max(_ENOUGH_WORDS // len(text.words), 1), _MAX_REPEATS)
    model.train(_Passes(text), total_examples=len(text), epochs=settings.embedding_epochs * repeats)
    return Embeddings.of(model.wv, settings.max_vocabulary)


def read_embeddings(path: Path, settings: Embedding = Embedding()) -> Embeddings:
    """Reads word2vec's text or binary format, or gensim's own, which is a pickle."""
    from gensim.models import KeyedVectors

    with open_bytes(path) as stream:
        header, first = stream.readline(100), stream.readline(1 << 20)
    try:
        if header.startswith(b"\x80"):
            loaded = KeyedVectors.load(str(path))
            keyed = getattr(loaded, "wv", loaded)
        else:
            numbers = first.split()[1:]
            is_text = len(numbers) == int(header.split()[1]) and b"".join(numbers).isascii()
            limit = settings.max_vocabulary
            keyed = KeyedVectors.load_word2vec_format(path, binary=not is_text, limit=limit)
        return Embeddings.of(keyed, settings.max_vocabulary)
    except Exception as error:  # gensim lets through whatever parsing or unpickling raises.
        raise InputError(
            path, f"is not word vectors in word2vec or gensim format ({error})"
        ) from error

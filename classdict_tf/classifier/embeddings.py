"""Word vectors: trained by word2vec, or the user's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.runtime.arrays import Array, load_arrays, save_arrays
from classdict_tf.runtime.files import open_bytes, read_json, write_json
from classdict_tf.runtime.parallel import progress
from classdict_tf.settings import Embedding
from classdict_tf.text.japanese import KANJI
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sentences import Sentences

_WINDOW = 3  # The words on each side that word2vec takes as a word's context.
_MIN_COUNT = 2  # A rarer word gets no vector.
_LONG_TEXT_WORDS = 1_000_000  # A shorter text is repeated in each epoch, to about this length.
_MAX_REPEATS = 10  # Reading a very short text more often than this teaches nothing new.
_STANDARD_EPOCHS = 5  # gensim's default.
# A long text is read twice, with a higher learning rate, fewer of its commonest words and fewer
# negative samples than gensim's defaults. That takes a quarter of the time, and classifies as well.
_LONG_TEXT_OPTIONS = {"epochs": 2, "alpha": 0.12, "sample": 1e-4, "negative": 3}
# Only so many of the commonest words help to compose a vector. Rarer words' are mostly noise.
_TRUSTED_WORDS = 20_000
# With a smaller vocabulary, word2vec had too little text to tell 食べ from 買い.
_SMALL_VOCABULARY = 3000
_SMALL_VOCABULARY_WEIGHT = 0.25  # Its vectors then count this much beside the composed ones.
_OWN_WEIGHT = 0.5  # Of a random vector for the word itself, which separates 食べ from 食う.
_KANJI = re.compile(f"[{KANJI}]")
_GENSIM_SUFFIX = ".kv"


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

    def with_words(self, words: Sequence[str]) -> "Embeddings":
        """With a vector for each of `words` that has none, composed from its characters.

        A character's vector is a random one plus that of the words that hold it. So 泊まる lies
        near 泊まっ and 宿泊. If the vocabulary is small, every word's vector is mostly composed.
        """
        new = [word for word in words if word not in self.rows]
        if len(self.words) >= _SMALL_VOCABULARY:
            return Embeddings(
                [*self.words, *new], np.vstack([self.vectors, self._composed(new, 1)])
            )
        vectors = self._composed([*self.words, *new], _SMALL_VOCABULARY_WEIGHT)
        vectors[: len(self.words)] += _SMALL_VOCABULARY_WEIGHT * self.vectors
        return Embeddings([*self.words, *new], _unit(vectors))

    def _composed(self, words: Sequence[str], trust: float) -> Array:
        """`trust` is the weight of word2vec's vectors against the random ones."""
        rows_with: dict[str, list[int]] = {character: [] for word in words for character in word}
        for row, word in enumerate(self.words[:_TRUSTED_WORDS]):
            for character in rows_with.keys() & _KANJI.findall(word):
                rows_with[character].append(row)
        size = self.vectors.shape[1]

        def random_vector(text: str) -> Array:
            return np.random.default_rng(list(text.encode())).normal(size=size) / size**0.5

        parts = {
            character: random_vector(character)
            + trust * _unit(self.vectors[rows].sum(0, keepdims=True))[0]
            for character, rows in rows_with.items()
        }
        composed = np.zeros((len(words), size), np.float32)
        for row, word in enumerate(words):
            stem = _KANJI.findall(word) or list(word)  # Endings say little of the meaning.
            composed[row] = sum(parts[c] for c in stem) / len(stem) ** 0.5
            composed[row] += _OWN_WEIGHT * random_vector(f" {word}")
        return _unit(composed)

    def save(self, folder: Path) -> None:
        save_arrays(folder, {"vectors": self.vectors})
        write_json(folder / "words.json", self.words)

    @classmethod
    def load(cls, folder: Path) -> "Embeddings":
        return cls(read_json(folder / "words.json"), *load_arrays(folder, ["vectors"]))


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


class _Passes:
    """The text as gensim reads it, once for each epoch, with a progress bar."""

    def __init__(self, text: Sentences) -> None:
        self._text = text

    def __iter__(self) -> Iterator[list[str]]:
        return progress(self._text, "word2vec", len(self._text))


def train_embeddings(
    text: Sentences, settings: Embedding = Embedding(), seed: int = 1
) -> Embeddings:
    from gensim.models import Word2Vec  # A second to import; only this stage needs it.

    counts = np.bincount(text.words, minlength=len(text.vocabulary))
    if not (counts >= _MIN_COUNT).any():
        raise ClassdictError(f"no word occurs {_MIN_COUNT} times in the text for word2vec")
    model = Word2Vec(
        vector_size=settings.embedding_size,
        window=_WINDOW,
        min_count=_MIN_COUNT,
        seed=seed,
        workers=1,  # With more, the result depends on timing.
        **_schedule(len(text.words)),
    )
    model.build_vocab_from_freq(dict(zip(text.vocabulary, counts.tolist(), strict=True)))
    model.train(_Passes(text), total_examples=len(text), epochs=model.epochs)
    return Embeddings.of(model.wv, settings.max_vocabulary)


def _schedule(words: int) -> dict[str, Any]:
    """Word2Vec's options for a text of so many words."""
    if words >= _LONG_TEXT_WORDS:
        return _LONG_TEXT_OPTIONS
    repeats = min(_LONG_TEXT_WORDS // words, _MAX_REPEATS)
    return {"epochs": _STANDARD_EPOCHS * repeats}


def read_embeddings(path: Path, settings: Embedding = Embedding()) -> Embeddings:
    """Reads word2vec's text or binary format, or gensim's own.

    That is a pickle, which can run any code as it loads, so the file's name has to ask for it.
    """
    from gensim.models import KeyedVectors

    with open_bytes(path) as stream:
        header, first = stream.readline(100), stream.readline(1 << 20)
    is_gensim = path.name.removesuffix(".gz").removesuffix(".bz2").endswith(_GENSIM_SUFFIX)
    if header.startswith(b"\x80") and not is_gensim:
        raise InputError(
            path,
            "is a pickle, which could run any code; if it is gensim's and you trust it, "
            f"give it the ending {_GENSIM_SUFFIX}",
        )
    try:
        if is_gensim:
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

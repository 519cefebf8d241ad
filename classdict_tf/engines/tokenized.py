"""What the built-in engine and Moses share: the way from raw text to tokens and back."""

import functools
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from classdict_tf.engines.escaping import escape, unescape
from classdict_tf.engines.processes import filter_lines
from classdict_tf.runtime.files import file_fingerprint, fingerprint
from classdict_tf.settings import Moses
from classdict_tf.text import english, japanese
from classdict_tf.text.casing import Recaser, capitalise_sentences
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Capabilities, Engine, Source, Translation


class Requirement(NamedTuple):
    """A constraint that a span of source tokens gives these words. With no words, it is free."""

    span: Span
    words: Sequence[str]
    is_bare: bool = False  # If so, the span may give nothing else, except an article or a title.


class Tokens(NamedTuple):
    """A source sentence, tokenised and escaped as the model expects."""

    words: list[str]
    marks: list[Requirement] | None  # None if the user's tokeniser made the spans untraceable.


class Decoded(NamedTuple):
    words: list[str]
    origins: Sequence[Sequence[int]]  # For each word, the start and end of its source tokens.


class PhraseBasedEngine(Engine):
    capabilities = Capabilities(translations_compared=1, reads_marks=True)
    made_from: tuple[Sequence[Path | None], Any] = ((), None)  # The model's files and settings.

    def __init__(self, recaser: Recaser, settings: Moses) -> None:
        self._is_cased = settings.moses_casing == "cased"
        self._recaser = Recaser() if self._is_cased else recaser
        self._settings = settings

    @abstractmethod
    def decode(self, sentences: Sequence[Tokens]) -> list[Decoded]: ...

    @functools.cached_property
    def identity(self) -> str:
        files, settings = self.made_from
        return fingerprint([path and file_fingerprint(path) for path in files], settings)

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        sentences = self._sentences(sources)
        return list(map(self._finish, sentences, self.decode(sentences)))

    def _sentences(self, sources: Sequence[Source]) -> list[Tokens]:
        sentences = []
        for source, (words, spans) in zip(sources, self._tokenize(sources), strict=True):
            wanted = [self._target_words(mark.english) for mark in source.marks]
            is_bare = [mark.is_stand_in for mark in source.marks]
            marks = None if spans is None else list(map(Requirement, spans, wanted, is_bare))
            sentences.append(Tokens(escape(" ".join(words)).split(), marks))
        return sentences

    def _tokenize(self, sources: Sequence[Source]) -> Sequence[tuple[list[str], list[Span] | None]]:
        spans = [[mark.span for mark in source.marks] for source in sources]
        if not self._settings.moses_tokenizer:
            return [
                japanese.tokenize_around(s.text, at) for s, at in zip(sources, spans, strict=True)
            ]
        pieces = [japanese.split_at(s.text, at) for s, at in zip(sources, spans, strict=True)]
        lines = [" ".join(" ".join(parts).replace("\0", " ").split()) for parts in pieces]
        output = filter_lines(self._settings.moses_tokenizer, lines, self._settings.moses_timeout)
        tokens = [unescape(line).split() for line in output]
        return [(t, japanese.token_spans(p, t)) for t, p in zip(tokens, pieces, strict=True)]

    def _target_words(self, text: str) -> list[str]:
        return [escape(word) for word in english.tokenize(text if self._is_cased else text.lower())]

    def _finish(self, sentence: Tokens, decoded: Decoded) -> Translation:
        words = unescape("\n".join(decoded.words)).split("\n") if decoded.words else []
        text, places = english.detokenize(capitalise_sentences(self._recaser.recase(words)))
        if sentence.marks is None:
            return Translation(text)
        origins = list(zip(places, decoded.origins, strict=True))
        return Translation(
            text,
            [
                [place for place, (start, end) in origins if start < span.end and span.start < end]
                for span, _, _ in sentence.marks
            ],
        )

"""`decode`: running the built-in decoder on tokenised text."""

from collections.abc import Iterable, Iterator
from typing import Unpack

from classdict_tf.engines.phrase_based.decoder import Decoder, Hypothesis
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.runtime.arguments import PathLike, as_path, strings
from classdict_tf.settings import Search
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import SearchKeywords


@takes_settings(Search)
def decode(
    moses_ini: PathLike, lines: Iterable[str], threads: int = 0, **settings: Unpack[SearchKeywords]
) -> list[Hypothesis]:
    """The best hypothesis for each line, in which spaces separate the tokens."""
    lines = strings(lines, "lines")
    return list(decode_lines(load_decoder(moses_ini, Search(**settings)), lines, threads))


def load_decoder(moses_ini: PathLike, search: Search) -> Decoder:
    return Decoder(load_model(as_path(moses_ini, "moses_ini")), search)


def decode_lines(decoder: Decoder, lines: Iterable[str], threads: int) -> Iterator[Hypothesis]:
    # As in Moses, only ASCII white space separates tokens, so U+3000 can be a token.
    sentences = ([token.decode() for token in line.encode().split()] for line in lines)
    return decoder.decode_all(sentences, threads)

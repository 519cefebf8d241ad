"""Japanese words, by MeCab with unidic-lite."""

import functools
import re
import shlex
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import MeCab
import unidic_lite

from classdict_tf.errors import ClassdictError
from classdict_tf.text.normalising import fold, normalise
from classdict_tf.text.spans import Span

TOKENIZER = f"NFKC, MeCab, unidic-lite (UniDic {unidic_lite.VERSION})"
MAX_CHARACTERS = 100_000  # MeCab needs about 1 KB for each.
KATAKANA = "ァ-ヺー"
KANJI = "々〆ヶ\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
PERSON, PLACE = "名詞-固有名詞-人名", "名詞-固有名詞-地名"  # The starts of tags.
JAPANESE = re.compile(f"[ぁ-ゖ{KATAKANA}{KANJI}]")

_N_BEST = 8  # How many of MeCab's analyses are searched for the readings of a word.
_WORDS = "-Owakati"
_MORPHEMES = shlex.join(
    [
        "--output-format-type=",
        r"--node-format=%m\t%F-[0,1,2,3]\t%f[17]\t%f[7]\t%f[10]\t%f[6]\t%f[4]\t%f[5]\n",
        r"--unk-format=%m\t%F-[0,1,2,3]\t\t\t\t\t\t\n",
        "--eos-format=",
    ]
)
_CONTENT = frozenset("名詞 動詞 形容詞 形状詞 副詞 連体詞".split())
_taggers = threading.local()  # A tagger shared by threads gives wrong results.


class Morpheme(NamedTuple):
    surface: str
    tag: str  # Such as 名詞-固有名詞-地名-国.
    reading: str  # In katakana. Empty for a word that UniDic lacks.
    lemma: str  # For a loanword, it ends in the original spelling: ボストン-Boston.
    base: str = ""  # Uninflected, in the same spelling: でる for で.
    bare_lemma: str = ""  # The lemma without its "-" suffix: 出る. The surface, if there is none.
    lemma_reading: str = ""  # デル.
    major: str = ""  # The tag's first level, such as 名詞.
    minor: str = ""  # Its next two, such as 普通名詞-一般.
    conjugation: str = ""  # Such as 下一段-ダ行. Empty for a word that does not inflect.
    inflection: str = ""  # Such as 連用形-一般.
    is_content: bool = False  # A noun, verb, adjective, adverb or attributive.

    @property
    def spellings(self) -> tuple[str, ...]:
        """Each way in which a list of words may name this one."""
        return self.surface, self.base, self.bare_lemma, self.lemma_reading

    @property
    def is_proper(self) -> bool:
        return self.tag.startswith("名詞-固有名詞")


def _tagger(options: str) -> Any:
    taggers: dict[str, Any] = vars(_taggers)
    if options not in taggers:
        folder = shlex.quote(unidic_lite.DICDIR)
        taggers[options] = MeCab.Tagger(f"-r {folder}/mecabrc -d {folder} {options}")
    return taggers[options]


def parse(options: str, text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise ClassdictError(
            f"a line may have {MAX_CHARACTERS:,} characters; one has {len(text):,}: {text[:20]}…"
        )
    return str(_tagger(options).parse(text))


def tokenize(text: str) -> list[str]:
    """The words of raw text, normalised."""
    return split_folded(fold(text))


def split_folded(text: str) -> list[str]:
    """The words of text that `fold` has been through."""
    return parse(_WORDS, " ".join(text.split())).split()


def analyse(text: str) -> list[Morpheme]:
    """The words that `tokenize` gives, with what UniDic knows of them."""
    return list(map(morpheme, analysed_lines(normalise(text))))


def analysed_lines(text: str) -> list[str]:
    """MeCab's line for each word of normalised text. It is a quicker key than its `morpheme`."""
    return parse(_MORPHEMES, text).split("\n")[:-1]


@functools.lru_cache(maxsize=1 << 14)
def readings(word: str) -> tuple[Morpheme, ...]:
    """MeCab's likeliest analyses of the text as a single word, the best first."""
    lines = _tagger(_MORPHEMES).parseNBest(_N_BEST, word).split("\n")
    return tuple(morpheme(line) for line in lines if line.startswith(f"{word}\t"))


@functools.lru_cache(maxsize=1 << 17)
def morpheme(line: str) -> Morpheme:
    surface, tag, reading, lemma, base, lemma_reading, conjugation, inflection = line.split("\t")
    major, *levels = tag.split("-")
    return Morpheme(
        surface,
        tag,
        reading,
        lemma,
        base or surface,
        lemma.partition("-")[0] or surface,
        lemma_reading,
        major,
        "-".join(levels[:2]),
        conjugation,
        inflection,
        major in _CONTENT,
    )


def split_at(text: str, spans: Sequence[Span]) -> list[str]:
    """The text before the first span, that span, the text up to the next, and so on."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return [text[start:end] for start, end in zip(edges, edges[1:], strict=False)]


def token_spans(pieces: Sequence[str], tokens: Sequence[str]) -> list[Span] | None:
    """Which tokens each span of `split_at` became; None if tokenising changed the text's length."""
    token_at, offset = {0: 0}, 0
    for index, token in enumerate(tokens, 1):
        offset += len(token)
        token_at[offset] = index
    edges, offset = [], 0
    for piece in pieces:
        offset += len("".join(piece.split()))
        if offset not in token_at:
            return None
        edges.append(token_at[offset])
    return list(map(Span, edges[:-1:2], edges[1::2])) if edges[-1] == len(tokens) else None


def tokenize_around(text: str, spans: Sequence[Span]) -> tuple[list[str], list[Span]]:
    """Tokenises with a word boundary at each edge of the spans, which are in order."""
    pieces = [normalise(piece) for piece in split_at(text, spans)]
    tokens = parse(_WORDS, " ".join(pieces)).split()
    found = token_spans(pieces, tokens)
    assert found is not None, "MeCab keeps every character and splits at spaces"
    return tokens, found

"""Finding names in Japanese alone.

Each run of nouns may hold a name, and so may the text between 『』. A run is cut at titles and
dates, and trimmed to the last word that can end a name. It counts if something in it marks a name:
UniDic's tag, a word that UniDic lacks, a capital, a title after it, or a cue, which is a word such
as 駅 or ホテル that ends or begins many names.
"""

import functools
import re
from collections.abc import Iterator, KeysView, Sequence
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.kinds import cue_table, kinds, seed_names
from classdict_tf.text.japanese import KATAKANA, PERSON, PLACE, Morpheme, analyse, readings
from classdict_tf.text.name_words import DERIVING_SUFFIXES
from classdict_tf.text.spans import Span

_EDGES = {row["role"]: frozenset(row["words"].split()) for row in read_lexicon("name_edges.tsv")}
_TITLES = _EDGES["title"]
_ORDINARY_COMPOUNDS = tuple(_EDGES["compound"])
_NOMINAL = ("名詞", "接頭辞", "接尾辞-名詞的", "記号", "形状詞-一般")
_FOREIGN = re.compile(f"[{KATAKANA}・]*[{KATAKANA}]・?|[A-Za-zÀ-ɏ]+")
_KATAKANA = re.compile(f"[{KATAKANA}]+")
_JOINERS = frozenset("・=-&.'+/!")
_INTRODUCED = "|".join(f"(?<={word}「)" for word in sorted(_EDGES["introduces"]))
_TITLE_OF_WORK = re.compile(
    f"(?<=『)[^『』。]{{2,40}}(?=』)|(?:{_INTRODUCED})[^「」。]{{2,40}}(?=」)"
)
# Addresses, markup, placeholders and booking codes.
_NOT_TEXT = re.compile(
    r"https?://[!-~]+|[\w.+-]{1,64}@[A-Za-z0-9.-]+|<[^<>]{1,200}>|\{\w*\}|%\w"
    r"|(?<![A-Za-z])[A-Z]{1,4}-?\d{4,}[A-Z\d-]*",
    re.ASCII,
)
_DATE_UNITS = frozenset("年 月 日 年度 年代 世紀 時 分 歳 人 名 円 位 件 泊 個 本 枚 度".split())
_LONGEST_CUE = 4  # In words, as MeCab splits a long cue into several.
_LONGEST_GIVEN_NAME = 3  # In characters. Longer Japanese given names are rare.
_LONGEST_NAME = 40  # In characters. A longer run of nouns is a heading or a list.
_SHORTEST_UNKNOWN_NAME = 3  # In characters. A shorter word that UniDic lacks may be a fragment.
_SHORTEST_LISTED_NAME = 3  # In characters. A shorter seed name may be an ordinary word too.
_MIN_KATAKANA_PIECES = 3  # Katakana that MeCab cuts into this many words is taken for a name.


class _Word(NamedTuple):
    morpheme: Morpheme
    start: int
    end: int

    @property
    def surface(self) -> str:
        return self.morpheme.surface


def spot_names(text: str) -> list[Span]:
    """The names of a normalised sentence, in order and without overlaps."""
    text, spans = _NOT_TEXT.sub(_blank, text), []
    if "『" in text or "「" in text:
        spans = [Span(*match.span()) for match in _TITLE_OF_WORK.finditer(text)]
        text = _TITLE_OF_WORK.sub(_blank, text)
    words = _words(text)
    for run in _runs(words):
        for start, end in _segments(words, run):
            if span := _name_in(words, start, end, text):
                spans.append(span)
    return sorted(spans)


def _blank(match: re.Match[str]) -> str:
    """Replaces a match with full stops, which keep the offsets and end any run of nouns."""
    return "。" * len(match[0])


def _words(text: str) -> list[_Word]:
    words, offset = [], 0
    for morpheme in analyse(text):
        offset = text.find(morpheme.surface, offset)
        words.append(_Word(morpheme, offset, offset + len(morpheme.surface)))
        offset += len(morpheme.surface)
    return words


@functools.lru_cache(maxsize=1 << 16)
def _is_nominal(word: Morpheme) -> bool:
    if _FOREIGN.fullmatch(word.surface):
        return True
    return word.surface[0].isalnum() and word.tag.startswith(_NOMINAL)


def _runs(words: Sequence[_Word]) -> Iterator[Span]:
    """Stretches of nouns, with the marks that join the parts of a foreign name."""
    start = None
    for index, word in enumerate(words):
        is_inside = _is_nominal(word.morpheme) or (start is not None and _joins(words, index))
        is_apart = index and words[index - 1].end < word.start and not _space_joins(words, index)
        if start is not None and (is_apart or not is_inside):
            yield Span(start, index)
            start = None
        if start is None and _is_nominal(word.morpheme):
            start = index
    if start is not None:
        yield Span(start, len(words))


def _joins(words: Sequence[_Word], index: int) -> bool:
    """Whether this mark or particle links the words on its two sides into one name."""
    if index + 1 == len(words):
        return False
    before, word, after = words[index - 1 : index + 2]
    if word.surface == "の":  # 関ヶ原の戦い
        return before.morpheme.is_proper and f"の{after.surface}" in cue_table()
    if word.surface not in _JOINERS or before.end < word.start:
        return False
    if word.surface not in "・=":
        return all(w.surface.isascii() and w.surface.isalnum() for w in (before, after))
    are_countries = before.morpheme.tag == after.morpheme.tag == f"{PLACE}-国"
    are_foreign = all(_FOREIGN.fullmatch(w.surface) for w in (before, after))
    return are_foreign and not are_countries


def _space_joins(words: Sequence[_Word], index: int) -> bool:
    """Whether the space before this word is inside a name: 山田 太郎, or Hard Rock."""
    before, after = words[index - 1 : index + 1]
    is_full_name = before.morpheme.tag == f"{PERSON}-姓" and after.morpheme.tag == f"{PERSON}-名"
    return is_full_name or (before.surface.isascii() and after.surface.isascii())


def _segments(words: Sequence[_Word], run: Span) -> Iterator[Span]:
    """The parts of a run between its titles, dates and amounts."""
    start = run.start
    for index in range(run.start, run.end):
        word, previous = words[index], words[index - 1]
        if word.surface in _DATE_UNITS and index > start and previous.surface.isdecimal():
            yield Span(start, index - 1)
            start = index + 1
        elif word.surface in _TITLES and not _is_clan(words, index):
            if not _cue_length(words, index, run.end):
                yield Span(start, index)
                start = index + 1
        elif index > start and _opens_persons_name(words, index, run.end):
            yield Span(start, index)
            start = index
    yield Span(start, run.end)


def _opens_persons_name(words: Sequence[_Word], index: int, end: int) -> bool:
    """True for 式場 in 病理学者式場隆三郎: a whole name follows an ordinary word."""
    previous, rest = words[index - 1].morpheme, words[index : min(end, index + _LONGEST_CUE)]
    if previous.is_proper or _FOREIGN.fullmatch(previous.surface) or previous.surface in _JOINERS:
        return False
    is_noun = len(previous.surface) > 1 or previous.tag.startswith("接尾辞")
    tags = [word.morpheme.tag for word in rest if word.surface not in _JOINERS]
    return is_noun and len(tags) > 1 and all(tag.startswith(PERSON) for tag in tags)


def _is_clan(words: Sequence[_Word], index: int) -> bool:
    """True for 氏 in 平氏, where it is part of a listed name and not a title."""
    return words[index].surface == "氏" and words[index - 1].surface + "氏" in _listed_names()


def _cue_length(words: Sequence[_Word], start: int, end: int) -> int:
    """How many words at the end make up a cue, or 0. The cue may not include the first word."""
    for first in range(max(start + 1, end - _LONGEST_CUE), end):
        if "".join(word.surface for word in words[first:end]) in cue_table():
            return end - first
    return 0


def _name_in(words: Sequence[_Word], start: int, end: int, text: str) -> Span | None:
    """The characters of the name in these words, if they hold one once their ends are trimmed."""
    following = words[end].surface if end < len(words) else ""
    while start < end and _is_outside(words, start, end):
        start += 1
    is_titled = following in _TITLES and start < end and _may_be_person(words[end - 1].morpheme)
    limit = end
    while start < end and not (is_titled or _may_end(words, start, end, text)):
        end -= 1
    if start == end or (end < limit and words[end].surface in DERIVING_SUFFIXES):
        return None
    span = Span(words[start].start, words[end - 1].end)
    span = Span(span.start + (text[span.start] == "・"), span.end - (text[span.end - 1] == "・"))
    name = span.of(text)
    if name in _EDGES["common"] or len(name) > _LONGEST_NAME:
        return None
    is_quoted = text[span.start - 1 : span.start] + text[span.end : span.end + 1] == "「」"
    is_name = is_titled or (len(name) > 1 and _is_name(words, start, end, name, is_quoted))
    return span if is_name else None


def _is_outside(words: Sequence[_Word], start: int, end: int) -> bool:
    """Whether the first word is no part of a name."""
    word = words[start].morpheme
    if word.surface in _JOINERS or word.tag.startswith("接尾辞"):
        return True
    if word.surface == "全":  # 全日本
        return False
    return word.surface in _EDGES["before"] or word.tag.endswith("副詞可能")


def _may_end(words: Sequence[_Word], start: int, end: int, text: str) -> bool:
    """Whether a name that starts at word `start` can stop just before word `end`."""
    word = words[end - 1].morpheme
    if text[words[start].start : words[end - 1].end] in _listed_names():
        return True
    cue = _cue_length(words, start, end)
    if cue < 2 and word.surface in _EDGES["after"] or word.surface in _JOINERS:
        return False
    if cue or word.is_proper or not word.reading or _FOREIGN.fullmatch(word.surface):
        return not word.surface.isdecimal() or words[end - 2].surface[-1].isascii()
    # MeCab often cuts a rare given name into common nouns.
    if words[start].morpheme.tag == f"{PERSON}-姓":
        return words[end - 1].end - words[start].end <= _LONGEST_GIVEN_NAME
    return end - start > 1 and _opens_with_cue(words, start)


def _opens_with_cue(words: Sequence[_Word], start: int) -> bool:
    """Whether a cue such as ホテル starts here. It may be two words to MeCab, as 株式会社 is."""
    first = words[start].surface
    return bool({first, "".join(w.surface for w in words[start : start + 2])} & _opening_cues())


def _opening_cues() -> KeysView[str]:
    return cue_table(is_prefix=True).keys()


def _is_name(words: Sequence[_Word], start: int, end: int, name: str, is_quoted: bool) -> bool:
    """Whether anything marks these words, which spell `name`, as a name."""
    own = [word.morpheme for word in words[start:end]]
    if name in _listed_names() or is_quoted and len(own) > 1:
        return True
    if len(own) == 1 and words[end : end + 1] and _is_era(own[0], words[end].surface):
        return False
    if any(map(_marks_name, own)):
        return True
    if name.endswith(_ORDINARY_COMPOUNDS):
        return False
    if "・" in name or (len(own) >= _MIN_KATAKANA_PIECES and _KATAKANA.fullmatch(name)):
        return True
    cue = _cue_length(words, start, end)
    if cue:
        return _cue_makes_name(own, cue)
    return len(own) > 1 and _opens_with_cue(words, start) and bool(_FOREIGN.search(name[-1]))


def _is_era(word: Morpheme, following: str) -> bool:
    """True for 平成 in 平成3年, which is a date."""
    return word.tag == "名詞-固有名詞-一般" and (following.isdecimal() or following == "元年")


def _marks_name(word: Morpheme) -> bool:
    """True for a proper noun, a long word that UniDic lacks, and a Latin word with a capital."""
    if word.surface.isascii():
        has_capital = word.surface.isalpha() and not word.surface.islower()
        return has_capital and len(word.surface) > 1 and word.surface not in _EDGES["common"]
    return word.is_proper or (not word.reading and len(word.surface) >= _SHORTEST_UNKNOWN_NAME)


def _cue_makes_name(own: Sequence[Morpheme], cue: int) -> bool:
    """Whether common nouns with a cue are more likely a name (国民民主党) than not (地方都市)."""
    stem = "".join(word.surface for word in own[:-cue])
    kind = cue_table()["".join(word.surface for word in own[-cue:])][1]
    is_long = len(own) - cue >= kind.stem_words or bool(_KATAKANA.fullmatch(stem))
    return bool(kind.stem_words) and len(stem) > 1 and is_long


@functools.lru_cache(maxsize=1 << 12)
def _may_be_person(word: Morpheme) -> bool:
    """True for 楓 before さん, and not for 客."""
    if word.tag.startswith(PERSON) or not word.reading:
        return not word.surface.isdecimal()
    return not word.is_proper and any(w.tag.startswith(PERSON) for w in readings(word.surface))


@functools.cache
def _listed_names() -> frozenset[str]:
    """The seed names, except those that are ordinary words too."""
    listed = (seed.ja for seed in seed_names() if not kinds()[seed.kind].is_lower_case)
    return frozenset(name for name in listed if len(name) >= _SHORTEST_LISTED_NAME)

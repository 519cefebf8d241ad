"""The runs of nouns in a sentence, cut at titles, dates and the parts of an address."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.kinds import cue_table, kinds, seed_names
from classdict_tf.names.known import USUAL
from classdict_tf.text.japanese import (
    KANJI,
    KATAKANA,
    PERSON,
    PLACE,
    Morpheme,
    analyse,
)
from classdict_tf.text.name_words import HONORIFIC
from classdict_tf.text.spans import Span

EDGES = {row["role"]: frozenset(row["words"].split()) for row in read_lexicon("name_edges.tsv")}
TITLES = EDGES["title"]
_NOMINAL = ("名詞", "接頭辞", "接尾辞-名詞的", "記号", "形状詞-一般")
FOREIGN_WORD = re.compile(f"[{KATAKANA}・]*[{KATAKANA}]・?|[A-Za-zÀ-ɏ]+")
_KANJI = re.compile(f"[{KANJI}]")
_LONG_TITLES = sorted(title for title in TITLES if re.fullmatch(f"[{KANJI}]{{2,}}", title))
_KANJI_TITLE = re.compile(f"(?:{'|'.join(_LONG_TITLES)})(?![{KANJI}])")
ROUTES = {"国道": "National", "県道": "Prefectural", "府道": "Prefectural"}
ROUTE = re.compile(f"({'|'.join(ROUTES)})([0-9]+)号線?")
_POSITION = re.compile("[A-Z]{2}")  # A player's: FW, QB.
JOINERS = frozenset("・=-&.'+/!")
_DATE_UNITS = frozenset("年 月 日 年度 年代 世紀 時 分 歳 人 名 円 位 件 泊 個 本 枚 度".split())
LONGEST_CUE = 4  # In words, as MeCab splits a long cue into several.
_SHORTEST_UNKNOWN_NAME = 3  # In characters. A shorter word that UniDic lacks may be a fragment.
_SHORTEST_LISTED_NAME = 3  # In characters. A shorter seed name may be an ordinary word too.


class Word(NamedTuple):
    morpheme: Morpheme
    start: int
    end: int

    @property
    def surface(self) -> str:
        return self.morpheme.surface


def located(text: str, morphemes: Sequence[Morpheme]) -> list[Word]:
    words, offset = [], 0
    for morpheme in morphemes:
        offset = text.find(morpheme.surface, offset)
        words.append(Word(morpheme, offset, offset + len(morpheme.surface)))
        offset += len(morpheme.surface)
    return words


@functools.lru_cache(maxsize=8)
def words_of(text: str) -> Sequence[Word]:
    """Each name of a sentence may ask for its words."""
    return located(text, analyse(text))


def with_whole_titles(text: str, words: list[Word]) -> list[Word]:
    """Cuts again where MeCab mixed a given name with the title after it: 修 汰内 野手."""
    for title in _KANJI_TITLE.finditer(text):
        own = [word for word in words if word.start < title.end() and word.end > title.start()]
        if len(own) < 2 or own[-1].end > title.end():
            continue
        if own[0].start < title.start() and own[0].surface in cue_table():  # 親王妃
            continue
        first, end = words.index(own[0]), words.index(own[-1]) + 1
        if any(word.morpheme.is_proper for word in words[max(first - 2, 0) : first]):
            rest = analyse(text[own[0].start : title.start()])
            reading = "".join(word.reading for word in analyse(title[0]))
            whole = Morpheme(title[0], "名詞-普通名詞-一般", reading, title[0], major="名詞")
            morphemes = [word.morpheme for word in words]
            morphemes[first:end] = [*rest, whole]
            words = located(text, morphemes)
    return words


@functools.lru_cache(maxsize=1 << 16)
def is_nominal(word: Morpheme) -> bool:
    if FOREIGN_WORD.fullmatch(word.surface):
        return True
    return word.surface[0].isalnum() and word.tag.startswith(_NOMINAL)


def noun_runs(words: Sequence[Word]) -> Iterator[Span]:
    """Stretches of nouns, with the marks that join the parts of a foreign name."""
    start = None
    for index, word in enumerate(words):
        is_inside = is_nominal(word.morpheme) or (start is not None and _joins(words, index))
        is_apart = index and words[index - 1].end < word.start and not _space_joins(words, index)
        if start is not None and (is_apart or not is_inside):
            yield Span(start, index)
            start = None
        if start is None and is_nominal(word.morpheme):
            start = index
    if start is not None:
        yield Span(start, len(words))


def _joins(words: Sequence[Word], index: int) -> bool:
    """Whether this mark or particle links the words on its two sides into one name."""
    if words[index - 1].morpheme.tag == f"{PERSON}-名" and _KANJI.fullmatch(words[index].surface):
        return words[index].morpheme.major in ("助詞", "助動詞")  # The 哉 of 翔哉.
    if index + 1 == len(words):
        return False
    before, word, after = words[index - 1 : index + 2]
    if word.surface == "の":  # 関ヶ原の戦い
        cue = f"の{after.surface}"
        is_owner = before.morpheme.tag.startswith((PERSON, f"{PLACE}-国"))
        is_phrase = is_owner and cue in EDGES["possessed"]
        return before.morpheme.is_proper and cue in cue_table() and not is_phrase
    if word.surface not in JOINERS or before.end < word.start:
        return False
    if word.surface == "!" and before.surface.isascii() and FOREIGN_WORD.fullmatch(after.surface):
        return True  # Yahoo!ニュース
    if word.surface not in "・=":
        return all(w.surface.isascii() and w.surface.isalnum() for w in (before, after))
    are_countries = before.morpheme.tag == after.morpheme.tag == f"{PLACE}-国"
    are_foreign = all(FOREIGN_WORD.fullmatch(w.surface) for w in (before, after))
    return are_foreign and not are_countries


def _space_joins(words: Sequence[Word], index: int) -> bool:
    """Whether the space before this word is inside a name: 山田 太郎, or Hard Rock."""
    before, after = words[index - 1 : index + 1]
    is_full_name = before.morpheme.tag == f"{PERSON}-姓" and after.morpheme.tag == f"{PERSON}-名"
    return is_full_name or (before.surface.isascii() and after.surface.isascii())


def segments(words: Sequence[Word], run: Span, splits_addresses: bool) -> Iterator[Span]:
    """The parts of a run between its titles, dates and amounts."""
    start = run.start
    for index in range(run.start, run.end):
        word, previous = words[index], words[index - 1]
        if word.surface in _DATE_UNITS and index > start and previous.surface.isdecimal():
            yield Span(start, index - 1)
            start = index + 1
        elif word.surface in TITLES and not _is_clan(words, index):
            if previous.morpheme.tag.startswith(PERSON) or not cue_length(words, index, run.end):
                is_qualified = index > start and qualifies_title(words, index - 1)
                yield Span(start, index - 1 if is_qualified else index)
                start = index + 1
        elif index > start and (
            _opens_persons_name(words, index, run.end)
            or _follows_full_name(words, index, run)
            or (splits_addresses and _continues_address(words, index, run))
        ):
            yield Span(start, index)
            start = index
    yield Span(start, run.end)


def qualifies_title(words: Sequence[Word], index: int) -> bool:
    """True for 前 in 安倍前首相 and 都 in 小池都知事, though either can be a given name."""
    word, *rest = words[index : index + 2]
    title = rest[0].surface if rest else ""
    if title not in TITLES or len(title) == 1 or HONORIFIC.fullmatch(title):
        return False
    follows_person = any(
        before.morpheme.tag.startswith(PERSON) or FOREIGN_WORD.fullmatch(before.surface)
        for before in words[max(index - 1, 0) : index]
    )
    is_country = len(word.surface) == 1 and word.surface in USUAL  # バイデン米大統領
    is_area = is_country or word.surface in ("都", "府", "県")
    return (follows_person and is_area) or word.surface in EDGES["qualifier"]


def _opens_persons_name(words: Sequence[Word], index: int, end: int) -> bool:
    """True for 式場 in 病理学者式場隆三郎: a whole name follows an ordinary word."""
    previous, rest = words[index - 1].morpheme, words[index : min(end, index + LONGEST_CUE)]
    if _POSITION.fullmatch(previous.surface):
        return rest[0].morpheme.tag.startswith(PERSON) or any("・" in w.surface for w in rest)
    if (
        previous.is_proper
        or FOREIGN_WORD.fullmatch(previous.surface)
        or previous.surface in JOINERS
    ):
        return False
    is_noun = len(previous.surface) > 1 or previous.tag.startswith("接尾辞")
    name = itertools.takewhile(lambda word: word.surface not in TITLES, rest)
    tags = [word.morpheme.tag for word in name if word.surface not in JOINERS]
    return is_noun and len(tags) > 1 and all(tag.startswith(PERSON) for tag in tags)


def _follows_full_name(words: Sequence[Word], index: int, run: Span) -> bool:
    """True for 主演 in 山田太郎主演, but not for the 記念館 of a museum's name."""
    tags = [word.morpheme.tag for word in words[max(index - 2, run.start) : index]]
    word = words[index].morpheme
    is_word = len(word.surface) > 1 and (not word.is_proper or word.tag.startswith(PLACE))
    is_word = is_word and not cue_length(words, index - 1, run.end)
    return tags == [f"{PERSON}-姓", f"{PERSON}-名"] and is_word


def _continues_address(words: Sequence[Word], index: int, run: Span) -> bool:
    """True for 横浜 in 神奈川県横浜市, and for the 2 in 銀座2丁目: each part is a name."""
    previous, word = words[index - 1], words[index]
    if word.surface.isdecimal():
        return previous.morpheme.is_proper and not previous.surface.isascii()
    if previous.surface == "回" and words[index - 2].surface.isdecimal():
        return True  # Nor is 第5回 part of the event's own name.
    if abbreviates(words, index - 1) and index - 1 == run.start:
        return True
    if previous.surface == "北海道":
        return word.morpheme.tag.startswith(PLACE)
    if previous.surface not in EDGES["division"] or index - 1 == run.start:
        return False
    if previous.surface == "州" and FOREIGN_WORD.fullmatch(word.surface):
        return True
    rest = words[index : min(run.end, index + LONGEST_CUE)]
    is_place = word.morpheme.is_proper or not word.morpheme.reading
    is_place = is_place or any(w.surface in EDGES["division"] for w in rest[1:])
    return is_place and _cue_kind(words, run) in ("", "town")


def abbreviates(words: Sequence[Word], index: int) -> bool:
    """True for 米 in 米フロリダ州 and 米CNN, where it is the U.S. and not rice."""
    word, *rest = words[index : index + 2]
    is_short = word.surface in USUAL and USUAL[word.surface]["abbreviates"]
    return bool(is_short) and any(w.start == word.end and marks_name(w.morpheme) for w in rest)


def _cue_kind(words: Sequence[Word], run: Span) -> str:
    length = cue_length(words, *run)
    cue = "".join(word.surface for word in words[run.end - length : run.end])
    return cue_table()[cue][1].name if cue else ""


def _is_clan(words: Sequence[Word], index: int) -> bool:
    """True for 氏 in 平氏, where it is part of a listed name and not a title."""
    return words[index].surface == "氏" and words[index - 1].surface + "氏" in listed_names()


def cue_length(words: Sequence[Word], start: int, end: int) -> int:
    """How many words at the end make up a cue, or 0. The cue may not include the first word."""
    for first in range(max(start + 1, end - LONGEST_CUE), end):
        if "".join(word.surface for word in words[first:end]) in cue_table():
            return end - first
    return 0


def marks_name(word: Morpheme) -> bool:
    """True for a proper noun, a long word that UniDic lacks, and a Latin word with a capital."""
    if word.surface.isascii():
        has_capital = word.surface.isalpha() and not word.surface.islower()
        return has_capital and len(word.surface) > 1 and word.surface not in EDGES["common"]
    return word.is_proper or (not word.reading and len(word.surface) >= _SHORTEST_UNKNOWN_NAME)


@functools.cache
def listed_names() -> frozenset[str]:
    """The seed names, except those that are ordinary words too."""
    listed = (seed.ja for seed in seed_names() if not kinds()[seed.kind].is_lower_case)
    return frozenset(name for name in listed if len(name) >= _SHORTEST_LISTED_NAME)

"""Finding names in Japanese alone.

Each run of nouns may hold a name, and so may the text between 『』. A run is cut at titles and
dates, and trimmed to the last word that can end a name. It counts if something in it marks a name:
UniDic's tag, a word that UniDic lacks, a capital, a title after it, or a cue, which is a word such
as 駅 or ホテル that ends or begins many names.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, KeysView, Sequence
from typing import NamedTuple

import ahocorasick

from classdict_tf.lexicon.kinds import cue_table, kinds, seed_names
from classdict_tf.names.gazetteer import Gazetteer, open_gazetteer
from classdict_tf.names.known import USUAL
from classdict_tf.names.runs import (
    EDGES,
    FOREIGN_WORD,
    JOINERS,
    LONGEST_CUE,
    ROUTE,
    TITLES,
    Word,
    abbreviates,
    cue_length,
    is_nominal,
    listed_names,
    located,
    marks_name,
    noun_runs,
    qualifies_title,
    segments,
    with_whole_titles,
    words_of,
)
from classdict_tf.names.vocabulary import (
    ALL_KATAKANA,
    is_known,
    is_known_alone,
    is_ordinary,
    is_titled_word,
)
from classdict_tf.text.families import PEOPLE
from classdict_tf.text.japanese import (
    KATAKANA,
    PERSON,
    Morpheme,
    analyse,
    analysed_lines,
    morpheme,
    readings,
)
from classdict_tf.text.name_words import DERIVING_SUFFIXES, HONORIFIC
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

_ORDINARY_COMPOUNDS = tuple(EDGES["compound"])
_KATAKANA_JOINT = re.compile(f"[{KATAKANA}]{{2}}")
_PHRASE = re.compile(r"[ぁ-ゖゞ娘・\d-]")
_PARTICLES = frozenset("は が も の に を と へ で や か から まで って".split())
_AGE = re.compile(r" ?\(\d\d ?歳? ?\)")  # News gives it after a person's name.
_CODE_OR_COUNT = re.compile(r"[A-Z][a-z]+\d+|\d+.")  # Product1, 200部
_MAY_BE_A_NAME, _NOUN, _OTHER = "!", "n", "-"
_NOUNS = re.compile(f"{_NOUN}{{2,}}")
_JOINS_OR_QUOTES = re.compile("[・=「]")
_INTRODUCED = "|".join(f"(?<={word}「)" for word in sorted(EDGES["introduces"]))
_TITLE_OF_WORK = re.compile(
    f"(?:(?<=『)|{_INTRODUCED}) ?([^『』「」。 ][^『』「」。]{{0,38}}[^『』「」。 ]) ?(?=[』」])"
)
# Addresses, markup, placeholders and booking codes.
_NOT_TEXT = re.compile(
    r"https?://[!-~]+|[\w.+-]{1,64}@[A-Za-z0-9.-]+|<[^<>]{1,200}>|\{\w*\}|%\w"
    r"|(?<![A-Za-z])[A-Z]{1,4}-?\d{4,}[A-Z\d-]*",
    re.ASCII,
)
_ASCII_OF_CODES = re.compile("[:@<{%A-Z]")
_LONGEST_GIVEN_NAME = 3  # In characters. Longer Japanese given names are rare.
_LONGEST_NAME = 40  # In characters. A longer run of nouns is a heading or a list.
_MIN_KATAKANA_PIECES = 3  # Katakana that MeCab cuts into this many words is taken for a name.


class Spotted(NamedTuple):
    """A stretch of a sentence that looks like a name."""

    span: Span
    words: tuple[Morpheme, ...]
    is_titled: bool = False  # A title such as さん follows, so it is a person.
    is_in_compound: bool = False  # Another noun touches it.
    is_part: bool = False  # It lies inside a longer stretch that looked like a name.


def spot_names(text: str) -> list[Span]:
    """The names of a normalised sentence, in order and without overlaps."""
    return [spotted.span for spotted in spot(text, open_gazetteer(), splits_addresses=False)]


def spot(text: str, gazetteer: Gazetteer, splits_addresses: bool = True) -> list[Spotted]:
    """As `spot_names`, with what is known of each. Each part of an address is a name."""
    found = []
    if _ASCII_OF_CODES.search(text):
        text = _NOT_TEXT.sub(_blank, text)
    if "『" in text or "「" in text:
        titles = _TITLE_OF_WORK.finditer(text)
        found = [Spotted(Span(*m.span(1)), tuple(analyse(m[1]))) for m in titles]
        text = _TITLE_OF_WORK.sub(_blank, text)
    for end, name in _phrases().iter_long(text):
        span = Span(end + 1 - len(name), end + 1)
        if _stands_apart(text, span):
            found.append(Spotted(span, tuple(analyse(name))))
            text = text[: span.start] + "。" * len(name) + text[span.end :]
    lines = analysed_lines(normalise(text))
    if not _may_hold_name(lines, text, gazetteer):
        return sorted(found)
    words = with_whole_titles(text, located(text, list(map(morpheme, lines))))
    for run in noun_runs(words):
        if run.end - run.start == 1 and _roles(gazetteer)(lines[run.start]) == _NOUN:
            continue
        for start, end in segments(words, run, splits_addresses):
            spotted = _before_age(words, start, end, text)
            if spotted := spotted or _name_in(words, start, end, text, gazetteer):
                found.append(spotted)
            else:
                found += _known_names(words, Span(start, end), text, gazetteer)
    return sorted(found)


@functools.cache
def _phrases() -> ahocorasick.Automaton:
    """The usual names that may be no run of nouns to MeCab: 進撃の巨人, 乃木坂46."""
    automaton = ahocorasick.Automaton()
    for name in filter(_PHRASE.search, USUAL):
        automaton.add_word(name, name)
    automaton.make_automaton()
    return automaton


def _stands_apart(text: str, span: Span) -> bool:
    """Whether a phrase cuts no word of the sentence, as 天気の子 does in 天気の子供."""
    if any(_KATAKANA_JOINT.match(text, edge - 1) for edge in span if edge):
        return False
    cut = (word for word in words_of(text) for edge in span if word.start < edge < word.end)
    # MeCab may join the end of a name in hiragana to the particle after it.
    return all(text[span.end : word.end] in _PARTICLES for word in cut)


def _may_hold_name(lines: Sequence[str], text: str, gazetteer: Gazetteer) -> bool:
    """Most sentences have only common nouns. This rules them out at little cost."""
    roles = "".join(map(_roles(gazetteer), lines))
    if _MAY_BE_A_NAME in roles:
        return True
    for run in _NOUNS.finditer(roles):
        if _JOINS_OR_QUOTES.search(text):
            return True
        if _may_be_name(tuple(lines[run.start() : run.end()]), gazetteer):
            return True
    return False


@functools.lru_cache(maxsize=1 << 16)
def _may_be_name(lines: tuple[str, ...], gazetteer: Gazetteer) -> bool:
    """Whether a run of common nouns has a title, a cue or a known name in it."""
    surfaces = [morpheme(line).surface for line in lines]
    if any(surface in TITLES for surface in surfaces[1:]):
        return True
    for start, end in itertools.combinations(range(min(len(lines), _LONGEST_NAME) + 1), 2):
        part = "".join(surfaces[start:end])
        if (start and part in cue_table()) or part in _opening_cues() or part in listed_names():
            return True
        if end - start >= _MIN_KATAKANA_PIECES and ALL_KATAKANA.fullmatch(part):
            return True
        if 1 < end - start <= LONGEST_CUE and is_known(part, gazetteer):
            return True
    return len(lines) > _LONGEST_NAME


@functools.lru_cache(maxsize=4)
def _roles(gazetteer: Gazetteer) -> Callable[[str], str]:
    """What each of MeCab's lines may be. A cache with one string as its key is the quickest."""

    @functools.lru_cache(maxsize=1 << 16)
    def role(line: str) -> str:
        word = morpheme(line)
        if not is_nominal(word):
            return _OTHER
        is_name = word.surface in listed_names() or is_known_alone(word.surface, gazetteer)
        return _MAY_BE_A_NAME if is_name or marks_name(word) else _NOUN

    return role


def _spotted(words: Sequence[Word], start: int, end: int, is_titled: bool = False) -> Spotted:
    own = words[start:end]
    span = Span(own[0].start, own[-1].end)
    span = Span(
        span.start + own[0].surface.startswith("・"), span.end - own[-1].surface.endswith("・")
    )
    touching = [word for word in words[max(start - 1, 0) : start] if word.end == span.start]
    touching += [word for word in words[end : end + 1] if word.start == span.end and not is_titled]
    is_in_compound = any(is_nominal(word.morpheme) for word in touching)
    return Spotted(span, tuple(word.morpheme for word in own), is_titled, is_in_compound)


def _known_names(
    words: Sequence[Word], segment: Span, text: str, gazetteer: Gazetteer
) -> Iterator[Spotted]:
    """The longest names that the gazetteer knows, in a run of nouns that shows no other sign."""
    start = segment.start
    while start < segment.end:
        for end in range(min(segment.end, start + LONGEST_CUE), start, -1):
            span = Span(words[start].start, words[end - 1].end)
            is_cut = any(_KATAKANA_JOINT.match(text, edge - 1) for edge in span if edge)
            derives = "".join(word.surface for word in words[end : end + 1]) in DERIVING_SUFFIXES
            if end - start > 1:
                is_name = is_known(span.of(text), gazetteer)
            else:
                is_name = is_known_alone(span.of(text), gazetteer) or abbreviates(words, start)
            if is_name and not (is_cut or derives):
                yield _spotted(words, start, end)
                start = end - 1
                break
        start += 1


def _blank(match: re.Match[str]) -> str:
    """Replaces a match with full stops, which keep the offsets and end any run of nouns."""
    return "。" * len(match[0])


def _name_in(
    words: Sequence[Word], start: int, end: int, text: str, gazetteer: Gazetteer
) -> Spotted | None:
    """The name in these words, if they hold one once their ends are trimmed."""
    while start < end and _is_outside(words, start, end, gazetteer):
        start += 1
    is_titled = start < end and _is_before_title(words, end, gazetteer)
    if is_titled:
        start = _after_role(words, start, end)
    if is_titled and _KATAKANA_JOINT.match(text, words[end].start - 1):
        is_titled = words[end - 1].morpheme.is_proper  # Not イベント in イベントマネージャー.
        if not is_titled:
            return None
    if is_titled and is_titled_word(text[words[start].start : words[end].end], gazetteer):
        return None
    limit = end
    while start < end and not (is_titled or _may_end(words, start, end, text)):
        if end - start > 1 and is_known(text[words[start].start : words[end - 1].end], gazetteer):
            break
        end -= 1
    if start == end or (end < limit and words[end].surface in DERIVING_SUFFIXES):
        return None
    spotted = _spotted(words, start, end, is_titled)
    span, name = spotted.span, spotted.span.of(text)
    if len(name) > 1 and name in TITLES:  # MeCab may cut 市長さん into a full name.
        return None
    if name in EDGES["common"] or len(name) > _LONGEST_NAME or _CODE_OR_COUNT.fullmatch(name):
        return None
    is_tagged = all(word.is_proper for word in spotted.words)
    is_listed = name in listed_names() or name in USUAL
    if not (is_titled or is_tagged or is_listed) and is_ordinary(name, gazetteer):
        return None
    is_quoted = text[span.start - 1 : span.start] + text[span.end : span.end + 1] == "「」"
    is_name = is_titled or (len(name) > 1 and _is_name(words, start, end, name, is_quoted))
    return spotted if is_name else None


def _before_age(words: Sequence[Word], start: int, end: int, text: str) -> Spotted | None:
    """The person in these words, if an age follows them."""
    if start >= end or not _AGE.match(text, words[end - 1].end):
        return None
    first = _after_role(words, start, end)
    is_person = words[first].morpheme.tag.startswith(PERSON)
    return _spotted(words, first, end, is_titled=True) if is_person else None


def _after_role(words: Sequence[Word], start: int, end: int) -> int:
    """Where a person's name starts, if ordinary words say who they are: 会社員坂元愛."""
    for index in range(start, end):
        word, previous = words[index].morpheme, words[index - 1].morpheme
        if word.is_proper or not word.reading or word.surface in JOINERS:
            is_role = len(previous.surface) > 1 or previous.tag.startswith("接尾辞")
            is_cut = _KATAKANA_JOINT.match(previous.surface[-1] + word.surface[0])
            is_foreign = word.tag == f"{PERSON}-一般" and not previous.surface.isascii()
            is_surname = word.tag == f"{PERSON}-姓" or is_foreign
            return index if is_surname and is_role and not is_cut else start
    return start


def _is_before_title(words: Sequence[Word], end: int, gazetteer: Gazetteer) -> bool:
    """Whether the word before `end` may be a person, and a title follows it."""
    if end == len(words) or not (words[end].surface in TITLES or qualifies_title(words, end)):
        return False
    last = words[end - 1].morpheme
    if words[end].surface in EDGES["occupation"] or _is_a_role(last, gazetteer):
        return False
    if words[end].surface == "ら" and last.reading and not last.is_proper:
        return False  # Any word for a person takes it: ファンら.
    if last.surface in USUAL and kinds()[USUAL[last.surface]["kind"]].family != PEOPLE:
        return bool(HONORIFIC.fullmatch(words[end].surface)) and _may_be_person(last)  # 五輪代表
    if last.surface in EDGES["division"] and end > 1 and words[end - 2].morpheme.is_proper:
        return bool(HONORIFIC.fullmatch(words[end].surface))  # Not in 東京都知事.
    return _may_be_person(last)


def _is_a_role(word: Morpheme, gazetteer: Gazetteer) -> bool:
    """Whether it says what someone is: 仲居 or 花屋 before さん, but not the surname 土屋."""
    if word.surface in EDGES["addressed"]:
        return True
    is_shop = word.surface.endswith("屋") and is_ordinary(word.surface, gazetteer)
    return is_shop and not gazetteer.is_usual_surname(word.surface)


def _is_outside(words: Sequence[Word], start: int, end: int, gazetteer: Gazetteer) -> bool:
    """Whether the first word is no part of a name."""
    word = words[start].morpheme
    if word.surface in JOINERS:
        return True
    if word.tag.startswith("接尾辞"):  # MeCab may take the 高 of 高浜町 for one.
        pair = "".join(word.surface for word in words[start:end][:2])
        return len(pair) < 3 or not gazetteer.names(pair)
    if word.surface.isdecimal() and start + 1 < end:  # A score: 2-5阪神.
        return words[start + 1].surface in JOINERS or words[start + 1].morpheme.is_proper
    if word.surface == "全":  # 全日本
        return False
    return word.surface in EDGES["before"] or word.tag.endswith("副詞可能")


def _may_end(words: Sequence[Word], start: int, end: int, text: str) -> bool:
    """Whether a name that starts at word `start` can stop just before word `end`."""
    word = words[end - 1].morpheme
    if text[words[start].start : words[end - 1].end] in listed_names():
        return True
    cue = cue_length(words, start, end)
    if cue < 2 and word.surface in EDGES["after"] or word.surface in JOINERS:
        return False
    if cue or word.is_proper or not word.reading or FOREIGN_WORD.fullmatch(word.surface):
        return not word.surface.isdecimal() or words[end - 2].surface[-1].isascii()
    # MeCab often cuts a rare given name into common nouns.
    has_given_name = end - start > 2 and words[start + 1].morpheme.tag == f"{PERSON}-名"
    if words[start].morpheme.tag == f"{PERSON}-姓" or has_given_name:
        return words[end - 1].end - words[start].end <= _LONGEST_GIVEN_NAME
    return end - start > 1 and _opens_with_cue(words, start)


def _opens_with_cue(words: Sequence[Word], start: int) -> bool:
    """Whether a cue such as ホテル starts here. It may be two words to MeCab, as 株式会社 is."""
    first = words[start].surface
    return bool({first, "".join(w.surface for w in words[start : start + 2])} & _opening_cues())


def _opening_cues() -> KeysView[str]:
    return cue_table(is_prefix=True).keys()


def _is_name(words: Sequence[Word], start: int, end: int, name: str, is_quoted: bool) -> bool:
    """Whether anything marks these words, which spell `name`, as a name."""
    own = [word.morpheme for word in words[start:end]]
    if name in listed_names() or (name in USUAL and len(own) > 1) or is_quoted and len(own) > 1:
        return True
    if len(own) == 1 and words[end : end + 1] and _is_era(own[0], words[end].surface):
        return False
    is_abroad = own[0].surface in USUAL and cue_length(words, start, end)  # 米国務省
    if any(map(marks_name, own)) or is_abroad or ROUTE.fullmatch(name):
        return True
    if name.endswith(_ORDINARY_COMPOUNDS):
        return False
    if "・" in name or (len(own) >= _MIN_KATAKANA_PIECES and ALL_KATAKANA.fullmatch(name)):
        return True
    cue = cue_length(words, start, end)
    if cue:
        return _cue_makes_name(own, cue)
    return len(own) > 1 and _opens_with_cue(words, start) and bool(FOREIGN_WORD.search(name[-1]))


def _is_era(word: Morpheme, following: str) -> bool:
    """True for 平成 in 平成3年, which is a date."""
    return word.tag == "名詞-固有名詞-一般" and (following.isdecimal() or following == "元年")


def _cue_makes_name(own: Sequence[Morpheme], cue: int) -> bool:
    """Whether common nouns with a cue are more likely a name (国民民主党) than not (地方都市)."""
    stem = "".join(word.surface for word in own[:-cue])
    kind = cue_table()["".join(word.surface for word in own[-cue:])][1]
    is_long = len(own) - cue >= kind.stem_words or bool(ALL_KATAKANA.fullmatch(stem))
    return bool(kind.stem_words) and len(stem) > 1 and is_long


@functools.lru_cache(maxsize=1 << 12)
def _may_be_person(word: Morpheme) -> bool:
    """True for 楓 before さん, and not for 客."""
    if word.surface in EDGES["animal"]:
        return False
    if word.tag.startswith(PERSON) or not word.reading:
        return not word.surface.isdecimal()
    is_tagged = any(w.tag.startswith(PERSON) for w in readings(word.surface))
    return not word.is_proper and (is_tagged or word.surface in _seed_people())


@functools.cache
def _seed_people() -> frozenset[str]:
    """UniDic has some of them only as common nouns: トランプ."""
    return frozenset(seed.ja for seed in seed_names() if kinds()[seed.kind].family == PEOPLE)

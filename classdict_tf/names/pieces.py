"""The English of a name, piece by piece: the longest known names, loanwords and readings."""

import functools
import math
import re
from collections.abc import Collection, Iterator, Sequence

from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.kinds import cue_table
from classdict_tf.names import known
from classdict_tf.names.gazetteer import Gazetteer, without_note
from classdict_tf.names.katakana import (
    LONGEST,
    frequency,
    shipped_speller,
    spell_back,
    syllables,
    usage,
    zipf_of,
)
from classdict_tf.names.known import FOREIGN, Written
from classdict_tf.names.romanising import hepburn, romanise
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import (
    JAPANESE,
    KANJI,
    KATAKANA,
    Morpheme,
    analyse,
    readings,
)
from classdict_tf.text.sounds import likeness

Words = tuple[Morpheme, ...]

_KATAKANA = re.compile(f"[{KATAKANA}]+")
_KANJI = re.compile(f"[{KANJI}]+")
_HIRAGANA = re.compile("[ぁ-ゖ]+")
_KANA = re.compile(f"[ぁ-ゖ{KATAKANA}]+")
# Katakana that may well be a Japanese name. A foreign one has long marks, or stopped consonants.
_NATIVE_SOUNDS = re.compile(
    "[^ーッァィゥェォヴパピプペポ]{0,6}[^ーッァィゥェォヴパピプペポスズトドルクグフ]"
)
BETWEEN_NAMES = re.compile("[・= ]")
LINKS = frozenset("ヶケノ")  # Inside one word: 霧ヶ浜.
# The ordinary words in a name of these kinds are translated. In any other they are read.
TRANSLATED_KINDS = frozenset(
    "company school government association team event history museum building line".split()
)
NAME_PARTS = {row["ja"]: row["en"] for row in read_lexicon("name_parts.tsv")}
_DIRECTIONS = {"北": "North", "南": "South", "東": "East", "西": "West"}
READ = frozenset({"clear reading", "one reading", "ordinary, read", "not a noun"})
_LONGEST_PIECE = 5  # In words.
_SHORTEST_WORD, _FEWEST_SYLLABLES = 2, 3  # Of a word inside katakana, and of several words.
_SHORTEST_ANCHOR = 4  # In letters. One of the words must be in a dictionary, and this long.
# What adds to the log-odds of cutting katakana into words, beside the speller's own.
_PER_WORD, _IF_GLOSSED = -8.0, 1.5
_IF_KNOWN, _IF_KNOWN_NAME, _PER_KNOWN_SYLLABLE = 4.0, 2.0, -2.5
_SOUNDS_BORROWED = 0.6  # The likeness of a loanword and the English that it was borrowed from.
_PER_ZIPF = 0.04  # What the frequency of the English adds to that likeness.
_PLURAL_ENDINGS = {"ズ": "", "ス": "", "ツ": "ト"}  # And what the singular has in their place.
_SURE_SPELLING = 0.6  # A spelling's share of the speller's probability.


def one_word(
    gazetteer: Gazetteer, ja: str, words: Words, types: Collection[str] = (), longer: str = ""
) -> Written | None:
    """The name as one word, if the gazetteer or UniDic has it, or it is all kana."""
    word = words[0] if len(words) == 1 and words[0].surface == ja else None
    kind = known.kind_of_tag(word) if word else ""
    types = types or known.types_of_kind(kind)
    written = known.foreign_name(gazetteer, ja, types) if FOREIGN.fullmatch(ja) else None
    is_native = kind in ("surname", "given_name") or (types and _HIRAGANA.fullmatch(ja))
    if not written and is_native and _KANA.fullmatch(ja):
        form = known.form_of(gazetteer.names(ja))
        written = Written(hepburn(ja).capitalize(), "given_name", form, ("kana",))
    elif not (FOREIGN.fullmatch(ja) or _KANA.fullmatch(ja)):
        heard = word.reading if word and word.is_proper else ""
        written = known.read_name(gazetteer, ja, heard, types, longer)
    if not written or not written.english:
        return None
    fits_tag = kind and not set(types).isdisjoint(known.types_of_kind(kind))
    kind = kind if fits_tag else written.kind
    return written._replace(kind=kind, form=written.form if "given" in kind else "")


def known_part(
    gazetteer: Gazetteer, ja: str, words: Words, types: Collection[str] = (), longer: str = ""
) -> Written | None:
    """A part of a name, if it is itself a known name and no ordinary word."""
    usual = known.usual_english(gazetteer, ja, words) if len(ja) > 1 else None
    is_ordinary = not any(word.is_proper for word in words) and gazetteer.words(ja)
    # Before a word such as 市, even an ordinary word is a place's name.
    if usual or (is_ordinary and not (types or gazetteer.names(longer))):
        return usual
    return one_word(gazetteer, ja, words, types, longer)


def in_pieces(gazetteer: Gazetteer, words: Words, kind: str) -> Written | None:
    """The English of each piece in turn. A lone kanji joins the piece before it."""
    pieces: list[Written | None] = []
    words, start = _rejoined(words), 0
    while start < len(words):
        end, piece = _longest_piece(gazetteer, words, start, kind)
        previous = pieces[-1] if pieces else None
        if piece and previous and _are_one_word(words[start - 1 : end], previous, piece):
            is_read = words[start].surface in LINKS or not READ.isdisjoint(piece.sources[:1])
            english = previous.english + (piece.english.lower() if is_read else piece.english)
            pieces[-1] = Written(english, sources=previous.sources + piece.sources)
        elif words[start].surface not in "・=":
            pieces.append(piece)
        start = end
    return joined(pieces)


def _longest_piece(
    gazetteer: Gazetteer, words: Words, start: int, kind: str
) -> tuple[int, Written | None]:
    for end in range(min(start + _LONGEST_PIECE, len(words)), start + 1, -1):
        ja = "".join(word.surface for word in words[start:end])
        if written := known_part(gazetteer, ja, words[start:end]):
            return end, written
    word, following = words[start], words[start + 1 : start + 2]
    if word.surface in _DIRECTIONS and any(FOREIGN.fullmatch(w.surface) for w in following):
        return start + 1, Written(_DIRECTIONS[word.surface], sources=("name part",))
    if not start and (row := known.USUAL.get(word.surface)):
        return 1, Written(row["en"], row["kind"], sources=("usual",))
    if FOREIGN.fullmatch(word.surface):
        return start + 1, joined(
            [katakana_run(gazetteer, part) for part in BETWEEN_NAMES.split(word.surface)]
        )
    if word.is_proper and (written := known_part(gazetteer, word.surface, (word,))):
        return start + 1, written
    if not JAPANESE.search(word.surface):
        return start + 1, Written(
            word.surface, sources=("Latin",) if word.surface.isalnum() else ()
        )
    return start + 1, _ordinary_piece(gazetteer, word, kind, is_first=not start)


def _ordinary_piece(
    gazetteer: Gazetteer, word: Morpheme, kind: str, is_first: bool
) -> Written | None:
    cue = cue_table()[word.surface][0].en if word.surface in cue_table() else ""
    if not is_first and len(word.surface) > 1 and cue.istitle() and "{}" not in cue:
        return Written(cue, sources=("cue",))
    if kind in TRANSLATED_KINDS and word.surface in NAME_PARTS:
        return Written(NAME_PARTS[word.surface], sources=("name part",))
    if kind in TRANSLATED_KINDS and len(word.surface) > 1:
        for sense in gazetteer.words(word.surface)[:1]:
            gloss = min(map(without_note, sense.glosses[:2]), key=lambda g: g.count(" "))
            return Written(_title_case(gloss), sources=("ordinary, translated",))
    english = romanise([word])
    source = "ordinary, read" if word.major in ("名詞", "接頭辞", "接尾辞") else "not a noun"
    return Written(english, sources=(source,)) if english else None


def katakana_run(gazetteer: Gazetteer, ja: str) -> Written | None:
    """A run of katakana: a known name, loanwords, or else a word to be spelt back."""
    if ja in NAME_PARTS:
        return Written(NAME_PARTS[ja], sources=("name part",))
    words = tuple(analyse(ja))
    is_name = len(words) == 1 and words[0].is_proper
    written = (
        (None if is_name or ja in known.USUAL else _loanword(gazetteer, ja))
        or known.usual_english(gazetteer, ja, words)
        or one_word(gazetteer, ja, words)
    )
    if written:
        return written
    return _plural(gazetteer, ja) or _in_words(gazetteer, ja) or spelt(ja)


@functools.lru_cache(maxsize=1 << 12)
def _in_words(gazetteer: Gazetteer, ja: str) -> Written | None:
    """Katakana as several words, if that is likelier than one: Kingdom Hearts."""
    parts, speller = syllables(ja), shipped_speller()
    if not _FEWEST_SYLLABLES <= len(parts) <= LONGEST:
        return None
    # For each number of syllables, the best score and pieces that make them up.
    paths: dict[int, tuple[float, list[Written]]] = {0: (0.0, [])}
    for start in range(len(parts)):
        if start not in paths:
            continue
        before, pieces = paths[start]
        for end, words in enumerate(speller.english_words(parts[start:]), start + 1):
            is_whole = end - start == len(parts)
            for score, piece in _words_for(gazetteer, parts[start:end], words, is_whole):
                if end not in paths or before + score + _PER_WORD > paths[end][0]:
                    paths[end] = before + score + _PER_WORD, [*pieces, piece]
    unknown = max(speller.spellings(parts).values(), default=-math.inf) + _PER_WORD
    score, pieces = paths.get(len(parts), (-math.inf, []))
    # Any foreign name can be cut into short English words: Fa Dill for Fadil.
    has_anchor = any(
        len(piece.english) >= _SHORTEST_ANCHOR and piece.sources != ("spelt word",)
        for piece in pieces
    )
    return joined(pieces) if len(pieces) > 1 and has_anchor and score > unknown else None


def _words_for(
    gazetteer: Gazetteer, parts: Sequence[str], spellings: dict[str, float], is_whole: bool
) -> Iterator[tuple[float, Written]]:
    """What a stretch of katakana may be inside a longer one, with the log-odds of each."""
    ja = "".join(parts)
    if len(ja) < _SHORTEST_WORD:
        return
    glosses = _glosses(gazetteer, ja)
    for word, score in spellings.items():
        if word in glosses:
            yield score + usage(word) + _IF_GLOSSED, Written(word.title(), sources=("loanword",))
        elif len(parts) >= _SHORTEST_WORD and len(word) > _SHORTEST_WORD:
            yield score + usage(word), Written(word.title(), sources=("spelt word",))
    if len(ja) > _SHORTEST_WORD and not is_whole and (ja in known.USUAL or gazetteer.has(ja)):
        words = tuple(analyse(ja))
        written = known.usual_english(gazetteer, ja, words) or _loanword(gazetteer, ja)
        if written and (ja in known.USUAL or known.sounds_like(ja, written.english)):
            yield _PER_KNOWN_SYLLABLE * len(parts) + _IF_KNOWN, written
        elif len(words) == 1 and words[0].is_proper and (name := one_word(gazetteer, ja, words)):
            yield _PER_KNOWN_SYLLABLE * len(parts) + _IF_KNOWN_NAME, name


def _glosses(gazetteer: Gazetteer, ja: str) -> set[str]:
    """The English that JMdict or UniDic gives a word, in lower case."""
    if not gazetteer.has(ja):
        return set()
    glosses = {without_note(gloss) for sense in gazetteer.words(ja) for gloss in sense.glosses}
    glosses.update(word.lemma.partition("-")[2] for word in readings(ja))
    return {gloss.strip("-").lower() for gloss in glosses}


@functools.lru_cache(maxsize=1 << 12)
def _loanword(gazetteer: Gazetteer, ja: str) -> Written | None:
    """The word that it was borrowed from: Garden for ガーデン, and Super for スーパー."""
    if not (senses := gazetteer.words(ja)):
        return None
    word = [Morpheme(ja, "", ja, "")]
    common = [sense for sense in senses if sense.is_common] or senses
    origins = [w.lemma.partition("-")[2] for w in readings(ja)[:1] if not w.is_proper]
    glosses = [origin for origin in origins if origin.isascii() and origin]
    glosses += [without_note(gloss) for sense in common[:2] for gloss in sense.glosses[:3]]
    alike = [gloss for gloss in glosses if likeness(word, gloss.split()) >= _SOUNDS_BORROWED]
    if alike:
        # サッカー is soccer before it is seersucker.
        best = max(alike, key=lambda en: likeness(word, en.split()) + _PER_ZIPF * zipf_of(en))
        return Written(_title_case(best.strip("-")), sources=("loanword",))
    if common[0].is_common and glosses[0].islower():  # バージョン, version
        return Written(_title_case(glosses[0]), sources=("loanword",))
    return None


def _plural(gazetteer: Gazetteer, ja: str) -> Written | None:
    """The plural of a loanword, as in the name of many a team: ジェッツ, Jets."""
    ending = _PLURAL_ENDINGS.get(ja[-1])
    singular = ending is not None and _loanword(gazetteer, ja[:-1] + ending)
    if not (singular and frequency(english := f"{singular.english}s")):
        return None
    return Written(english, sources=("sure spelling",)) if known.sounds_like(ja, english) else None


def spelt(katakana: str) -> Written | None:
    """Katakana as one word that no dictionary has. JMdict would have a common English word."""
    english, share = spell_back(katakana, is_person=True)
    if _NATIVE_SOUNDS.fullmatch(katakana) and not frequency(english):
        return Written(hepburn(katakana).capitalize(), sources=("kana",))
    source = "sure spelling" if share >= _SURE_SPELLING else "unsure spelling"
    source = source if frequency(english) else "new spelling"
    return Written(english, sources=(source,)) if english else None


def _title_case(text: str) -> str:
    return " ".join(w if w in ("of", "and") else w[0].upper() + w[1:] for w in text.split())


def joined(pieces: Sequence[Written | None]) -> Written | None:
    found = [piece for piece in pieces if piece]
    if not found or len(found) < len(pieces):
        return None
    if len(found) == 1:
        return found[0]
    parts = (p.english if p.english == "the" else without_article(p.english) for p in found)
    english = " ".join(parts)
    if found[0].sources == ("name part",):
        english = english[0].upper() + english[1:]
    return Written(english, sources=tuple(source for piece in found for source in piece.sources))


def _rejoined(words: Words) -> Words:
    """MeCab cuts katakana that it does not know at random, and 市立 in two. Each is one word."""
    merged: list[Morpheme] = []
    for word in words:
        both = merged[-1].surface + word.surface if merged else ""
        if _KATAKANA.fullmatch(both):
            merged[-1] = Morpheme(both, "名詞", both, "", major="名詞")
        elif both in NAME_PARTS:
            merged[-1] = Morpheme(both, "名詞", merged[-1].reading + word.reading, "", major="名詞")
        else:
            merged.append(word)
    return tuple(merged)


def _are_one_word(words: Words, previous: Written, piece: Written) -> bool:
    """Whether a piece joins the one before it. `words` are the word before it, and its own."""
    first, second, *rest = words
    if "・" in (first.surface, second.surface):
        return False
    if first.surface == "!":
        return False
    if not (first.surface[-1].isalnum() and second.surface[0].isalnum()):
        return True  # Punctuation keeps its place: AT&T.
    if LINKS & {first.surface, second.surface} or second.major == "助動詞":
        return True
    is_prefix = len(first.surface) == 1 and first.surface not in cue_table()
    is_lone = is_prefix or (len(second.surface) == 1 and not rest)
    are_read = READ.issuperset(previous.sources[-1:] + piece.sources[:1])
    return is_lone and are_read and bool(_KANJI.fullmatch(first.surface + second.surface))

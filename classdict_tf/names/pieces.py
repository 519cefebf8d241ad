"""The English of a name, piece by piece: the longest known names, loanwords and readings."""

import re
from collections.abc import Collection, Sequence

from classdict_tf.lexicon.kinds import cue_table
from classdict_tf.names import known
from classdict_tf.names.gazetteer import Gazetteer, without_note
from classdict_tf.names.katakana import frequency, spell_back
from classdict_tf.names.known import FOREIGN, Written
from classdict_tf.names.romanising import hepburn, romanise
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import (
    JAPANESE,
    KANJI,
    KATAKANA,
    Morpheme,
    analyse,
)
from classdict_tf.text.sounds import likeness

Words = tuple[Morpheme, ...]

_KATAKANA = re.compile(f"[{KATAKANA}]+")
_KANJI = re.compile(f"[{KANJI}]+")
_HIRAGANA = re.compile("[ぁ-ゖ]+")
_KANA = re.compile(f"[ぁ-ゖ{KATAKANA}]+")
# Katakana that may well be a Japanese name. A foreign one has long marks, or stopped consonants.
_NATIVE_SOUNDS = re.compile(
    "[^ーッァィゥェォヴパピプペポ]*[^ーッァィゥェォヴパピプペポスズトドルクグフ]"
)
BETWEEN_NAMES = re.compile("[・= ]")
LINKS = frozenset("ヶケノ")  # Inside one word: 霧ヶ浜.
# The ordinary words in a name of these kinds are translated. In any other they are read.
TRANSLATED_KINDS = frozenset(
    "company school government association team event history museum building line".split()
)
READ = frozenset({"clear reading", "one reading", "ordinary, read", "not a noun"})
_LONGEST_PIECE = 5  # In words.
_SHORTEST_LOANWORD = 3  # MeCab may find a shorter one by chance inside a name that it lacks.
_SOUNDS_BORROWED = 0.6  # The likeness of a loanword and the English that it was borrowed from.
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
    words, start = _with_whole_katakana(words), 0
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
    word = words[start]
    if not start and (row := known.USUAL.get(word.surface)):
        return 1, Written(row["en"], row["kind"], sources=("word",))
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
    cue = cue_table()[word.surface][0].en if word.surface in cue_table() else ""
    if start and len(word.surface) > 1 and cue.istitle() and "{}" not in cue:
        return start + 1, Written(cue, sources=("cue",))
    if kind in TRANSLATED_KINDS and len(word.surface) > 1:
        for sense in gazetteer.words(word.surface)[:1]:
            gloss = min(map(without_note, sense.glosses[:2]), key=lambda g: g.count(" "))
            return start + 1, Written(_title_case(gloss), sources=("ordinary, translated",))
    english = romanise([word])
    source = "ordinary, read" if word.major in ("名詞", "接頭辞", "接尾辞") else "not a noun"
    return start + 1, Written(english, sources=(source,)) if english else None


def katakana_run(gazetteer: Gazetteer, ja: str) -> Written | None:
    """A run of katakana: a known name, loanwords, or else a word to be spelt back."""
    words = tuple(analyse(ja))
    is_name = len(words) == 1 and words[0].is_proper
    written = (
        (None if is_name else _loanword(gazetteer, ja))
        or known.usual_english(gazetteer, ja, words)
        or one_word(gazetteer, ja, words)
    )
    if written:
        return written
    for cut in range(len(ja) - _SHORTEST_LOANWORD + 1, _SHORTEST_LOANWORD - 1, -1):
        is_short = len(ja) - cut < _SHORTEST_LOANWORD
        if is_short and not any(sense.is_common for sense in gazetteer.words(ja[cut:])):
            continue
        head = _loanword(gazetteer, ja[:cut]) or known_part(
            gazetteer, ja[:cut], tuple(analyse(ja[:cut]))
        )
        if head and (tail := katakana_run(gazetteer, ja[cut:])):
            if not any(source.endswith("sure spelling") for source in tail.sources):
                return joined([head, tail])
            break
    return _spelt(ja)


def _loanword(gazetteer: Gazetteer, ja: str) -> Written | None:
    """The gloss that the word was borrowed from: Garden for ガーデン."""
    word = [Morpheme(ja, "", ja, "")]
    senses = gazetteer.words(ja)
    common = [sense for sense in senses if sense.is_common] or senses
    glosses = [without_note(gloss) for sense in common[:2] for gloss in sense.glosses[:3]]
    best = max(glosses, key=lambda gloss: likeness(word, gloss.split()), default="")
    if best and likeness(word, best.split()) >= _SOUNDS_BORROWED:
        return Written(_title_case(best.strip("-")), sources=("loanword",))
    if glosses and common[0].is_common and glosses[0].islower():  # バージョン, version
        return Written(_title_case(glosses[0]), sources=("loanword",))
    return None


def _spelt(katakana: str) -> Written | None:
    english, share = spell_back(katakana)
    if _NATIVE_SOUNDS.fullmatch(katakana) and not frequency(english):
        return Written(hepburn(katakana).capitalize(), sources=("kana",))
    is_sure = share >= _SURE_SPELLING and frequency(english)
    source = "sure spelling" if is_sure else "unsure spelling"
    return Written(english, sources=(source,)) if english else None


def _title_case(text: str) -> str:
    return " ".join(w if w in ("of", "and") else w[0].upper() + w[1:] for w in text.split())


def joined(pieces: Sequence[Written | None]) -> Written | None:
    found = [piece for piece in pieces if piece]
    if not found or len(found) < len(pieces):
        return None
    if len(found) == 1:
        return found[0]
    english = " ".join(without_article(piece.english) for piece in found)
    return Written(english, sources=tuple(source for piece in found for source in piece.sources))


def _with_whole_katakana(words: Words) -> Words:
    """MeCab cuts katakana that it does not know at random, so each run is made one word again."""
    merged: list[Morpheme] = []
    for word in words:
        if merged and _KATAKANA.fullmatch(joined := merged[-1].surface + word.surface):
            merged[-1] = Morpheme(joined, "名詞", joined, "", major="名詞")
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

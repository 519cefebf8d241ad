"""Writing the English of a name that nobody listed.

A name that the gazetteer has whole gets its English from there. Any other is taken apart: into a
surname and a given name, into a stem and a cue such as 駅, or else into the longest known pieces.
"""

import functools
import re
from collections.abc import Collection, Sequence

from classdict_tf.lexicon.kinds import Cue, Kind, cue_table, kinds
from classdict_tf.names import known
from classdict_tf.names.gazetteer import Gazetteer, without_note
from classdict_tf.names.katakana import frequency, spell_back
from classdict_tf.names.known import FOREIGN, GIVEN_TYPES, PERSON_TYPES, PLACE_TYPES, Written
from classdict_tf.names.romanising import hepburn, romanise
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import (
    JAPANESE,
    KANJI,
    KATAKANA,
    PERSON,
    Morpheme,
    analyse,
    readings,
)
from classdict_tf.text.name_words import ADJECTIVES
from classdict_tf.text.sounds import likeness, spelling

Words = tuple[Morpheme, ...]

_KATAKANA = re.compile(f"[{KATAKANA}]+")
_KANJI = re.compile(f"[{KANJI}]+")
_HIRAGANA = re.compile("[ぁ-ゖ]+")
_KANA = re.compile(f"[ぁ-ゖ{KATAKANA}]+")
# Katakana that may well be a Japanese name. A foreign one has long marks, or stopped consonants.
_NATIVE_SOUNDS = re.compile(
    "[^ーッァィゥェォヴパピプペポ]*[^ーッァィゥェォヴパピプペポスズトドルクグフ]"
)
_BETWEEN_NAMES = re.compile("[・= ]")
_LINKS = frozenset("ヶケノ")  # Inside one word: 霧ヶ浜.
# The ordinary words in a name of these kinds are translated. In any other they are read.
_TRANSLATED_KINDS = frozenset(
    "company school government association team event history museum building line".split()
)
_READ = frozenset({"clear reading", "one reading", "ordinary, read", "not a noun"})
_TAKES_ARTICLE = frozenset({"government"})
_LONGEST_PIECE = 5  # In words.
_LONGEST_SURNAME, _LONGEST_GIVEN_NAME = 3, 4  # In characters.
_SHORTEST_LOANWORD = 3  # MeCab may find a shorter one by chance inside a name that it lacks.
_SOUNDS_BORROWED = 0.6  # The likeness of a loanword and the English that it was borrowed from.
_SURE_SPELLING = 0.6  # A spelling's share of the speller's probability.


class Writer:
    def __init__(self, gazetteer: Gazetteer, name_order: str = "given_first") -> None:
        self.gazetteer, self._is_given_first = gazetteer, name_order == "given_first"
        self.write = functools.lru_cache(1 << 14)(self._write)

    def english(self, ja: str) -> str:
        """For a name with no sentence. It is empty if some part of the name cannot be read."""
        written = self.write(ja, tuple(analyse(ja)))
        return written.english if written else ""

    def _write(self, ja: str, words: Words, is_person: bool = False) -> Written | None:
        """`words` are MeCab's for the name in its sentence. A title after it shows a person."""
        if not JAPANESE.search(ja):
            return Written(ja, sources=("Latin",)) if words else None
        is_person = is_person or all(word.tag.startswith(PERSON) for word in words)
        written = (
            (self._person(ja, words) if is_person else None)
            or known.usual_english(self.gazetteer, ja, words)
            or self._with_cue(ja, words)
            or (self._person(ja, words) if self._may_be_person(ja, words) else None)
            or self._whole(ja, words)
            or self._in_pieces(words, "")
        )
        if written and written.kind in _TAKES_ARTICLE and " " in written.english:
            return written._replace(english=f"the {without_article(written.english)}")
        return written

    def read_as(self, ja: str, written: Written, kana: str) -> str:
        """The English of a name whose reading the text gives; empty if that cannot settle it."""
        if written.kind == "full_name":
            parts = _BETWEEN_NAMES.split(kana)
            heads = (name for cut in range(1, len(ja)) for name in self.gazetteer.names(ja[:cut]))
            for name in heads if len(parts) == 1 else ():
                if "surname" in name.types and kana[:-1].startswith(name.reading):
                    parts = [name.reading, kana.removeprefix(name.reading)]
            halves = [known.romanised(self.gazetteer, ja, part) for part in parts]
            return self._in_order(*halves) if len(halves) == 2 else ""
        is_read = _READ.issuperset(written.sources) and " " not in written.english
        # A bracket may hold an aside. A reading has at most three kana for each kanji, or nearly.
        is_reading = len(ja) <= len(kana) <= 3 * len(ja) + 1
        return known.romanised(self.gazetteer, ja, kana) if is_read and is_reading else ""

    def _may_be_person(self, ja: str, words: Words) -> bool:
        is_listed = any("person" in listing.types for listing in self.gazetteer.names(ja))
        if FOREIGN.fullmatch(ja) and (gap := _BETWEEN_NAMES.search(ja)):
            first = ja[: gap.start()]
            is_tagged = any(word.tag.startswith(PERSON) for word in readings(first) if word.reading)
            return is_listed or is_tagged or not self.gazetteer.words(first)
        return is_listed or (len(words) > 1 and words[0].tag == f"{PERSON}-姓")

    def _person(self, ja: str, words: Words) -> Written | None:
        if FOREIGN.fullmatch(ja):
            return self._foreign(ja, PERSON_TYPES)
        compact = ja.replace(" ", "")
        listings = self.gazetteer.names(compact)
        for listing in listings:
            if "person" in listing.types and len(words) > 1:
                return self._listed_person(compact, listing.reading, listing.glosses[0])
        is_split = [word.tag for word in words] == [f"{PERSON}-姓", f"{PERSON}-名"]
        is_one_name = any(listing.types & PERSON_TYPES for listing in listings)
        if len(words) == 1 or (is_one_name and not (is_split and len(compact) > 2)):
            types = known.types_of_kind(known.kind_of_tag(words[0])) if len(words) == 1 else ()
            is_personal = PERSON_TYPES.issuperset(types) and types
            written = self._whole(compact, words, types if is_personal else PERSON_TYPES)
            if written and (not written.kind or kinds()[written.kind].family != "person"):
                return written._replace(kind="surname")
            return written
        return self._full_name(compact, words)

    def _listed_person(self, ja: str, reading: str, gloss: str) -> Written:
        """The gazetteer writes some Japanese names with the surname first, and some last."""
        parts = known.plain_gloss(gloss, reading).split()
        sound, english = spelling(hepburn(reading)), " ".join(parts)
        for order in (parts, parts[::-1]) if len(parts) == 2 else ():
            if spelling("".join(order)) == sound:
                english = self._in_order(*order)
        given = (name for cut in range(1, len(ja)) for name in self.gazetteer.names(ja[cut:]))
        form = known.form_of([name for name in given if reading.endswith(name.reading)])
        return Written(english, "full_name", form, ("listed person",))

    def _full_name(self, ja: str, words: Words) -> Written | None:
        """A surname and a given name. MeCab's boundary between them is tried first."""
        cuts = [len(words[0].surface), 2, 1, _LONGEST_SURNAME]
        for cut in (cut for cut in cuts if 0 < len(ja) - cut <= _LONGEST_GIVEN_NAME):
            first, last = ja[:cut], ja[cut:]
            is_surname = any("surname" in name.types for name in self.gazetteer.names(first))
            is_given = any(name.types & GIVEN_TYPES for name in self.gazetteer.names(last))
            is_tagged = cut == cuts[0] and words[0].tag == f"{PERSON}-姓"
            if not ((is_surname and is_given) or (is_tagged and words[-1].tag.startswith(PERSON))):
                continue
            surname = self._whole(first, words[:1], {"surname"})
            given = self._whole(last, words[-1:], GIVEN_TYPES)
            if surname and given:
                english = self._in_order(surname.english, given.english)
                return Written(english, "full_name", given.form, surname.sources + given.sources)
        return None

    def _in_order(self, surname: str, given: str) -> str:
        return f"{given} {surname}" if self._is_given_first else f"{surname} {given}"

    def _whole(
        self, ja: str, words: Words, types: Collection[str] = (), longer: str = ""
    ) -> Written | None:
        """The name as one word, if the gazetteer or UniDic has it, or it is all kana."""
        word = words[0] if len(words) == 1 and words[0].surface == ja else None
        kind = known.kind_of_tag(word) if word else ""
        types = types or known.types_of_kind(kind)
        written = known.foreign_name(self.gazetteer, ja, types) if FOREIGN.fullmatch(ja) else None
        is_native = kind in ("surname", "given_name") or (types and _HIRAGANA.fullmatch(ja))
        if not written and is_native and _KANA.fullmatch(ja):
            form = known.form_of(self.gazetteer.names(ja))
            written = Written(hepburn(ja).capitalize(), "given_name", form, ("kana",))
        elif not (FOREIGN.fullmatch(ja) or _KANA.fullmatch(ja)):
            heard = word.reading if word and word.is_proper else ""
            written = known.read_name(self.gazetteer, ja, heard, types, longer)
        if not written or not written.english:
            return None
        fits_tag = kind and not set(types).isdisjoint(known.types_of_kind(kind))
        kind = kind if fits_tag else written.kind
        return written._replace(kind=kind, form=written.form if "given" in kind else "")

    def _foreign(self, ja: str, types: Collection[str]) -> Written | None:
        """A katakana name, part by part unless the gazetteer has it whole."""
        parts = _BETWEEN_NAMES.split(ja)
        if len(parts) == 1:
            written = self._whole(ja, tuple(analyse(ja)), types) or self._spelt(ja)
            is_person = written and written.kind and kinds()[written.kind].family == "person"
            return written and (written if is_person else written._replace(kind="foreign_surname"))
        pieces = [self._foreign(part, GIVEN_TYPES) for part in parts[:1]]
        pieces += [self._foreign(part, {"surname"}) for part in parts[1:]]
        written = known.foreign_name(self.gazetteer, "・".join(parts), types) or _joined(pieces)
        form = pieces[0].form if pieces[0] else ""
        return written and written._replace(kind="foreign_full_name", form=form)

    def _spelt(self, katakana: str) -> Written | None:
        english, share = spell_back(katakana)
        if _NATIVE_SOUNDS.fullmatch(katakana) and not frequency(english):
            return Written(hepburn(katakana).capitalize(), sources=("kana",))
        is_sure = share >= _SURE_SPELLING and frequency(english)
        source = "sure spelling" if is_sure else "unsure spelling"
        return Written(english, sources=(source,)) if english else None

    def _with_cue(self, ja: str, words: Words) -> Written | None:
        """A name that ends in a word such as 駅. The longest such word counts."""
        for cut in range(1, len(words)):
            found = cue_table().get("".join(word.surface for word in words[cut:]))
            if found and words[cut - 1].surface not in _LINKS:
                written = self._around(ja, words[:cut], *found)
                return written and written._replace(kind=found[1].name, form="")
        return None

    def _around(self, ja: str, stem: Words, cue: Cue, kind: Kind) -> Written | None:
        stem_ja = ja.removesuffix(cue.ja).strip("・ ")
        if len(cue.ja) == 1 and kind.name not in _TRANSLATED_KINDS:
            # The cue is often part of the word: Kiyomizudera Temple, Nihonbashi, Tsurumicho.
            is_apart = stem[-1].is_proper and len(stem_ja) > 1 and not re.match(r"\{}[^ ]", cue.en)
            whole = known.read_name(self.gazetteer, ja, "", PLACE_TYPES)
            if whole and not (is_apart and cue.en):
                head = cue.en.rpartition(" ")[2] if kind.name in ("temple", "castle") else ""
                return whole._replace(english=f"{whole.english} {head}".strip())
        if not cue.en:
            return self._in_pieces((*stem, *analyse(cue.ja)), kind.name)
        types = PLACE_TYPES if kind.family == "place" else ()
        rest = self._known(stem_ja, stem, types, ja) or self._in_pieces(stem, kind.name)
        if not rest:
            return None
        english = without_article(rest.english)
        if rest.kind == "country" and (kind.is_lower_case or kind.name == "government"):
            english = ADJECTIVES.get(english, [english])[0]
        if not english.endswith(cue.en):
            english = cue.around(english)
        return Written(english, sources=(*rest.sources, "cue"))

    def _known(
        self, ja: str, words: Words, types: Collection[str] = (), longer: str = ""
    ) -> Written | None:
        """A part of a name, if it is itself a known name and no ordinary word."""
        usual = known.usual_english(self.gazetteer, ja, words) if len(ja) > 1 else None
        is_ordinary = not any(word.is_proper for word in words) and self.gazetteer.words(ja)
        # Before a word such as 市, even an ordinary word is a place's name.
        if usual or (is_ordinary and not (types or self.gazetteer.names(longer))):
            return usual
        return self._whole(ja, words, types, longer)

    def _in_pieces(self, words: Words, kind: str) -> Written | None:
        """The English of each piece in turn. A lone kanji joins the piece before it."""
        pieces: list[Written | None] = []
        words, start = _with_whole_katakana(words), 0
        while start < len(words):
            end, piece = self._longest_piece(words, start, kind)
            previous = pieces[-1] if pieces else None
            if piece and previous and _are_one_word(words[start - 1 : end], previous, piece):
                is_read = words[start].surface in _LINKS or not _READ.isdisjoint(piece.sources[:1])
                english = previous.english + (piece.english.lower() if is_read else piece.english)
                pieces[-1] = Written(english, sources=previous.sources + piece.sources)
            elif words[start].surface not in "・=":
                pieces.append(piece)
            start = end
        return _joined(pieces)

    def _longest_piece(self, words: Words, start: int, kind: str) -> tuple[int, Written | None]:
        for end in range(min(start + _LONGEST_PIECE, len(words)), start + 1, -1):
            ja = "".join(word.surface for word in words[start:end])
            if written := self._known(ja, words[start:end]):
                return end, written
        word = words[start]
        if not start and (row := known.USUAL.get(word.surface)):
            return 1, Written(row["en"], row["kind"], sources=("word",))
        if FOREIGN.fullmatch(word.surface):
            return start + 1, _joined(list(map(self._katakana, _BETWEEN_NAMES.split(word.surface))))
        if word.is_proper and (written := self._known(word.surface, (word,))):
            return start + 1, written
        if not JAPANESE.search(word.surface):
            return start + 1, Written(
                word.surface, sources=("Latin",) if word.surface.isalnum() else ()
            )
        cue = cue_table()[word.surface][0].en if word.surface in cue_table() else ""
        if start and len(word.surface) > 1 and cue.istitle() and "{}" not in cue:
            return start + 1, Written(cue, sources=("cue",))
        if kind in _TRANSLATED_KINDS and len(word.surface) > 1:
            for sense in self.gazetteer.words(word.surface)[:1]:
                gloss = min(map(without_note, sense.glosses[:2]), key=lambda g: g.count(" "))
                return start + 1, Written(_title_case(gloss), sources=("ordinary, translated",))
        english = romanise([word])
        source = "ordinary, read" if word.major in ("名詞", "接頭辞", "接尾辞") else "not a noun"
        return start + 1, Written(english, sources=(source,)) if english else None

    def _katakana(self, ja: str) -> Written | None:
        """A run of katakana: a known name, loanwords, or else a word to be spelt back."""
        words = tuple(analyse(ja))
        is_name = len(words) == 1 and words[0].is_proper
        written = (
            (None if is_name else self._loanword(ja))
            or known.usual_english(self.gazetteer, ja, words)
            or self._whole(ja, words)
        )
        if written:
            return written
        for cut in range(len(ja) - _SHORTEST_LOANWORD, _SHORTEST_LOANWORD - 1, -1):
            head = self._loanword(ja[:cut]) or self._known(ja[:cut], tuple(analyse(ja[:cut])))
            if head and (tail := self._katakana(ja[cut:])):
                if not any(source.endswith("sure spelling") for source in tail.sources):
                    return _joined([head, tail])
                break
        return self._spelt(ja)

    def _loanword(self, ja: str) -> Written | None:
        """The gloss that the word was borrowed from: Garden for ガーデン."""
        word = [Morpheme(ja, "", ja, "")]
        senses = self.gazetteer.words(ja)
        common = [sense for sense in senses if sense.is_common] or senses
        glosses = [without_note(gloss) for sense in common[:2] for gloss in sense.glosses[:3]]
        best = max(glosses, key=lambda gloss: likeness(word, gloss.split()), default="")
        if best and likeness(word, best.split()) >= _SOUNDS_BORROWED:
            return Written(_title_case(best.strip("-")), sources=("loanword",))
        return None


def _title_case(text: str) -> str:
    return " ".join(w if w in ("of", "and") else w[0].upper() + w[1:] for w in text.split())


def _joined(pieces: Sequence[Written | None]) -> Written | None:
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
    if not (first.surface[-1].isalnum() and second.surface[0].isalnum()):
        return True  # Punctuation keeps its place: AT&T.
    if _LINKS & {first.surface, second.surface} or second.major == "助動詞":
        return True
    is_prefix = len(first.surface) == 1 and first.surface not in cue_table()
    is_lone = is_prefix or (len(second.surface) == 1 and not rest)
    are_read = _READ.issuperset(previous.sources[-1:] + piece.sources[:1])
    return is_lone and are_read and bool(_KANJI.fullmatch(first.surface + second.surface))
